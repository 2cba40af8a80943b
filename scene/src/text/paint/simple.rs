//! The short way for the commonest text: one short line in one style, which needs no stored layout.

use std::cell::RefCell;

use glam::Vec2;

use super::brush::{Brush, LARGEST_RASTER, Layer, Resolution, surely_fits};
use crate::primitive::PrimitiveSink;
use crate::text::font::{FontStyle, Typeface};
use crate::text::raster::GlyphCache;
use crate::text::settings::{Fit, Settings, limited_outline};
use crate::text::shaping::{ShapedGlyph, Shaper, Word};
use crate::text::unicode::{SOFT_HYPHEN, ZERO_WIDTH_SPACE, ends_paragraph, may_change_direction};

/// A longer string is worth a stored layout.
const LONGEST: usize = 48;

/// Whether a text with these settings can be painted here, if its string can.
pub(in crate::text) fn has_simple_settings(text: &Settings) -> bool {
    text.spans.is_empty()
        && text.effects.is_empty()
        && text.reveal.is_none()
        && text.letter_spacing == 0.0
        && text.fit == Fit::default()
        && text.font_size > 0.0
        && text.can_be_laid_out()
}

#[inline]
pub(in crate::text) fn is_simple_string(string: &str) -> bool {
    let is_special = |it: char| {
        it.is_control()
            || ends_paragraph(it)
            || may_change_direction(it)
            || [SOFT_HYPHEN, ZERO_WIDTH_SPACE].contains(&it)
    };
    let is_ascii_line = || string.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    string.len() <= LONGEST
        && (is_ascii_line() || !string.contains(is_special))
        && !string.ends_with(char::is_whitespace)
}

/// Whether its glyphs need no limit on their size at this resolution.
#[inline]
pub(in crate::text) fn is_affordable(text: &Settings, resolution: Resolution) -> bool {
    surely_fits(text.string.len(), text.font_size * resolution.scale)
}

/// The size that a layout would give it.
pub(in crate::text) fn size(text: &Settings) -> Vec2 {
    with_line(text, |line| line.size)
}

/// Sends the same rectangles as the general way would.
#[inline]
pub(in crate::text) fn paint(
    text: &Settings,
    cache: &mut GlyphCache,
    resolution: Resolution,
    sink: &mut impl PrimitiveSink,
) {
    with_line(text, |Line { typeface, glyphs, size, baseline }| {
        for glyph in glyphs.iter().filter(|glyph| glyph.is_missing) {
            let character = text.string[glyph.cluster as usize..].chars().take(1);
            character.for_each(|it| sink.missing_character(it));
        }
        let (corner, em) = (-text.anchor * size, text.font_size);
        let outline = limited_outline(text.outline, em);
        for layer in Layer::BACK_TO_FRONT {
            let Some(ink) = layer.ink(text.color, outline, text.shadow) else { continue };
            let brush = Brush::new(ink, (em, text.font.filter()), resolution, LARGEST_RASTER);
            let mut pen = Vec2::new(0.0, baseline);
            for glyph in glyphs {
                if glyph.id != ShapedGlyph::BLANK {
                    let place = (corner, pen + glyph.offset * em);
                    brush.paint((typeface.face(glyph.face), glyph.id), place, cache, |_| {}, sink);
                }
                pen.x += glyph.advance * em;
            }
        }
    });
}

struct Line<'a> {
    typeface: &'a Typeface,
    glyphs: &'a [ShapedGlyph],
    size: Vec2,
    /// From its top.
    baseline: f32,
}

/// Shapes the text, and lends the result to `take`.
#[inline]
fn with_line<T>(text: &Settings, take: impl FnOnce(Line<'_>) -> T) -> T {
    thread_local!(static GLYPHS: RefCell<Vec<ShapedGlyph>> = const { RefCell::new(Vec::new()) });
    let style = FontStyle { weight: text.weight, is_italic: false };
    let weighted = text.weight.map(|_| text.font.typeface(style));
    let (typeface, em) = (weighted.as_deref().unwrap_or(text.font.regular()), text.font_size);
    GLYPHS.with_borrow_mut(|glyphs| {
        glyphs.clear();
        Shaper::with(|it| {
            it.shape(typeface, Word { text: &text.string, ..Word::default() }, glyphs)
        });
        let width = glyphs.iter().fold(0.0, |width, glyph| width + glyph.advance * em);
        let metrics = &typeface.first().metrics;
        let height = text.line_height.unwrap_or(metrics.line_height);
        let size = Vec2::new(width.max(0.0), height * em);
        take(Line { typeface, glyphs, size, baseline: metrics.above_baseline(height) * em })
    })
}
