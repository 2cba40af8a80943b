//! A text's settings, and its layout once that is needed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::primitive::PrimitiveSink;
use crate::text::effect::GlyphEffect;
use crate::text::font::Font;
use crate::text::layout::{Layout, lay_out};
use crate::text::layout_time::LayoutTime;
use crate::text::paint::{Resolution, bounds, general, simple};
use crate::text::raster::GlyphCache;
use crate::text::settings::{Settings, limited_outline};
use crate::text::span::Span;
use crate::text::unicode::is_blank;
use crate::{Color, Rect};

/// A label, a paragraph or a rich text. Cloning one is cheap.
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
pub struct Text(Arc<State>);

#[derive(Clone)]
struct State {
    settings: Settings,
    layout: OnceLock<Arc<Layout>>,
    /// Whether the settings and the string each allow it to be painted with no layout.
    has_simple_settings: bool,
    has_simple_string: bool,
}

impl Text {
    /// White text in the [bundled font](Font::bundled), centred on the node.
    #[cfg(feature = "text")]
    pub fn new(string: impl Into<String>, font_size: f32) -> Self {
        Self::in_font(&Font::bundled(), string, font_size)
    }

    /// White text in `font`, centred on the node. `font_size` is the em, in pixels.
    pub fn in_font(font: &Font, string: impl Into<String>, font_size: f32) -> Self {
        let settings = Settings::new(font, string.into(), font_size);
        let (has_simple_settings, has_simple_string) =
            (simple::has_simple_settings(&settings), simple::is_simple_string(&settings.string));
        Self(Arc::new(State {
            settings,
            layout: OnceLock::new(),
            has_simple_settings,
            has_simple_string,
        }))
    }

    #[inline]
    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Changes any settings, and forgets the layout.
    pub(crate) fn edit(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        let state = self.change_settings(change);
        state.layout.take();
        state.has_simple_string = simple::is_simple_string(&state.settings.string);
        self
    }

    /// Sets a plain string in the old one's memory, and returns whether that changed anything.
    #[inline]
    pub(crate) fn set_string(&mut self, string: &str) -> bool {
        if self.0.settings.string == string && self.0.settings.spans.is_empty() {
            return false;
        }
        let state = Arc::make_mut(&mut self.0);
        string.clone_into(&mut state.settings.string);
        state.layout.take();
        state.has_simple_string = simple::is_simple_string(string);
        if !state.settings.spans.is_empty() {
            state.settings.spans.clear();
            state.has_simple_settings = simple::has_simple_settings(&state.settings);
        }
        true
    }

    /// Returns whether that changed anything.
    pub(crate) fn set_reveal(&mut self, graphemes: Option<usize>) -> bool {
        let reveal = graphemes.map(saturated);
        let is_new = self.0.settings.reveal != reveal;
        if is_new {
            self.change_settings(|text| text.reveal = reveal);
        }
        is_new
    }

    /// Returns whether that changed anything. An effect that is not finite counts as none.
    pub(crate) fn set_glyph_effects(
        &mut self,
        mut effect: impl FnMut(usize, Option<&Span>) -> GlyphEffect,
    ) -> bool {
        let (layout, mut is_new) = (Arc::clone(self.shared_layout()), false);
        self.change_settings(|Settings { effects, spans, .. }| {
            is_new = effects.len() > layout.graphemes.len();
            effects.resize(layout.graphemes.len(), GlyphEffect::NONE);
            for (at, (own, &style)) in effects.iter_mut().zip(&layout.graphemes).enumerate() {
                let span = (style as usize).checked_sub(1).map(|span| &spans[span]);
                let wanted =
                    Some(effect(at, span)).filter(GlyphEffect::is_finite).unwrap_or_default();
                is_new |= std::mem::replace(own, wanted) != wanted;
            }
            while effects.pop_if(|it| *it == GlyphEffect::NONE).is_some() {}
        });
        is_new
    }

    pub(crate) fn is_finite(&self) -> bool {
        let (text, Rect { min, max }) = (self.settings(), self.rough_bounds());
        text.can_be_laid_out()
            && text.anchor.is_finite()
            && text.shadow.is_none_or(|it| it.0.is_finite())
            && (max - min).is_finite()
    }

    /// Whether it has nothing to draw, whatever its reveal and its page.
    #[inline]
    pub(crate) fn is_blank(&self) -> bool {
        let text = self.settings();
        let is_clear = |color: Color, outline| {
            color.alpha() == 0
                && limited_outline(outline, text.font_size).1.alpha() == 0
                && text.shadow.is_none_or(|it| it.1.alpha() == 0)
        };
        let is_empty = |span: &Span| {
            let style = &span.style;
            let has_stroke = style.underline == Some(true) || style.strikethrough == Some(true);
            span.string.chars().all(is_blank) && span.ruby.is_empty() && !has_stroke
                || is_clear(style.color.unwrap_or(text.color), style.outline.or(text.outline))
        };
        text.font_size <= 0.0
            || match text.spans.is_empty() {
                true => text.string.chars().all(is_blank) || is_clear(text.color, text.outline),
                false => text.spans.iter().all(is_empty),
            }
    }

    /// A box around every mark that it makes, which needs no layout and may be far too large.
    #[inline]
    pub(crate) fn rough_bounds(&self) -> Rect {
        bounds::rough(self.settings(), self.is_simple())
    }

    /// A closer box, for which it is shaped or laid out.
    pub(crate) fn close_bounds(&self) -> Rect {
        match self.is_simple() {
            true => bounds::one_line(self.settings(), simple::size(self.settings())),
            false => bounds::laid_out(self.settings(), self.layout()),
        }
    }

    pub(crate) fn estimated_quads(&self) -> usize {
        let text = self.settings();
        let layers = 1 + usize::from(text.outline.is_some()) + usize::from(text.shadow.is_some());
        text.string.chars().filter(|&it| !is_blank(it)).count() * layers
    }

    #[inline]
    pub(crate) fn primitives(
        &self,
        cache: &mut GlyphCache,
        resolution: Resolution,
        sink: &mut impl PrimitiveSink,
    ) {
        match self.is_simple() && simple::is_affordable(self.settings(), resolution) {
            true => simple::paint(self.settings(), cache, resolution, sink),
            false => general::paint((self.settings(), self.layout()), cache, resolution, sink),
        }
    }

    pub(crate) fn is_laid_out(&self) -> bool {
        self.0.layout.get().is_some()
    }

    pub(super) fn layout(&self) -> &Layout {
        self.shared_layout()
    }

    fn shared_layout(&self) -> &Arc<Layout> {
        let (text, layout) = (self.settings(), &self.0.layout);
        layout.get_or_init(|| Arc::new(LayoutTime::count(text.string.len(), || lay_out(text))))
    }

    #[inline]
    fn is_simple(&self) -> bool {
        self.0.has_simple_settings && self.0.has_simple_string
    }

    /// Changes settings and keeps the layout, so the caller must forget that if it depends on them.
    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) -> &mut State {
        let state = Arc::make_mut(&mut self.0);
        change(&mut state.settings);
        state.has_simple_settings = simple::has_simple_settings(&state.settings);
        state
    }
}

pub(super) fn saturated(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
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
