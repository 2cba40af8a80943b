//! The `hitofude` command: renders, profiles and shows scene files and assets.
//!
//! It uses only the public API of `hitofude`. Bad input exits with 1, a wrong command line with 2,
//! and a scene that is over its budget with 3.

mod output;
mod profile;
mod viewer;

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use hitofude::{RenderError, Renderer, SceneFile};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The latest moment that can be asked for. Every step up to it is played.
const MAX_SECONDS: f64 = 3600.0;
const STEPS_A_SECOND: f64 = 60.0;

/// Renders, profiles and shows Hitofude scene files.
///
/// Each command also takes an atlas, a font, a particle emitter, a map or an image, and previews it.
#[derive(Parser)]
#[command(name = "hitofude", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Draw one frame to a PNG file, without a window
    Render {
        /// The scene file or asset
        file: PathBuf,
        /// The PNG file to write
        #[arg(short, long, value_name = "OUT.png", value_parser = output::png)]
        output: PathBuf,
        /// Draw the moment this long after the start
        #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds)]
        time: f64,
    },
    /// Draw a few frames, and report what they cost and which nodes are to blame
    Profile(profile::Options),
    /// Show it in a window, and reload it whenever one of its files is saved
    ///
    /// Drag to pan and scroll to zoom. Home resets the view, Space pauses, R reloads, F3 profiles and Esc closes.
    View {
        /// The scene file or asset
        file: PathBuf,
    },
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("give a number from 0 to {MAX_SECONDS}"))
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Render { file, output, time } => {
            render(&file, &output, time).map(|()| ExitCode::SUCCESS)
        }
        Command::Profile(options) => profile::run(&options),
        Command::View { file } => viewer::run(&file).map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(code) => code,
        Err(error) => {
            say(error);
            ExitCode::FAILURE
        }
    }
}

/// Prints to standard error, which may be closed.
fn say(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "hitofude: {message}");
}

fn say_warnings(file: &SceneFile) {
    file.warnings().iter().for_each(|warning| say(format_args!("warning: {warning}")));
}

/// Loads a file, prints its warnings, and plays it for `seconds` as a game would.
fn open(path: &Path, seconds: f64) -> Result<SceneFile, hitofude::Error> {
    let mut file = SceneFile::preview(path)?;
    say_warnings(&file);
    let steps = (seconds * STEPS_A_SECOND).ceil();
    for step in 0..=steps as u32 {
        // Each step aims at its own end, so that rounding does not add up.
        let end = (f64::from(step) / STEPS_A_SECOND).min(seconds);
        file.advance((end - file.scene.seconds()) as f32);
    }
    Ok(file)
}

fn render(path: &Path, output: &Path, seconds: f64) -> Outcome {
    let mut file = open(path, seconds)?;
    output::spare_sources(output, path, &file)?;
    let mut quality = file.camera.light_quality();
    quality.resolution = 1.0;
    file.camera.set_light_quality(quality);
    let drawn = Renderer::headless()?.capture(&mut file.scene, &file.camera, file.size);
    let (picture, _) = checked(path, &mut file, drawn)?;
    Ok(picture.save_png(output)?)
}

/// Names the file in a frame's error, and makes a node that was left out an error too: a picture
/// with a hole in it must not pass for the scene.
fn checked<T>(path: &Path, file: &mut SceneFile, frame: Result<T, RenderError>) -> Outcome<T> {
    let frame = frame.map_err(|error| format!("{}: {error}", path.display()))?;
    match file.scene.take_warnings().first() {
        Some(warning) => Err(format!("{}: node {warning}", path.display()).into()),
        None => Ok(frame),
    }
}
