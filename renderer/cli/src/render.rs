//! `hitofude render`: draws one frame to a PNG file.

use std::path::Path;

use hitofude::Renderer;

use crate::input::{check_frame, open};
use crate::messages::CommandResult;
use crate::output;

pub fn run(path: &Path, output: &Path, seconds: f64) -> CommandResult {
    let mut file = open(path, seconds)?;
    output::check_not_a_source(output, path, &file)?;
    let mut quality = file.camera.light_quality();
    quality.resolution = 1.0;
    file.camera.set_light_quality(quality);
    let drawn = Renderer::headless()?.capture(&mut file.scene, &file.camera, file.size);
    let (picture, _) = check_frame(path, &mut file, drawn)?;
    Ok(picture.save_png(output)?)
}
