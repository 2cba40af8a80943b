//! `shooter`: Santa duels, Snowfields and Ricochet, alone or online. It uses only the public API
//! of `hitofude`.

mod audio;
mod autopilot;
mod connection;
mod controls;
mod error;
mod headless;
mod known_servers;
mod lights;
mod options;
mod play;
mod playback;
mod replays;
mod score;
mod scroll;
mod settings;
mod ui;
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::options::Options;

fn main() -> ExitCode {
    let options = Options::parse();
    let report =
        options.check_outputs().and_then(|()| match (&options.replay, &options.screenshot) {
            (Some(file), _) => playback::run(file, &options).map(|()| None),
            (None, Some(path)) => headless::run(&options, path).map(Some),
            (None, None) => play::run(options).map(|()| None),
        });
    match report {
        Ok(report) => {
            report.into_iter().for_each(|report| _ = writeln!(std::io::stdout(), "{report}"));
            ExitCode::SUCCESS
        }
        Err(error) => {
            _ = writeln!(std::io::stderr(), "shooter: {error}");
            ExitCode::FAILURE
        }
    }
}
