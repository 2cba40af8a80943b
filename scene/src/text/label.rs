//! The text drawable: a string, its style, and its layout once that is needed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::GlyphCache;
use super::font::Font;
use super::layout::{Align, Layout, Paragraphs};
use super::run::{GlyphRun, TextLayer};
use crate::primitive::PrimitiveSink;
use crate::rect::CENTER;
use crate::{Color, Rect};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub string: String,
    pub font: Font,
    pub font_size: f32,
    pub color: Color,
    pub align: Align,
    pub width: Option<f32>,
    pub line_height: Option<f32>,
    pub outline: Option<(f32, Color)>,
    pub shadow: Option<(Vec2, Color)>,
    pub anchor: Vec2,
}

/// A label or a paragraph. Cloning one is cheap.
///
/// An outline font is rasterised at the size that it has on the target, so it is sharp at any zoom
/// or window scale. A newline starts a line.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::{Color, Text};
///
/// let line = Text::new("雪の夜に、灯りがともる。", 20.0).with_outline(2.0, Color::BLACK);
/// assert_eq!(line.with_width(140.0).lines().count(), 2);
/// ```
#[derive(Clone)]
pub struct Text(Arc<(Settings, OnceLock<Layout>)>);

impl Text {
    /// White text in the [bundled font](Font::bundled), centred on the node.
    #[cfg(feature = "text")]
    pub fn new(string: impl Into<String>, font_size: f32) -> Self {
        Self::in_font(&Font::bundled(), string, font_size)
    }

    /// White text in `font`, centred on the node. `font_size` is the em, in pixels.
    pub fn in_font(font: &Font, string: impl Into<String>, font_size: f32) -> Self {
        let settings = Settings {
            string: string.into(),
            font: font.clone(),
            font_size,
            color: Color::WHITE,
            align: Align::Left,
            width: None,
            line_height: None,
            outline: None,
            shadow: None,
            anchor: CENTER,
        };
        Self(Arc::new((settings, OnceLock::new())))
    }

    /// Sets the string.
    #[must_use]
    pub fn with_string(self, string: impl Into<String>) -> Self {
        self.edit(|text| text.string = string.into())
    }

    /// Sets the font size. At 0 or less nothing is drawn.
    #[must_use]
    pub fn with_font_size(self, font_size: f32) -> Self {
        self.edit(|text| text.font_size = font_size)
    }

