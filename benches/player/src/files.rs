//! A scene's textures as a file, for the assets that can only be loaded.

use hitofude::Files;
use hitofude_workloads::Atlas;

pub(crate) type BoxError = Box<dyn std::error::Error>;

/// Holds `atlas` as `atlas.png`.
pub(crate) fn with_atlas(atlas: &Atlas) -> Result<Files, BoxError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, atlas.size[0], atlas.size[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&atlas.texels)?;
    Ok(Files::new().with_bytes("atlas.png", bytes))
}
