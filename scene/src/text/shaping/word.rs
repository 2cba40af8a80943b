//! What goes into shaping, and what comes out.

use glam::Vec2;

/// Text that is shaped as one piece.
#[derive(Clone, Copy, Default)]
pub(in crate::text) struct Word<'a> {
    pub text: &'a str,
    /// The text on either side, if letters may join across the word's ends.
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "only outline fonts need it"))]
    pub context: [&'a str; 2],
    pub is_right_to_left: bool,
    /// Whether optional ligatures are left out, as letter spacing needs.
    #[cfg_attr(not(feature = "text"), expect(dead_code, reason = "only outline fonts need it"))]
    pub keeps_letters_apart: bool,
}

/// Lengths are in ems, and y is down. A word's glyphs are listed from left to right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::text) struct ShapedGlyph {
    /// [`Self::BLANK`] if it only moves the pen.
    pub id: u32,
    /// The first byte in the word that it stands for.
    pub cluster: u32,
    pub advance: f32,
    pub offset: Vec2,
    /// An index into the typeface.
    pub face: u16,
    /// Whether it stands in for a character that no face has.
    pub is_missing: bool,
}

impl ShapedGlyph {
    pub const BLANK: u32 = u32::MAX;

    #[inline]
    pub fn new(id: u32, cluster: usize, advance: f32) -> Self {
        let cluster = cluster as u32;
        Self { id, cluster, advance, offset: Vec2::ZERO, face: 0, is_missing: false }
    }
}
