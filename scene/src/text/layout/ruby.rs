//! Setting a reading above its base.

use std::ops::Range;

use glam::Vec2;

use super::clusters::Clusters;
use super::style::RUBY_SCALE;
use super::units::{Glyph, Marks, placed};

/// Adds the ruby of every span that has some. A base with a line break in it has it all above its first part.
pub(super) fn add_all(clusters: &mut Clusters<'_>) {
    let text = clusters.text;
    if text.spans.iter().all(|span| span.ruby.is_empty()) {
        return;
    }
    let (base_glyphs, mut indents) = (clusters.glyphs.len(), vec![0.0; clusters.list.len()]);
    let mut latest = 0;
    for paragraph in 0..clusters.paragraphs.len() {
        let Range { mut start, end } = clusters.paragraphs[paragraph].clusters.clone();
        while start < end {
            let style = clusters.list[start].style;
            let length =
                clusters.list[start..end].iter().take_while(|it| it.style == style).count();
            let reading = &text.spans[style as usize - 1].ruby;
            if !reading.is_empty() && std::mem::replace(&mut latest, style) != style {
                add(clusters, start..start + length, reading, &mut indents);
            }
            start += length;
        }
    }
    for glyph in &mut clusters.glyphs[..base_glyphs] {
        glyph.offset.x += indents[glyph.cluster as usize];
    }
}

/// The shorter of the base and the reading is spread to match the longer, as in Japanese books. Only
/// kana and kanji are spread apart; other scripts are centred. `indents` gets how far each cluster's
/// own glyphs move right.
fn add(clusters: &mut Clusters<'_>, base: Range<usize>, reading: &str, indents: &mut [f32]) {
    let index = clusters.list[base.start].style;
    let style = &clusters.styles[index as usize];
    let (size, rise) = (style.size * RUBY_SCALE, style.ruby_rise());
    let (shaped, ems) = clusters.shape_extra(index, reading);
    let shaped = shaped.to_vec();

    let is_spreadable = |string: &str| string.chars().all(|it| it >= '\u{2e80}');
    let base_width: f32 = clusters.list[base.clone()].iter().map(|it| it.advance).sum();
    let excess = ems * size - base_width;
    let mut order: Vec<_> = base.clone().collect();
    if clusters.list[base.start].level.is_rtl() {
        order.reverse();
    }
    let spreads_base = is_spreadable(&clusters.text.spans[index as usize - 1].string);
    for (place, &at) in order.iter().enumerate() {
        let half = excess.max(0.0) / 2.0;
        let [left, right] = match spreads_base {
            true => [half / order.len() as f32; 2],
            false => [0, order.len() - 1].map(|end| if place == end { half } else { 0.0 }),
        };
        let cluster = &mut clusters.list[at];
        (indents[at], cluster.advance) = (left, cluster.advance + left + right);
        if at > base.start {
            cluster.marks = (cluster.marks - Marks::BREAK) | Marks::JOINED;
        }
        cluster.marks -= Marks::SPACE;
    }

    let spare = (-excess).max(0.0);
    let spaced = shaped.iter().filter(|glyph| glyph.advance > 0.0).count().max(1);
    let gap = if is_spreadable(reading) { spare / spaced as f32 } else { 0.0 };
    let (mut pen, mut place) = ((spare - gap * (spaced + 1) as f32) / 2.0, 0);
    for glyph in &shaped {
        pen += if glyph.advance > 0.0 { gap } else { 0.0 };
        // Each glyph belongs to the cluster under its middle, and `pen` is measured from that one.
        let width_of = |place: usize| clusters.list[order[place]].advance;
        while place + 1 < order.len() && pen + glyph.advance * size / 2.0 > width_of(place) {
            (pen, place) = (pen - width_of(place), place + 1);
        }
        let glyph_here = placed(glyph, order[place], Vec2::new(pen, -rise), size);
        clusters.glyphs.extend(glyph_here.map(|it| Glyph { is_ruby: true, ..it }));
        pen += glyph.advance * size;
    }
}
