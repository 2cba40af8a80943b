//! What a font is given to turn laid-out glyphs into primitives.

use glam::Vec2;

use super::layout::Layout;
use crate::Color;

/// Without outline fonts nothing is rasterised, so there is nothing to cache.
#[cfg(not(feature = "text"))]
#[derive(Debug, Default)]
pub struct GlyphCache {}

/// One pass over all the glyphs of a text: its shadow, its outline or its fill.
#[derive(Clone, Copy)]
pub(super) struct TextLayer {
    /// In the node's space.
    pub offset: Vec2,
    /// How far beyond each glyph it reaches.
    pub spread: f32,
    /// Whether it leaves out the inside of each glyph, so that it does not show through a fading one.
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "a bitmap cannot be hollowed"))]
    pub hollow: bool,
    pub color: Color,
}

/// One layer of one text.
pub(super) struct GlyphRun<'a> {
    pub layout: &'a Layout,
    pub font_size: f32,
    /// The text's top left, in the node's space.
    pub corner: Vec2,
    pub layer: TextLayer,
    /// How many layers the text has. Each takes rasters of its own.
    #[cfg(feature = "text")]
    pub layer_count: usize,
}
