//! Cutting clusters into lines, and lines into pages that fit the text's box.

use std::ops::Range;

use super::clusters::Clusters;
use super::units::{Cluster, Marks};

/// The slack lets a text be given exactly its own size as its box.
const SLACK: f32 = 1.000_02;

/// A text shrinks to a multiple of this font size, so that texts share their glyphs.
const SHRINK_STEP: f32 = 0.25;

/// Lengths are from before the text shrinks.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// With the spaces at its end.
    pub clusters: Range<usize>,
    pub paragraph: usize,
    /// Without the spaces at its end, and with any hyphen.
    pub width: f32,
    pub has_hyphen: bool,
    pub height: f32,
}

/// The lines of a whole text.
pub(super) struct Wrapped {
    pub rows: Vec<Row>,
    /// The first row of each page. There is at least one.
    pub pages: Vec<usize>,
    /// What the text is shrunk by.
    pub scale: f32,
    /// The widest that a row may be.
    pub limit: f32,
    fits: bool,
}

impl Wrapped {
    /// Wraps at the largest size that fits, if the text may shrink.
    pub fn fitted(clusters: &Clusters<'_>) -> Self {
        let (fit, size) = (&clusters.text.fit, clusters.text.font_size);
        let Some(least) = fit.min_font_size.filter(|&least| least < size) else {
            return Self::new(clusters, 1.0, fit.breaks_words);
        };
        let fitting = |own: f32| Some(Self::new(clusters, own / size, false)).filter(|it| it.fits);
        fitting(size).unwrap_or_else(|| {
            let (mut low, mut high, mut best) = (least.max(SHRINK_STEP).min(size), size, None);
            let smallest = low;
            loop {
                let middle = ((low + high) / 2.0 / SHRINK_STEP).round() * SHRINK_STEP;
                if middle <= low || middle >= high {
                    break;
                }
                match fitting(middle) {
                    Some(wrapped) => (low, best) = (middle, Some(wrapped)),
                    None => high = middle,
                }
            }
            best.unwrap_or_else(|| Self::new(clusters, smallest / size, fit.breaks_words))
        })
    }

    fn new(clusters: &Clusters<'_>, scale: f32, breaks_words: bool) -> Self {
        let fit = &clusters.text.fit;
        let room = |side: Option<f32>| side.map_or(f32::INFINITY, |it| it.max(0.0) / scale * SLACK);
        let (limit, tallest) = (room(fit.width), room(fit.height));
        let mut rows = rows(clusters, limit, breaks_words);
        let most_lines = fit.max_lines.map_or(usize::MAX, |most| most as usize);
        let (mut pages, mut height) = (vec![0], 0.0);
        let last_with_ink = rows.iter().rposition(|row| row.width > 0.0).unwrap_or(0);
        for at in 0..rows.len() {
            let count = at - pages[pages.len() - 1];
            if count > 0 && (count >= most_lines || height + rows[at].height > tallest) {
                // A line break at the very end does not ask for another page.
                if at > last_with_ink {
                    rows.truncate(at);
                    break;
                }
                pages.push(at);
                height = 0.0;
            }
            height += rows[at].height;
        }
        let fits = pages.len() == 1 && height <= tallest && rows.iter().all(|it| it.width <= limit);
        Self { rows, pages, scale, limit, fits }
    }
}

/// Fills each line as far as `limit` allows. Every paragraph has at least one.
pub(super) fn rows(clusters: &Clusters<'_>, limit: f32, breaks_words: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    for (paragraph, all) in clusters.paragraphs.iter().enumerate() {
        let mut start = all.clusters.start;
        loop {
            let rest = &clusters.list[start..all.clusters.end];
            let own = &rest[..line_length(rest, limit, breaks_words)];
            let hyphen = own.last().filter(|_| own.len() < rest.len()).map_or(0.0, |it| it.hyphen);
            let (above, below) = clusters.extent(start..start + own.len());
            rows.push(Row {
                clusters: start..start + own.len(),
                paragraph,
                width: width(own) + hyphen,
                has_hyphen: hyphen > 0.0,
                height: above + below,
            });
            start += own.len();
            if start == all.clusters.end {
                break;
            }
        }
    }
    rows
}

/// `line` without the spaces at its end.
pub(super) fn trimmed(line: &[Cluster]) -> &[Cluster] {
    &line[..line.iter().rposition(|it| !it.marks.contains(Marks::SPACE)).map_or(0, |last| last + 1)]
}

/// The width of a line, without the spaces and the letter spacing at its end.
pub(super) fn width(line: &[Cluster]) -> f32 {
    let line = trimmed(line);
    line.iter().map(|it| it.advance).sum::<f32>() - line.last().map_or(0.0, |it| it.spacing)
}

/// How many of `rest` the next line takes.
fn line_length(rest: &[Cluster], limit: f32, breaks_words: bool) -> usize {
    let (mut pen, mut width) = (0.0, 0.0);
    let (mut last_break, mut last_grapheme) = (None, None);
    for (at, cluster) in rest.iter().enumerate() {
        if at > 0 && cluster.marks.contains(Marks::BREAK) {
            if last_break.is_none() || width + rest[at - 1].hyphen <= limit {
                last_break = Some(at);
            }
            if width > limit {
                return at;
            }
        }
        if at > 0 && cluster.can_start_line() {
            last_grapheme = Some(at);
        }
        pen += cluster.advance;
        if !cluster.marks.contains(Marks::SPACE) {
            width = pen - cluster.spacing;
            let end = last_break.or(last_grapheme.filter(|_| breaks_words));
            if let Some(end) = end.filter(|_| width > limit) {
                return end;
            }
        }
    }
    rest.len()
}
