//! The plain data that a bitmap font is read into.

/// One font file. Lengths are in texels.
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    /// The size that the font was made at, or the line height if the file states none. It is above
    /// 0.
    pub size: f32,
    /// The distance from one line to the next. It is above 0.
    pub line_height: f32,
    /// The distance from the top of a line to its baseline.
    pub base: f32,
    /// What the red, green, blue and alpha channels of the pages are said to hold. Many tools say
    /// [`Channel::Glyph`] of all four, whatever they hold.
    pub channels: [Channel; 4],
    /// Each page's image as the file names it. Never empty.
    pub pages: Vec<String>,
    /// The glyphs, in the file's order. There is at least one.
    pub glyphs: Vec<Glyph>,
    /// The first character, the second, and what to add to the first one's advance.
    pub kerning: Vec<(char, char, f32)>,
    /// Set if the character set is unknown, or a page's name in a binary font is not UTF-8. The other
    /// notations report their encoding through [`Source::warning`](crate::Source::warning).
    pub warning: Option<&'static str>,
}

/// What one channel of a page holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Channel {
    /// How much of each texel the glyph covers.
    #[default]
    Glyph,
    /// How much the glyph and its outline cover together.
    Outline,
    /// The lower half of its values is the outline's opacity, and the upper half is the glyph over that.
    GlyphAndOutline,
    /// The same value everywhere.
    Constant,
}

impl Channel {
    pub(super) fn from_code(code: i64) -> Self {
        match code {
            1 => Self::Outline,
            2 => Self::GlyphAndOutline,
            3 | 4 => Self::Constant,
            _ => Self::Glyph,
        }
    }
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
    /// The region's top left, relative to the pen at the top of the line.
    pub offset: [f32; 2],
    /// How far the pen moves.
    pub advance: f32,
    /// In a packed font, the one channel that holds it: 0 to 3 for red, green, blue and alpha.
    pub channel: Option<usize>,
}
