//! Opens the file that a command was given, and checks that all of it can be drawn.

use std::path::Path;

use hitofude::{RenderError, SceneFile};

use crate::messages::{self, CommandResult};

/// The largest `--time`. It is limited because every step up to that moment is played.
const MAX_SECONDS: f64 = 3600.0;
pub const STEPS_PER_SECOND: f64 = 60.0;

/// Parses the value of `--time`.
pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("give a number from 0 to {MAX_SECONDS}"))
}

/// Loads a file, prints its warnings, and plays it for `seconds` as a game would.
pub fn open(path: &Path, seconds: f64) -> Result<SceneFile, hitofude::Error> {
    let mut file = SceneFile::preview(path)?;
    messages::print_warnings(&file);
    let steps = (seconds * STEPS_PER_SECOND).ceil();
    for step in 0..=steps as u32 {
        // Each step's length comes from the scene's clock, so that rounding errors do not add up.
        let end = (f64::from(step) / STEPS_PER_SECOND).min(seconds);
        file.advance((end - file.scene.seconds()) as f32);
    }
    Ok(file)
}

/// Adds the file's name to a frame's error. It also fails if the renderer left out a node, because
/// an incomplete picture would be taken for the whole scene.
pub fn check_frame<T>(
    path: &Path,
    file: &mut SceneFile,
    frame: Result<T, RenderError>,
) -> CommandResult<T> {
    let frame = frame.map_err(|error| format!("{}: {error}", path.display()))?;
    for warning in file.scene.take_warnings() {
        let message = format!("{}: node {warning}", path.display());
        match warning.is_drawn {
            true => messages::print(format_args!("warning: {message}")),
            false => return Err(message.into()),
        }
    }
    Ok(frame)
}
