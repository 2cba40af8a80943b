//! What a layout is made of: clusters, and the glyphs that belong to them.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::Level;

use crate::text::shaping::ShapedGlyph;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Marks: u8 {
        /// It starts a grapheme.
        const GRAPHEME = 1;
        /// A line may start with it.
        const BREAK = 1 << 1;
        /// No line may start with it, even in a word that is too long: it is in a ligature or under ruby.
        const JOINED = 1 << 2;
        /// It may hang beyond the end of a line.
        const SPACE = 1 << 3;
        /// It starts or ends an image or the base of some ruby.
        const EDGE = 1 << 4;
    }
}

/// A grapheme, or in the rare case that Unicode allows a break inside one, a part of it.
#[derive(Clone, Debug)]
pub(super) struct Cluster {
    /// In the text's string. It is empty for a hyphen or an ellipsis that was added.
    pub bytes: Range<u32>,
    pub style: u32,
    pub level: Level,
    pub marks: Marks,
    /// It includes `spacing`.
    pub advance: f32,
    /// The letter spacing after it, which the last of a line goes without.
    pub spacing: f32,
    /// The width of the hyphen that shows if a line ends with it.
    pub hyphen: f32,
}

impl Cluster {
    /// Whether a word that is cut short may be cut before it.
    pub fn can_start_line(&self) -> bool {
        self.marks.contains(Marks::GRAPHEME) && !self.marks.contains(Marks::JOINED)
    }
}

/// A glyph or an image.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Glyph {
    /// [`Self::IMAGE`], or an id in its face.
    pub id: u32,
    pub face: u16,
    pub is_ruby: bool,
    /// The cluster that it moves and is revealed with. In a finished layout, that is a cell.
    pub cluster: u32,
    /// From the left end of that cluster's baseline.
    pub offset: Vec2,
}

impl Glyph {
    pub const IMAGE: u32 = u32::MAX;
}

/// `glyph` at `size` with its pen at `pen` in `cluster`, or `None` if it has no ink.
#[inline]
pub(super) fn placed(glyph: &ShapedGlyph, cluster: usize, pen: Vec2, size: f32) -> Option<Glyph> {
    (glyph.id != ShapedGlyph::BLANK && size > 0.0).then(|| Glyph {
        id: glyph.id,
        face: glyph.face,
        is_ruby: false,
        cluster: cluster as u32,
        offset: pen + glyph.offset * size,
    })
}
