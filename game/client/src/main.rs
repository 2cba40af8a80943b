//! `shooter`: the Santa duel, against a bot. It uses only the public API of `hitofude`.

mod controls;
mod local_match;
mod play;
mod screenshot;
mod view;

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::local_match::LocalMatch;

/// The Santa duel. W and S or the arrows move, a click throws a present, and Esc opens the menu.
#[derive(Parser)]
#[command(name = "shooter", version)]
struct Arguments {
    /// Let bots play both sides
    #[arg(long)]
    bots: bool,
    /// Play without a window, save the last frame, and print the draw calls
    #[arg(long, value_name = "OUT.png", requires = "bots", value_parser = png_path)]
    screenshot: Option<PathBuf>,
    /// Stop after this many steps of 1/60 s [default with --screenshot: 600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Decides what the bots do [default: random in a window, else 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// Refuses a name that promises another format, so that no other kind of file is overwritten.
fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_png = text.to_lowercase().ends_with(".png");
    if is_png { Ok(text.into()) } else { Err("the picture is a PNG, so name it *.png") }
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(report) => {
            _ = writeln!(std::io::stdout(), "{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            _ = writeln!(std::io::stderr(), "shooter: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Returns what to print.
fn run(arguments: &Arguments) -> Result<String, Box<dyn Error>> {
    if let Some(path) = &arguments.screenshot {
        let game = LocalMatch::new(true, arguments.seed.unwrap_or(1));
        return screenshot::run(game, arguments.frames.unwrap_or(600), path);
    }
    let game = LocalMatch::new(arguments.bots, arguments.seed.unwrap_or_else(|| fastrand::u64(..)));
    Ok(play::run(game, arguments.frames)?.summary())
}
