//! Turns the game's embedded art into drawables.

use std::collections::HashMap;

use hitofude::{Blend, Color, Error, Image, NineSlice, Node, Sprite, Text, Vec2};
use hitofude_assets::{Asset, DENSITY, duel};

/// A cache of decoded images, so that each PNG is decoded once and shared.
#[derive(Default)]
pub struct Art(HashMap<&'static str, Image>);

impl Art {
    pub fn image(&mut self, asset: Asset) -> Result<Image, Error> {
        if !self.0.contains_key(asset.name) {
            self.0.insert(asset.name, Image::decode(asset.name, asset.bytes)?);
        }
        Ok(self.0[asset.name].clone())
    }

    /// A sprite at the size that its art was designed for.
    pub fn sprite(&mut self, asset: Asset) -> Result<Sprite, Error> {
        let image = self.image(asset)?;
        Ok(Sprite::new(&image).with_size(image.size().as_vec2() / DENSITY))
    }

    /// A panel of any size whose rounded border is not stretched.
    pub fn nine_slice(&mut self, asset: Asset, size: impl Into<Vec2>) -> Result<NineSlice, Error> {
        let image = self.image(asset)?;
        let inset = (image.size().min_element() / 2 - 2) as f32;
        Ok(NineSlice::new(&image, size).with_insets([inset; 4]).with_border_scale(1.0 / DENSITY))
    }

    /// A round glow with additive blending.
    pub fn glow(&mut self, size: impl Into<Vec2>, color: Color) -> Result<Node, Error> {
        Ok(Node::sprite(self.sprite(duel::GLOW)?.with_size(size))
            .with_tint(color)
            .with_blend(Blend::Add))
    }
}

/// Text with a dark outline, so that it can be read against both snow and sky.
pub fn outlined_text(string: impl Into<String>, size: f32) -> Text {
    Text::new(string, size).with_outline(0.6 + size / 16.0, Color::rgb(27, 34, 80))
}
