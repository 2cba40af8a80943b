//! The style of each span, with everything that it inherits filled in.

use std::sync::Arc;

use glam::Vec2;

use crate::text::font::{FontStyle, Typeface};
use crate::text::settings::{Settings, limited_outline};
use crate::text::span::Span;
use crate::{Color, Filter};

/// The size of ruby, as a share of its base's.
pub(in crate::text) const RUBY_SCALE: f32 = 0.5;

/// Lengths are in the node's space, before the text shrinks to fit.
pub(in crate::text) struct Style {
    pub typeface: Arc<Typeface>,
    pub filter: Option<Filter>,
    pub size: f32,
    pub color: Color,
    pub outline: (f32, Color),
    pub has_underline: bool,
    pub has_strikethrough: bool,
    /// The size of the span's image.
    pub image: Option<Vec2>,
    /// Where the span ends in the text's string.
    pub end: usize,
    /// The room that it needs above and below the baseline.
    pub above: f32,
    pub below: f32,
}

impl Style {
    /// The text's own style, and then one for each span.
    pub fn all(text: &Settings) -> Vec<Self> {
        let mut styles = vec![Self::new(text, &Span::new(""), 0)];
        for span in &text.spans {
            styles.push(Self::new(text, span, styles[styles.len() - 1].end + span.string.len()));
        }
        if text.spans.is_empty() {
            styles[0].end = text.string.len();
        }
        styles
    }

    /// How far the middle of its glyphs or its image lies above the baseline.
    pub fn middle(&self) -> f32 {
        self.typeface.first().metrics.middle * self.size
    }

    /// How far the baseline of its ruby lies above its own. The ruby's em stands on the base's.
    pub fn ruby_rise(&self) -> f32 {
        let top = self.middle() + self.image.map_or(self.size, |size| size.y) / 2.0;
        top + (self.size / 2.0 - self.middle()) * RUBY_SCALE
    }

    /// Whether glyphs of the two can be shaped together, and so join up and be kerned.
    pub fn shapes_like(&self, other: &Self) -> bool {
        let has_image = self.image.is_some() || other.image.is_some();
        self.typeface.id == other.typeface.id && self.size == other.size && !has_image
    }

    fn new(text: &Settings, span: &Span, end: usize) -> Self {
        let own = &span.style;
        let font = own.font.as_ref().unwrap_or(&text.font);
        let size = own.font_size.unwrap_or(text.font_size).max(0.0);
        let (weight, is_italic) = (own.weight.or(text.weight), own.italic == Some(true));
        let typeface = font.typeface(FontStyle { weight, is_italic });
        let metrics = typeface.first().metrics;
        let height = text.line_height.unwrap_or(metrics.line_height);
        let above = metrics.above_baseline(height) * size;
        let image = span.image_extent(size);
        let mut style = Self {
            typeface,
            filter: font.filter(),
            size,
            color: own.color.unwrap_or(text.color),
            outline: limited_outline(own.outline.or(text.outline), size),
            has_underline: own.underline == Some(true),
            has_strikethrough: own.strikethrough == Some(true),
            image,
            end,
            above,
            below: height * size - above,
        };
        if let Some(image) = image {
            style.above = style.above.max(image.y / 2.0 + style.middle());
            style.below = style.below.max(image.y / 2.0 - style.middle());
        }
        if !span.ruby.is_empty() {
            let ruby_top = style.ruby_rise() + (style.middle() + size / 2.0) * RUBY_SCALE;
            style.above = style.above.max(ruby_top);
        }
        style
    }
}
