//! The game's pictures and lettering as drawables.

use hitofude::{Color, Error, Image, NineSlice, Sprite, Text, Vec2};
use hitofude_assets::{Asset, DENSITY};

/// A sprite at the size that it was drawn for.
pub fn art(asset: Asset) -> Result<Sprite, Error> {
    let image = Image::decode(asset.name, asset.bytes)?;
    Ok(Sprite::new(&image).with_size(image.size().as_vec2() / DENSITY))
}

/// A picture whose rounded border stays as it was drawn, at any size.
pub fn frame(asset: Asset, size: impl Into<Vec2>) -> Result<NineSlice, Error> {
    let image = Image::decode(asset.name, asset.bytes)?;
    let inset = (image.size().min_element() / 2 - 2) as f32;
    Ok(NineSlice::new(&image, size).with_insets([inset; 4]).with_border_scale(1.0 / DENSITY))
}

/// Text that can be read on both snow and sky.
pub fn lettering(string: impl Into<String>, size: f32) -> Text {
    Text::new(string, size).with_outline(1.5 + size / 20.0, Color::rgb(27, 34, 80))
}
