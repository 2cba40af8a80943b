//! Editing a node's text in place.

use super::edit::NodeMut;
use super::flags::{Dirty, NodeFlags};
use super::ledger::Activity;
use crate::{Drawable, GlyphEffect, Span, Text};

/// # Text
/// Each keeps the text's other settings, and leaves a node that shows no text alone.
impl NodeMut<'_> {
    /// Sets the string, in place of any spans. It is never read as markup.
    ///
    /// This lays nothing out, so it costs little for a label that no camera shows.
    pub fn set_string(&mut self, string: impl AsRef<str>) -> &mut Self {
        self.edit_text(|text| text.set_string(string.as_ref()))
    }

    /// Sets the spans, as [`Text::with_spans`] does.
    pub fn set_spans(&mut self, spans: impl IntoIterator<Item = impl Into<Span>>) -> &mut Self {
        self.replace_text(|text| text.with_spans(spans))
    }

    /// Turns to a page, as [`Text::with_page`] does.
    pub fn set_page(&mut self, page: usize) -> &mut Self {
        self.replace_text(|text| text.with_page(page))
    }

    /// Shows the first `graphemes` or with `None` all, as [`Text::with_reveal`] does. The action
    /// [`reveal_to`](crate::motion::reveal_to) does that over time.
    pub fn set_reveal(&mut self, graphemes: impl Into<Option<usize>>) -> &mut Self {
        self.edit_text(|text| text.set_reveal(graphemes.into()))
    }

    /// Moves, scales and tints each grapheme, as [`Text::with_glyph_effects`] does. Call it in every frame
    /// for a wave or a shake.
    pub fn set_glyph_effects(
        &mut self,
        effect: impl FnMut(usize, Option<&Span>) -> GlyphEffect,
    ) -> &mut Self {
        self.edit_text(|text| text.set_glyph_effects(effect))
    }

    /// Reveals a share of the page's graphemes. All of them is the same as no reveal.
    pub(crate) fn reveal_share(&mut self, share: f32) -> &mut Self {
        self.edit_text(|text| {
            let count = (share * text.grapheme_count() as f32 + 1e-3) as usize;
            text.set_reveal((share < 1.0).then_some(count))
        })
    }

    fn replace_text(&mut self, change: impl FnOnce(Text) -> Text) -> &mut Self {
        match self.live().and_then(|node| self.store.drawable(node)) {
            Some(Drawable::Text(text)) => self.set_drawable(change(text.clone())),
            _ => self,
        }
    }

    /// `change` returns whether it changed anything.
    #[inline]
    fn edit_text(&mut self, change: impl FnOnce(&mut Text) -> bool) -> &mut Self {
        let timed = self.store.start_edit(Activity::Text, false);
        if let Some(node) = self.live()
            && let Some(Drawable::Text(text)) = &mut self.store.drawables[node.row()]
            && change(text)
        {
            if text.is_blank() != self.store.flags(node).contains(NodeFlags::DRAWS) {
                self.store.mark(node, Dirty::IMAGE);
            } else {
                let drawable = self.store.drawables[node.row()].take();
                self.store.store_drawable(node, drawable);
                self.store.mark(node, Dirty::GEOMETRY);
                self.store.refresh_shown(node);
            }
        }
        self.store.finish_edit(timed, self.id);
        self
    }
}
