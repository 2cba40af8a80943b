//! What a text can tell of itself.

use glam::Vec2;

use super::state::Text;
use crate::Rect;
use crate::text::font::Font;
use crate::text::span::Span;

/// # Reading and measuring
///
/// None of this needs a scene or a renderer. Points and boxes are in the node's space, and an index is a
/// byte of the [string](Self::string).
impl Text {
    /// The string. For a rich text it is those of all the spans, without their ruby.
    pub fn string(&self) -> &str {
        &self.settings().string
    }

    /// The spans. A plain text has none.
    pub fn spans(&self) -> &[Span] {
        &self.settings().spans
    }

    /// The font.
    pub fn font(&self) -> &Font {
        &self.settings().font
    }

    /// The em, in pixels.
    pub fn font_size(&self) -> f32 {
        self.settings().font_size
    }

    /// The em after the text has [shrunk to fit](Self::with_shrink_to_fit).
    pub fn fitted_font_size(&self) -> f32 {
        self.font_size() * self.layout().scale
    }

    /// The fraction of the size that lies at the node's origin.
    pub fn anchor(&self) -> Vec2 {
        self.settings().anchor
    }

    /// The size of its box. With no width set, it is as wide as its longest line. With no height set, it is
    /// as tall as the lines of its page.
    pub fn size(&self) -> Vec2 {
        self.layout().size
    }

    /// The lines of the page, after wrapping. An added hyphen or ellipsis is not in them.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &str> {
        self.layout().lines.iter().map(|line| self.string()[line.bytes.clone()].trim_end())
    }

    /// The page that was asked for.
    pub fn page(&self) -> usize {
        self.settings().fit.page as usize
    }

    /// How many boxes its lines fill. It is above 1 if some do not fit.
    pub fn page_count(&self) -> usize {
        self.layout().page_count.max(1)
    }

    /// How many graphemes the page has, which is the reveal that shows them all. A grapheme is what a
    /// reader takes for one character, such as a letter with its accents, an emoji, a space or an image.
    pub fn grapheme_count(&self) -> usize {
        self.layout().graphemes.len()
    }

    /// How many graphemes are shown, or `None` if no [reveal](Self::with_reveal) is set.
    pub fn reveal(&self) -> Option<usize> {
        self.settings().reveal.map(|count| count as usize)
    }

    /// Where a caret before `index` stands, as a box of no width that is as tall as its line. An index
    /// inside a grapheme counts as its start, and one outside the page as the page's nearer end.
    pub fn caret(&self, index: usize) -> Rect {
        let Rect { min, max } = self.layout().caret(index);
        Rect { min: self.corner() + min, max: self.corner() + max }
    }

    /// The index that a click at `point` should put the caret at.
    pub fn index_at(&self, point: impl Into<Vec2>) -> usize {
        self.layout().index_at(point.into() - self.corner())
    }

    /// The span under `point`, if it is revealed there.
    pub fn span_at(&self, point: impl Into<Vec2>) -> Option<&Span> {
        let cell = self.layout().cell_at(point.into() - self.corner())?;
        let is_revealed = self.settings().reveal.is_none_or(|count| cell.grapheme < count);
        self.spans().get((cell.style as usize).checked_sub(1)?).filter(|_| is_revealed)
    }

    fn corner(&self) -> Vec2 {
        -self.anchor() * self.size()
    }
}
