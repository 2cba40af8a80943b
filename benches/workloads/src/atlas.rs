//! Packs a scene's textures into an atlas, for the renderers that do not pack their own.

use crate::{Characters, Point, SceneSpec};

/// Each texture is surrounded by this many texels of its own colour.
const GUTTER: u32 = 2;

/// An atlas that has all the textures in one row.
#[derive(Clone, Debug)]
pub struct Atlas {
    /// The width and the height, in texels.
    pub size: [u32; 2],
    /// RGBA bytes, row by row from the top.
    pub texels: Vec<u8>,
    sprite_size: u32,
}

impl Atlas {
    /// Packs the scene's textures with straight alpha.
    pub fn straight(spec: &SceneSpec) -> Self {
        Self::new(spec, |color| color)
    }

    /// Packs the scene's textures with premultiplied alpha.
    pub fn premultiplied(spec: &SceneSpec) -> Self {
        Self::new(spec, |[red, green, blue, alpha]| {
            let scaled = |channel| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
            [scaled(red), scaled(green), scaled(blue), alpha]
        })
    }

    fn new(spec: &SceneSpec, convert: impl Fn([u8; 4]) -> [u8; 4]) -> Self {
        let cell = spec.sprite_size + 2 * GUTTER;
        let row: Vec<u8> = (0..spec.textures)
            .flat_map(|texture| convert(SceneSpec::color(texture)).repeat(cell as usize))
            .collect();
        Self {
            size: [cell * u32::from(spec.textures), cell],
            texels: row.repeat(cell as usize),
            sprite_size: spec.sprite_size,
        }
    }

    /// Where each vertex of a character lies, as a fraction of its size.
    pub fn uvs(&self, characters: &Characters) -> Vec<Point> {
        let uv = |(texture, offset): (u8, Point)| {
            [0, 1].map(|axis| (self.center(texture)[axis] + offset[axis]) / self.size[axis] as f32)
        };
        characters.texels().map(uv).collect()
    }

    /// The centre of a texture, in texels.
    #[inline]
    pub fn center(&self, texture: u8) -> [f32; 2] {
        let cell = (self.sprite_size + 2 * GUTTER) as f32;
        [(f32::from(texture) + 0.5) * cell, cell / 2.0]
    }
}
