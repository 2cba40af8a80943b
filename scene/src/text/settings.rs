//! Everything that can be set on a text, as plain data.

use glam::Vec2;

use super::effect::GlyphEffect;
use super::font::Font;
use super::span::Span;
use crate::Color;
use crate::rect::CENTER;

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
    /// At the edge where reading starts: the left in English, and the right in Arabic.
    Start,
    /// At the edge where reading ends.
    End,
}

/// Where the lines lie within the text's [height](crate::Text::with_height).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VerticalAlign {
    /// At the top.
    #[default]
    Top,
    /// In the middle.
    Center,
    /// At the bottom.
    Bottom,
}

/// The box that the lines must fit, and what happens to those that do not.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fit {
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub max_lines: Option<u32>,
    /// If it is set, the text shrinks as far as this to fit.
    pub min_font_size: Option<f32>,
    pub page: u32,
    pub has_ellipsis: bool,
    pub breaks_words: bool,
    pub vertical_align: VerticalAlign,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    /// For a rich text, the strings of all its spans.
    pub string: String,
    /// Empty for a plain text.
    pub spans: Vec<Span>,
    pub font: Font,
    pub font_size: f32,
    pub weight: Option<u16>,
    pub color: Color,
    pub align: Align,
    /// As a multiple of the font size; `None` is the font's default.
    pub line_height: Option<f32>,
    pub letter_spacing: f32,
    pub outline: Option<(f32, Color)>,
    pub shadow: Option<(Vec2, Color)>,
    pub anchor: Vec2,
    pub fit: Fit,
    /// How many graphemes are shown; `None` is all.
    pub reveal: Option<u32>,
    /// By grapheme. Those beyond its end have none.
    pub effects: Vec<GlyphEffect>,
}

impl Settings {
    pub fn new(font: &Font, string: String, font_size: f32) -> Self {
        Self {
            string,
            spans: Vec::new(),
            font: font.clone(),
            font_size,
            weight: None,
            color: Color::WHITE,
            align: Align::Left,
            line_height: None,
            letter_spacing: 0.0,
            outline: None,
            shadow: None,
            anchor: CENTER,
            fit: Fit::default(),
            reveal: None,
            effects: Vec::new(),
        }
    }

    /// Whether every number that the layout depends on is finite.
    pub fn can_be_laid_out(&self) -> bool {
        let Fit { width, height, min_font_size, .. } = self.fit;
        let numbers = [width, height, min_font_size, self.line_height, self.outline.map(|it| it.0)];
        numbers
            .into_iter()
            .flatten()
            .chain([self.font_size, self.letter_spacing])
            .all(f32::is_finite)
            && self.spans.iter().all(Span::is_finite)
    }
}

/// How far an outline of `width` reaches in text of `font_size`, and its colour.
#[inline]
pub(super) fn limited_outline(outline: Option<(f32, Color)>, font_size: f32) -> (f32, Color) {
    let outline = outline.filter(|&(width, _)| width > 0.0);
    outline.map_or((0.0, Color::TRANSPARENT), |(width, color)| (width.min(font_size / 2.0), color))
}
