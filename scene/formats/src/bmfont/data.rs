//! The plain data that a bitmap font is read into.

/// One font file. Lengths are in texels.
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    /// The size that it was made at; above 0. The line height if the file states none.
    pub size: f32,
    /// From one line to the next; above 0.
    pub line_height: f32,
    /// Each page's image as the file names it. Never empty.
    pub pages: Vec<String>,
    /// In the file's order. Never empty.
    pub glyphs: Vec<Glyph>,
    /// The first character, the second, and what to add to the first one's advance.
    pub kerning: Vec<(char, char, f32)>,
    /// Set if a page's name in a binary font is not UTF-8. The other notations report their
    /// encoding through [`Source::warning`](crate::Source::warning).
    pub warning: Option<&'static str>,
}

/// A character's picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// `None` for the glyph that stands in for missing ones.
    pub character: Option<char>,
    /// A valid index into [`Font::pages`].
    pub page: usize,
    /// x, y, width and height on the page.
    pub region: [u32; 4],
    /// From the pen, at the top of the line, to the region's top left.
    pub offset: [f32; 2],
    /// How far the pen moves.
    pub advance: f32,
    /// In a packed font, the one channel that holds it: 0 to 3 for red, green, blue and alpha.
    pub channel: Option<usize>,
}
