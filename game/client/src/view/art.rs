//! Turns the game's embedded art into drawables.

use std::collections::HashMap;

use hitofude::{
    Armature, Atlas, Blend, Color, Error, Files, Font, Image, NineSlice, Node, Sprite, Text,
    Tileset, Vec2,
};
use hitofude_assets::{Asset, DENSITY, duel, snowfield};
use hitofude_shooter_sim::Seat;

use super::colors::skin_name;

/// The images that lights give relief to, each with its normal map.
const NORMAL_MAPS: [(Asset, Asset); 3] = [
    (duel::TREE, duel::TREE_NORMAL),
    (snowfield::TILES, snowfield::TILES_NORMAL),
    (snowfield::WALL, snowfield::WALL_NORMAL),
];

/// A cache of the art, so that each file is decoded once and shared.
#[derive(Default)]
pub struct Art {
    images: HashMap<&'static str, Image>,
    santa: Option<(Atlas, Armature)>,
    players_font: Option<Font>,
    tiles: Vec<Image>,
}

impl Art {
    pub fn image(&mut self, asset: Asset) -> Result<Image, Error> {
        if !self.images.contains_key(asset.name) {
            let mut image = Image::decode(asset.name, asset.bytes)?;
            if let Some(&(_, map)) = NORMAL_MAPS.iter().find(|it| it.0.name == asset.name) {
                image = image.with_normal_map(&self.image(map)?)?;
            }
            self.images.insert(asset.name, image);
        }
        Ok(self.images[asset.name].clone())
    }

    /// The parts of a Santa, and the skeleton that joins them.
    pub fn santa(&mut self) -> Result<&(Atlas, Armature), Error> {
        let santa = match self.santa.take() {
            Some(santa) => santa,
            None => {
                let assets = [duel::SANTA, duel::SANTA_ATLAS, duel::SANTA_SKELETON];
                let files = assets
                    .iter()
                    .fold(Files::new(), |files, it| files.with_bytes(it.name, it.bytes));
                let atlas = Atlas::load_from(&files, duel::SANTA_ATLAS.name)?
                    .with_normal_map(&self.image(duel::SANTA_NORMAL)?)?;
                let armature = Armature::load_from(&files, duel::SANTA_SKELETON.name, [&atlas])?;
                (atlas, armature)
            }
        };
        Ok(self.santa.insert(santa))
    }

    /// Cuts a sheet into tiles, which then stand in its place among the [images](Self::into_images).
    pub fn tileset(&mut self, sheet: Asset, tile_size: [u32; 2]) -> Result<Tileset, Error> {
        let tileset = Tileset::new(&self.image(sheet)?, tile_size)?;
        self.images.remove(sheet.name);
        self.tiles.extend(tileset.ids().filter_map(|id| tileset.image(id).cloned()));
        Ok(tileset)
    }

    /// Every image that has been asked for. A normal map comes with its own image.
    pub fn into_images(self) -> Vec<Image> {
        let is_map = |name| {
            NORMAL_MAPS.iter().map(|it| it.1).chain([duel::SANTA_NORMAL]).any(|it| it.name == name)
        };
        let own = self.images.into_iter().filter(|(name, _)| !is_map(*name)).map(|it| it.1);
        own.chain(self.tiles)
            .chain(self.santa.iter().flat_map(|(atlas, _)| atlas.frames().cloned()))
            .collect()
    }

    /// The hat of the player in `seat`.
    pub fn hat(&mut self, seat: Seat) -> Result<Image, Error> {
        Ok(self.santa()?.0.frame(&format!("hat-{}", skin_name(seat)))?.clone())
    }

    /// The font for what players type. It borrows from the system the scripts that the bundled one lacks.
    pub fn players_font(&mut self) -> Result<Font, Error> {
        let font =
            self.players_font.take().map_or_else(|| Font::bundled().with_system_fallback(), Ok)?;
        Ok(self.players_font.insert(font).clone())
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
    outlined_in(&Font::bundled(), string, size)
}

pub fn outlined_in(font: &Font, string: impl Into<String>, size: f32) -> Text {
    Text::in_font(font, string, size).with_outline(0.6 + size / 16.0, Color::rgb(27, 34, 80))
}
