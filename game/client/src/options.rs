//! The command line of `shooter`.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Parser, value_parser};
use hitofude::profile::Recording;
use hitofude_shooter_net::Address;
use hitofude_shooter_server::LinkArgs;
use hitofude_shooter_sim::Game;

use crate::error::BoxError;
use crate::lights::LightSetting;
use crate::settings::Settings;

/// Santas throw presents. WASD or the arrows move, a click throws, Enter chats, and Esc opens the menu.
#[derive(Clone, Parser)]
#[command(name = "shooter", version, group = clap::ArgGroup::new("unattended").args(["bots", "replay"]))]
pub struct Options {
    /// Join this server at once: HOST, HOST:PORT or HOST:PORT#FINGERPRINT
    #[arg(long, value_name = "ADDRESS")]
    pub connect: Option<Address>,
    /// duel, snowfield or ricochet [default: the last that you chose, or duel]
    #[arg(long)]
    mode: Option<Game>,
    /// What the others see you as [default: the last that you chose, or Santa]
    #[arg(long)]
    name: Option<String>,
    /// In Ricochet, wait for the other's inputs and never roll back
    #[arg(long)]
    lockstep: bool,
    /// The quality of shadows [default: high, or low on a software adapter]
    #[arg(long)]
    lights: Option<LightSetting>,
    /// Where to listen when you host [default: every address, on port 24120 if that is free]
    #[arg(long, value_name = "IP:PORT")]
    pub bind: Option<SocketAddr>,
    #[command(flatten)]
    pub link: LinkArgs,
    /// Let a bot play for you, against other bots unless you --connect
    #[arg(long)]
    pub bots: bool,
    /// Play without a window, save the last frame, and print the draw calls
    #[arg(long, value_name = "OUT.png", requires = "unattended", value_parser = path_with_extension(&["png"]))]
    pub screenshot: Option<PathBuf>,
    /// Save each Ricochet match here as it ends or is left, in place of the one before
    #[arg(long, value_name = "OUT.replay", value_parser = path_with_extension(&["replay"]))]
    pub record: Option<PathBuf>,
    /// Play a saved Ricochet match back, and check its hashes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["connect", "record", "profile"])]
    pub replay: Option<PathBuf>,
    /// Record what each frame costs, and what the profiler finds; as a page if the name ends in .html
    #[arg(long, value_name = "OUT.json", value_parser = path_with_extension(&["json", "html"]))]
    pub profile: Option<PathBuf>,
    /// Stop after this many steps of 1/60 s [default with --screenshot: 600, or online, one round]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Decides what the bots do [default: random in a window, else 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Where your settings, known servers and your key as a host are kept [default: the user's data folder]
    #[arg(long, value_name = "FOLDER")]
    pub state: Option<PathBuf>,
}

impl Options {
    /// Saves `recording` where `--profile` says, if anywhere.
    pub fn save_profile(&self, recording: &Recording) -> Result<(), hitofude::Error> {
        match &self.profile {
            Some(path) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html")) => {
                recording.save_html(path, "Santa shooter", None)
            }
            Some(path) => recording.save_json(path),
            None => Ok(()),
        }
    }

    /// Checks that each output's folder exists. The files are written after the match, which would
    /// be too late to find out.
    pub fn check_outputs(&self) -> Result<(), BoxError> {
        let has_no_folder = |path: &&PathBuf| {
            path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir())
        };
        match self.screenshot.iter().chain(&self.profile).chain(&self.record).find(has_no_folder) {
            Some(path) => Err(format!("{}: its folder does not exist", path.display()).into()),
            None => Ok(()),
        }
    }

    /// The settings with what the flags say in their place.
    pub fn applied_to(&self, mut settings: Settings) -> Settings {
        settings.mode = self.mode.unwrap_or(settings.mode);
        settings.name = self.name.clone().unwrap_or(settings.name);
        settings.address = self.connect.as_ref().map_or(settings.address, ToString::to_string);
        settings.lights = self.lights.or(settings.lights);
        settings.rollback &= !self.lockstep;
        settings
    }

    /// The settings to remember. `--lights` and `--lockstep` hold for one run, so what they set is as it was `before`.
    pub fn taken_from(&self, settings: &Settings, before: &Settings) -> Settings {
        let mut settings = settings.clone();
        if self.lights.is_some() && self.lights == settings.lights {
            settings.lights = before.lights;
        }
        settings.rollback |= self.lockstep && before.rollback;
        settings
    }

    pub fn state_folder(&self) -> PathBuf {
        self.state.clone().unwrap_or_else(hitofude_shooter_server::state_folder)
    }
}

/// A parser that accepts only paths with one of the `wanted` extensions, so that a slip cannot overwrite
/// another kind of file.
fn path_with_extension(
    wanted: &'static [&'static str],
) -> impl Clone + Fn(&str) -> Result<PathBuf, String> {
    move |text| match Path::new(text).extension() {
        Some(extension) if wanted.iter().any(|it| extension.eq_ignore_ascii_case(it)) => {
            Ok(text.into())
        }
        _ => Err(format!("name it *.{}, since that is its format", wanted.join(" or *."))),
    }
}
