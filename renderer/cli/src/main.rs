//! The `hitofude` command: renders, profiles and shows scene files and assets.
//!
//! It uses only the public API of `hitofude`. Bad input exits with 1, a wrong command line with 2,
//! and a scene that is over its budget with 3.

mod budget;
mod compare;
mod input;
mod messages;
mod output;
mod profile;
mod render;
mod saved_profile;
mod viewer;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
        #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = input::seconds)]
        time: f64,
    },
    /// Draw a few frames, and report what they cost and which nodes are to blame
    Profile(profile::Options),
    /// Show what has changed between two saved profiles, and check the later one's budgets
    Compare(compare::Options),
    /// Show it in a window, and reload it whenever one of its files is saved
    ///
    /// Drag to pan and scroll to zoom. Home resets the view, Space pauses, R reloads, F3 profiles and Esc closes.
    View {
        /// The scene file or asset
        file: PathBuf,
    },
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Render { file, output, time } => {
            render::run(&file, &output, time).map(|()| ExitCode::SUCCESS)
        }
        Command::Profile(options) => profile::run(&options),
        Command::Compare(options) => compare::run(&options),
        Command::View { file } => viewer::run(&file).map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(code) => code,
        Err(error) => {
            // The message already includes its source, so the chain of sources is not printed.
            messages::print(error);
            ExitCode::FAILURE
        }
    }
}
