//! The methods that set a text up.

use glam::Vec2;

use super::state::{Text, saturated};
use crate::Color;
use crate::text::effect::GlyphEffect;
use crate::text::settings::{Align, VerticalAlign};
use crate::text::span::Span;

/// # Settings
impl Text {
    /// Sets the string, in place of any spans. It is never read as markup.
    #[must_use]
    pub fn with_string(self, string: impl Into<String>) -> Self {
        self.edit(|text| (text.string, text.spans) = (string.into(), Vec::new()))
    }

    /// Makes it a rich text of `spans`, in place of its string. [`Markup`](crate::Markup) can make those.
    #[must_use]
    pub fn with_spans(self, spans: impl IntoIterator<Item = impl Into<Span>>) -> Self {
        self.edit(|text| {
            text.spans = spans.into_iter().map(Into::into).collect();
            text.string = text.spans.iter().map(Span::string).collect();
        })
    }

    /// Sets the weight: 400 is regular, and 700 is bold. A variable font uses its `wght` axis. Another
    /// outline font is thickened if it is much too light, and a bitmap font stays as it is.
    #[must_use]
    pub fn with_weight(self, weight: u16) -> Self {
        self.edit(|text| text.weight = Some(weight))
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

    /// Wraps lines at `width` by the Unicode rules, which cover Japanese and Thai. A longer word stays
    /// whole, unless you [break words](Self::with_break_words).
    #[must_use]
    pub fn with_width(self, width: f32) -> Self {
        self.edit(|text| text.fit.width = Some(width))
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

    /// Adds `pixels` after each letter. Letters that join up, as in Arabic, stay joined.
    #[must_use]
    pub fn with_letter_spacing(self, pixels: f32) -> Self {
        self.edit(|text| text.letter_spacing = pixels)
    }

    /// Sets the height of its box. The lines that do not fit go to later [pages](Self::with_page).
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        self.edit(|text| text.fit.height = Some(height))
    }

    /// Sets where the lines lie within the height.
    #[must_use]
    pub fn with_vertical_align(self, align: VerticalAlign) -> Self {
        self.edit(|text| text.fit.vertical_align = align)
    }

    /// Shows at most `lines` lines, and at least one. The others go to later [pages](Self::with_page).
    #[must_use]
    pub fn with_max_lines(self, lines: usize) -> Self {
        self.edit(|text| text.fit.max_lines = Some(saturated(lines).max(1)))
    }

    /// Sets whether "…" ends a line that is too wide, and a page that is not the last.
    #[must_use]
    pub fn with_ellipsis(self, has_ellipsis: bool) -> Self {
        self.edit(|text| text.fit.has_ellipsis = has_ellipsis)
    }

    /// Shrinks the text until all of it fits the width, the height and the most lines, but not below
    /// `min_font_size`. Its spans, images and outlines shrink with it.
    #[must_use]
    pub fn with_shrink_to_fit(self, min_font_size: f32) -> Self {
        self.edit(|text| text.fit.min_font_size = Some(min_font_size))
    }

    /// Sets whether a word that is wider than the text breaks between two graphemes. Text that shrinks
    /// to fit breaks words only at its smallest size.
    #[must_use]
    pub fn with_break_words(self, breaks_words: bool) -> Self {
        self.edit(|text| text.fit.breaks_words = breaks_words)
    }

    /// Shows another box full of lines, counted from 0. A page beyond the last shows the last.
    #[must_use]
    pub fn with_page(self, page: usize) -> Self {
        self.edit(|text| text.fit.page = saturated(page))
    }

    /// Shows only the first `graphemes` of the page, as a typewriter would, or with `None` all of them.
    /// Each is where it will be when all are shown, and the text is not laid out again.
    #[must_use]
    pub fn with_reveal(mut self, graphemes: impl Into<Option<usize>>) -> Self {
        self.set_reveal(graphemes.into());
        self
    }

    /// Moves, scales and tints each grapheme of the page as `effect` says. It is given the grapheme's
    /// number, from 0, and its span if the text has spans. The text is not laid out again.
    #[must_use]
    pub fn with_glyph_effects(
        mut self,
        effect: impl FnMut(usize, Option<&Span>) -> GlyphEffect,
    ) -> Self {
        self.set_glyph_effects(effect);
        self
    }
}
