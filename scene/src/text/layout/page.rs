//! Placing the lines of one page: their ends, their direction and their alignment.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::BidiInfo;

use super::clusters::Clusters;
use super::placed::{Cell, Layout, Line};
use super::units::{Cluster, Glyph, Marks};
use super::wrap::{self, Row, Wrapped};
use crate::text::settings::{Align, VerticalAlign};
use crate::text::unicode::is_ignorable;

/// Lays out the page that the text shows. The result has no styles yet.
pub(super) fn place(mut clusters: Clusters<'_>, wrapped: &Wrapped) -> Layout {
    let (text, scale) = (clusters.text, wrapped.scale);
    let page = (text.fit.page as usize).min(wrapped.pages.len() - 1);
    let end = wrapped.pages.get(page + 1).copied();
    let rows = &wrapped.rows[wrapped.pages[page]..end.unwrap_or(wrapped.rows.len())];

    let mut layout = Layout { scale, page_count: wrapped.pages.len(), ..Layout::default() };
    let (mut cell_of, mut widths) = (vec![None; clusters.list.len()], Vec::new());
    for (at, row) in rows.iter().enumerate() {
        let is_cut = row.width > wrapped.limit || end.is_some() && at + 1 == rows.len();
        let (own, suffix) = match text.fit.has_ellipsis && is_cut {
            true => with_ellipsis(&mut clusters, row, wrapped.limit, rows.len() == 1),
            false => with_hyphen(&mut clusters, row),
        };
        cell_of.resize(clusters.list.len(), None);
        let width = add_line(&mut layout, &clusters, row, (own, suffix), &mut cell_of);
        // Spaces that the writer put at the end of a paragraph count, as far as they fit.
        let ends_paragraph = row.clusters.end == clusters.paragraphs[row.paragraph].clusters.end;
        let keeps_spaces = ends_paragraph && text.font.native_size().is_none();
        widths.push(match keeps_spaces {
            true => width.with_spaces.min(wrapped.limit * scale).max(width.trimmed),
            false => width.trimmed,
        });
        if clusters.paragraphs[row.paragraph].level.is_rtl() {
            layout.lines[at].left = widths[at] - width.with_spaces;
        }
    }
    align(&mut layout, &clusters, rows, &widths);

    layout.glyphs = clusters.glyphs;
    layout.glyphs.retain_mut(|glyph: &mut Glyph| {
        glyph.offset *= scale;
        cell_of[glyph.cluster as usize].inspect(|&cell| glyph.cluster = cell).is_some()
    });
    layout.glyphs.shrink_to_fit();
    layout.missing = clusters.missing;
    layout
}

/// A line's own clusters, and the one that is added after them.
type Content = (Range<usize>, Option<usize>);

fn with_hyphen(clusters: &mut Clusters<'_>, row: &Row) -> Content {
    let last = row.has_hyphen.then(|| clusters.list[row.clusters.end - 1].clone());
    (row.clusters.clone(), last.map(|last| clusters.add_suffix("-", last.style, last.level)))
}

/// Keeps as many graphemes of `row` as leave room for an ellipsis in the style of the last. The only line
/// of a page is filled from the rest of its paragraph, since it would be wasted if it ended with a word.
fn with_ellipsis(clusters: &mut Clusters<'_>, row: &Row, limit: f32, is_alone: bool) -> Content {
    let paragraph = &clusters.paragraphs[row.paragraph];
    let (start, level) = (row.clusters.start, paragraph.level);
    let end = if is_alone { paragraph.clusters.end } else { row.clusters.end };
    let styles = clusters.styles;
    let ellipsis = |style: u32| match styles[style as usize].typeface.candidates('…').next() {
        Some(_) => "…",
        None => "...",
    };
    let (mut pen, mut kept, mut style) = (0.0, start, 0);
    for at in start..end {
        let Cluster { advance, marks, style: own, .. } = clusters.list[at];
        pen += advance;
        if pen > limit {
            break;
        }
        let can_end = at + 1 == end || clusters.list[at + 1].can_start_line();
        if can_end
            && !marks.contains(Marks::SPACE)
            && pen + clusters.width_of(own, ellipsis(own)) <= limit
        {
            (kept, style) = (at + 1, own);
        }
    }
    (start..kept, Some(clusters.add_suffix(ellipsis(style), style, level)))
}

struct Width {
    trimmed: f32,
    with_spaces: f32,
}

