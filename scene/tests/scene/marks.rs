//! The rectangles that a text is drawn as.

use glam::{Vec2, Vec4};
use hitofude_scene::sync::{self, GlyphCache, PrimitiveSink, Resolution, TexturedRect, Triangle};
use hitofude_scene::{Image, Rect, Text};

use crate::folder::texels;

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub area: Rect,
    pub color: Vec4,
    pub image: Option<Image>,
    region: Rect,
}

impl Mark {
    /// Where its ink is, if it is a glyph of an outline font, whose picture has a border of one texel.
    pub fn ink(&self) -> Rect {
        Rect { min: self.area.min + 1.0, max: self.area.max - 1.0 }
    }

    /// The premultiplied texel at `point` of the node's space. It is clear outside.
    pub fn texel(&self, point: impl Into<Vec2>) -> [u8; 4] {
        let (image, point) = (self.image.as_ref().unwrap(), point.into());
        let at = (self.region.min
            + (point - self.area.min) / self.area.size() * self.region.size())
        .as_uvec2();
        if self.area.contains(point) {
            texels(image)[(at.y * image.size().x + at.x) as usize]
        } else {
            [0; 4]
        }
    }
}

#[derive(Default)]
pub struct Marks {
    pub all: Vec<Mark>,
    pub missing: Vec<char>,
}

impl PrimitiveSink for Marks {
    fn rect(&mut self, TexturedRect { from, to, color, image, region, .. }: TexturedRect<'_>) {
        self.all.push(Mark {
            area: Rect { min: from, max: to },
            color,
            image: image.cloned(),
            region,
        });
    }

    fn triangle(&mut self, _: Triangle<'_>) {
        unreachable!("text has no triangles");
    }

    fn missing_character(&mut self, character: char) {
        self.missing.push(character);
    }
}

pub fn painted(text: &Text) -> Marks {
    let mut marks = Marks::default();
    sync::text_primitives(text, &mut GlyphCache::default(), Resolution::exact(1.0), &mut marks);
    marks
}

/// Those that have a size, from back to front, with the text's top left at the origin.
pub fn marks(text: &Text) -> Vec<Mark> {
    let mut all = painted(&text.clone().with_anchor([0.0, 0.0])).all;
    all.retain(|mark| !mark.area.is_empty());
    all
}

pub fn areas(text: &Text) -> Vec<Rect> {
    marks(text).iter().map(|mark| mark.area).collect()
}
