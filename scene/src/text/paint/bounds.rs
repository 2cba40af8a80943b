//! Boxes around every mark that a text makes, at any scale. They are generous, since a word may overflow
//! the width and a glyph may overflow its em.

use glam::Vec2;

use crate::Rect;
use crate::text::font::Font;
use crate::text::layout::{Layout, TAB_SPACES};
use crate::text::settings::Settings;
use crate::text::unicode::ends_paragraph;

/// A glyph and its outline stay within this many ems of its cell.
const OVERFLOW: f32 = 2.0;

/// A box that needs no layout. With `is_one_line`, the string is known to have no line break and no tab.
#[inline]
pub(in crate::text) fn rough(text: &Settings, is_one_line: bool) -> Rect {
    // Each is the most that one byte can add to a line's width and to the text's height.
    let step = |font: &Font, size: f32| {
        let typeface = font.regular();
        let height = text.line_height.unwrap_or(typeface.first().metrics.line_height);
        Vec2::new(typeface.widest, height.abs().max(1.0)) * size
    };
    let (mut most, mut bytes) = (step(&text.font, text.font_size), text.string.len());
    for span in &text.spans {
        let size = span.style.font_size.unwrap_or(text.font_size);
        let own = step(span.style.font.as_ref().unwrap_or(&text.font), size);
        most = most.max(own + span.image_extent(size).unwrap_or_default() + Vec2::Y * size);
        bytes += span.ruby.len();
    }
    let (mut lines, mut longest) = (1, most.x + text.letter_spacing.abs());
    if !is_one_line {
        let wraps = text.fit.width.is_some();
        lines += if wraps { bytes } else { text.string.matches(ends_paragraph).count() };
        longest *= if text.string.contains('\t') { TAB_SPACES } else { 1.0 };
        // An ellipsis may take three more.
        bytes += 3;
    }
    let stated = Vec2::new(text.fit.width.unwrap_or(0.0), text.fit.height.unwrap_or(0.0)).abs();
    let size = Vec2::new(bytes as f32 * longest, lines as f32 * most.y) + stated;
    let reach = size * (text.anchor.abs().max((1.0 - text.anchor).abs()) + f32::from(!is_one_line));
    with_margin(text, Rect { min: -reach, max: reach }, most.y)
}

pub(in crate::text) fn one_line(text: &Settings, size: Vec2) -> Rect {
    let corner = -text.anchor * size;
    with_margin(text, Rect::around([corner, corner + size]), text.font_size)
}

pub(in crate::text) fn laid_out(text: &Settings, layout: &Layout) -> Rect {
    let corners = layout.lines.iter().flat_map(|line| {
        let cells = layout.cells[line.cells.clone()].iter();
        let (left, right) = cells.fold((0.0, 0.0), |(left, right), it| {
            (it.left.min(left), (it.left + it.width).max(right))
        });
        [Vec2::new(line.left + left, line.top), Vec2::new(line.left + right, line.bottom)]
    });
    let corner = -text.anchor * layout.size;
    let largest =
        layout.styles.iter().map(|it| it.size.max(it.image.map_or(0.0, Vec2::max_element)));
    with_margin(text, Rect::around(corners.map(|it| corner + it)), largest.fold(0.0, f32::max))
}

#[inline]
fn with_margin(text: &Settings, lines: Rect, em: f32) -> Rect {
    let shadow = text.shadow.map_or(Vec2::ZERO, |(offset, _)| offset.abs());
    let own = shadow + OVERFLOW * em;
    let effects = text.effects.iter().map(|it| it.offset.abs() + own * it.scale.max(1.0));
    let margin = effects.fold(own, Vec2::max);
    Rect { min: lines.min - margin, max: lines.max + margin }
}