/// Adds a line below the others, with its cells from left to right.
fn add_line(
    layout: &mut Layout,
    clusters: &Clusters<'_>,
    row: &Row,
    (own, suffix): Content,
    cell_of: &mut [Option<u32>],
) -> Width {
    let (paragraph, scale) = (&clusters.paragraphs[row.paragraph], layout.scale);
    let ink_end = own.start + wrap::trimmed(&clusters.list[own.clone()]).len();
    let hangs = |at: usize| (ink_end..own.end).contains(&at);
    let level = |at: usize| if hangs(at) { paragraph.level } else { clusters.list[at].level };
    let (first_cell, mut width) = (layout.cells.len(), Width { trimmed: 0.0, with_spaces: 0.0 });
    let mut order: Vec<_> = own.clone().chain(suffix).map(|at| (at, 0)).collect();
    for (at, grapheme) in &mut order {
        let cluster = &clusters.list[*at];
        // A typewriter would pause at a joiner or a mark of direction, so those are not counted.
        let is_counted = cluster.marks.contains(Marks::GRAPHEME)
            && !clusters.string_of(*at).chars().all(is_ignorable);
        if is_counted || layout.graphemes.is_empty() && Some(*at) == suffix {
            layout.graphemes.push(cluster.style);
        }
        *grapheme = (layout.graphemes.len() as u32).saturating_sub(1);
    }
    if order.iter().any(|&(at, _)| level(at).is_rtl()) {
        let levels: Vec<_> = order.iter().map(|&(at, _)| level(at)).collect();
        order = BidiInfo::reorder_visual(&levels).into_iter().map(|at| order[at]).collect();
    }
    // Letter spacing lies on the right of each cluster, so it is the rightmost that goes without.
    let rightmost = order.iter().map(|it| it.0).rfind(|&at| !hangs(at));
    for (at, grapheme) in order {
        let cluster = &clusters.list[at];
        let advance =
            (cluster.advance - if Some(at) == rightmost { cluster.spacing } else { 0.0 }) * scale;
        cell_of[at] = Some(layout.cells.len() as u32);
        layout.cells.push(Cell {
            bytes: cluster.bytes.clone(),
            style: cluster.style,
            line: layout.lines.len() as u32,
            grapheme,
            left: width.with_spaces,
            width: advance,
            is_right_to_left: level(at).is_rtl(),
            hangs: hangs(at),
        });
        width.with_spaces = tidy(width.with_spaces + advance);
        width.trimmed = tidy(width.trimmed + if hangs(at) { 0.0 } else { advance });
    }
    let byte = |at: usize| match at < paragraph.clusters.end {
        true => clusters.list[at].bytes.start as usize,
        false => paragraph.bytes.end,
    };
    let (above, below) = clusters.extent(own.clone());
    let top = layout.lines.last().map_or(0.0, |line| line.bottom);
    layout.lines.push(Line {
        bytes: byte(own.start)..byte(own.end),
        cells: first_cell..layout.cells.len(),
        left: 0.0,
        top,
        baseline: top + above * scale,
        bottom: top + (above + below) * scale,
    });
    width
}

/// Takes away the error of going through ems, so that whole pixels add up to whole pixels.
fn tidy(length: f32) -> f32 {
    let whole = (length + 0.5) as i32 as f32;
    if (length - whole).abs() <= length * 1e-6 { whole } else { length }
}

/// Sets the layout's size, and moves the lines to their places within it.
fn align(layout: &mut Layout, clusters: &Clusters<'_>, rows: &[Row], widths: &[f32]) {
    let (text, fit) = (clusters.text, &clusters.text.fit);
    let widest = widths.iter().copied().fold(0.0, f32::max);
    let height = layout.lines.last().map_or(0.0, |line| line.bottom);
    let side = |stated: Option<f32>, own| stated.map_or(own, |it| it.max(0.0));
    layout.size = Vec2::new(side(fit.width, widest), side(fit.height, height));
    // A bitmap font's lines move by whole texels, so that they stay on one grid.
    let texel = text.font.native_size().map(|native| text.font_size * layout.scale / native);
    let snapped = |shift: f32| texel.map_or(shift, |texel| (shift / texel).round() * texel);
    let down = snapped(
        (layout.size.y - height)
            * match fit.vertical_align {
                VerticalAlign::Top => 0.0,
                VerticalAlign::Center => 0.5,
                VerticalAlign::Bottom => 1.0,
            },
    );
    for ((line, row), width) in layout.lines.iter_mut().zip(rows).zip(widths) {
        let share = match (text.align, clusters.paragraphs[row.paragraph].level.is_rtl()) {
            (Align::Left, _) | (Align::Start, false) | (Align::End, true) => 0.0,
            (Align::Center, _) => 0.5,
            (Align::Right, _) | (Align::Start, true) | (Align::End, false) => 1.0,
        };
        line.left += snapped((layout.size.x - width) * share);
        for y in [&mut line.top, &mut line.baseline, &mut line.bottom] {
            *y += down;
        }
    }
}
