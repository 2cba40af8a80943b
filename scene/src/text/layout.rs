//! Glyphs in lines, whatever kind of font placed them.

use std::ops::Range;

use glam::Vec2;

/// Where each line lies within the text's width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// At the left edge.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// At the right edge.
    Right,
}

/// A string, and the settings that decide where its glyphs go.
pub(super) struct Paragraphs<'a> {
    pub string: &'a str,
    pub font_size: f32,
    /// The width to wrap at.
    pub width: Option<f32>,
    /// As a multiple of the font size; `None` is the font's default.
    pub line_height: Option<f32>,
    pub align: Align,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PlacedGlyph {
    /// Which glyph, in a way that its font understands.
    pub glyph: u32,
    /// The pen, from the text's top left.
    pub position: Vec2,
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub size: Vec2,
    /// Spaces have no glyph here.
    pub glyphs: Vec<PlacedGlyph>,
    /// How many different glyphs an outline font placed.
    #[cfg(feature = "text")]
    pub distinct: usize,
    pub lines: Vec<Box<str>>,
    /// Each line's glyphs and width.
    spans: Vec<(Range<usize>, f32)>,
}

impl Layout {
    /// Makes a line of the glyphs that were pushed since the last one. They start at x = 0.
    pub fn end_line(&mut self, text: &str, width: f32, height: f32) {
        let start = self.spans.last().map_or(0, |(glyphs, _)| glyphs.end);
        self.spans.push((start..self.glyphs.len(), width));
        self.lines.push(text.trim_end().into());
        self.size = Vec2::new(self.size.x.max(width), self.size.y + height);
    }

    /// Aligns the lines, in multiples of `grid` if that is above 0.
    pub fn aligned(mut self, settings: &Paragraphs<'_>, grid: f32) -> Self {
        self.size.x = settings.width.map_or(self.size.x, |width| width.max(0.0));
        let share = match settings.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        for (glyphs, width) in std::mem::take(&mut self.spans) {
            let shift = (self.size.x - width) * share;
            let shift = if grid > 0.0 { (shift / grid).round() * grid } else { shift };
            self.glyphs[glyphs].iter_mut().for_each(|placed| placed.position.x += shift);
        }
        self
    }
}

/// The parts of `string` between its line breaks, of any of Unicode's kinds.
pub(super) fn paragraphs(string: &str) -> impl Iterator<Item = &str> {
    const BREAKS: [char; 10] = [
        '\n', '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}',
        '\u{2029}',
    ];
    string.split("\r\n").flat_map(|part| part.split(BREAKS))
}

/// Whether a character leaves no ink, whatever glyph the font has for it.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}