    /// Sets the colour of the glyphs, but not of their outline or shadow.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        self.edit(|text| text.color = color)
    }

    /// Sets how lines are aligned with each other. The anchor places them all.
    #[must_use]
    pub fn with_align(self, align: Align) -> Self {
        self.edit(|text| text.align = align)
    }

    /// Wraps lines at `width` by the Unicode rules, which cover Japanese. A longer word stays whole.
    #[must_use]
    pub fn with_width(self, width: f32) -> Self {
        self.edit(|text| text.width = Some(width))
    }

    /// Sets the distance between lines, as a multiple of the font size. The default is 1.25, or a
    /// bitmap font's own.
    #[must_use]
    pub fn with_line_height(self, multiple: f32) -> Self {
        self.edit(|text| text.line_height = Some(multiple))
    }

    /// Adds an outline that reaches `width` pixels beyond the glyphs, and at most half the font size.
    #[must_use]
    pub fn with_outline(self, width: f32, color: Color) -> Self {
        self.edit(|text| text.outline = Some((width, color)))
    }

    /// Adds a shadow at `offset`.
    #[must_use]
    pub fn with_shadow(self, offset: impl Into<Vec2>, color: Color) -> Self {
        self.edit(|text| text.shadow = Some((offset.into(), color)))
    }

    /// Sets the fraction of the size that lies at the node's origin.
    #[must_use]
    pub fn with_anchor(self, anchor: impl Into<Vec2>) -> Self {
        self.edit(|text| text.anchor = anchor.into())
    }

    /// The string.
    pub fn string(&self) -> &str {
        &self.settings().string
    }

    /// The font.
    pub fn font(&self) -> &Font {
        &self.settings().font
    }

    /// The em, in pixels.
    pub fn font_size(&self) -> f32 {
        self.settings().font_size
    }

    /// The fraction of the size that lies at the node's origin.
    pub fn anchor(&self) -> Vec2 {
        self.settings().anchor
    }

    /// The wrapping width or else the longest line's, by the height of all lines.
    pub fn size(&self) -> Vec2 {
        self.layout().size
    }

    /// The lines after wrapping.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &str> {
        self.layout().lines.iter().map(|line| &**line)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.0
    }

    pub(crate) fn is_finite(&self) -> bool {
        let text = self.settings();
        let numbers =
            [Some(text.font_size), text.width, text.line_height, text.outline.map(|it| it.0)];
        numbers.into_iter().flatten().all(f32::is_finite)
            && text.shadow.is_none_or(|it| it.0.is_finite())
    }

    /// A box around every mark that it makes. The box is generous, since a word may overflow the
    /// width and a glyph may overflow its em.
    pub(crate) fn ink_bounds(&self) -> Rect {
        let pens = Rect::around(self.layout().glyphs.iter().map(|placed| placed.position));
        let shadow = self.settings().shadow.map_or(Vec2::ZERO, |(offset, _)| offset.abs());
        let (corner, reach) = (-self.anchor() * self.size(), shadow + 2.0 * self.font_size());
        Rect { min: corner + pens.min - reach, max: corner + pens.max + reach }
    }

    pub(crate) fn estimated_quads(&self) -> usize {
        self.layout().glyphs.len() * self.layers().count()
    }

    pub(crate) fn primitives(
        &self,
        cache: &mut GlyphCache,
        scale: f32,
        sink: &mut impl PrimitiveSink,
    ) {
        let corner = -self.anchor() * self.size();
        let (layout, font_size) = (self.layout(), self.font_size());
        #[cfg(feature = "text")]
        let layer_count = self.layers().count();
        for layer in self.layers() {
            let run = GlyphRun {
                layout,
                font_size,
                corner,
                layer,
                #[cfg(feature = "text")]
                layer_count,
            };
            self.font().paint(&run, cache, scale, sink);
        }
    }

    /// The shadow, the outline and the fill, back to front. Every outline lies under every glyph, so none cuts into a neighbour.
    fn layers(&self) -> impl Iterator<Item = TextLayer> {
        let text = self.settings();
        let outline = text.outline.filter(|&(width, _)| width > 0.0);
        let spread = outline.map_or(0.0, |(width, _)| width.min(text.font_size / 2.0));
        let shadow =
            text.shadow.map(|(offset, color)| TextLayer { offset, spread, hollow: false, color });
        let outline =
            outline.map(|(_, color)| TextLayer { offset: Vec2::ZERO, spread, hollow: true, color });
        let fill = TextLayer { offset: Vec2::ZERO, spread: 0.0, hollow: false, color: text.color };
        [shadow, outline, Some(fill)].into_iter().flatten().filter(|layer| layer.color.alpha() > 0)
    }

    fn layout(&self) -> &Layout {
        self.0.1.get_or_init(|| match self.is_finite() && self.font_size() > 0.0 {
            true => {
                let Settings { ref string, font_size, width, line_height, align, .. } =
                    *self.settings();
                self.font().lay_out(&Paragraphs { string, font_size, width, line_height, align })
            }
            false => Layout::default(),
        })
    }

    fn edit(self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings =
            Arc::try_unwrap(self.0).map_or_else(|shared| shared.0.clone(), |own| own.0);
        change(&mut settings);
        Self(Arc::new((settings, OnceLock::new())))
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.settings() == other.settings()
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Text").field(self.settings()).finish()
    }
}
