//! Embedded pictures as sprites.

use hitofude::{Error, Image, Sprite};
use hitofude_assets::{Asset, DENSITY};

/// A sprite at the size that it was drawn for.
pub fn art(asset: Asset) -> Result<Sprite, Error> {
    let image = Image::decode(asset.name, asset.bytes)?;
    Ok(Sprite::new(&image).with_size(image.size().as_vec2() / DENSITY))
}

/// The sprites of a picture that is a row of `N` equal cells.
pub fn cells<const N: usize>(asset: Asset) -> Result<[Sprite; N], Error> {
    let strip = art(asset)?;
    let (width, height) = (strip.image().size().x / N as u32, strip.image().size().y);
    Ok(std::array::from_fn(|index| {
        let cell = strip.clone().with_region(index as u32 * width, 0, width, height);
        cell.with_size([width as f32 / DENSITY, height as f32 / DENSITY])
    }))
}
