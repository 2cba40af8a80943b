//! A text as a row of clusters with their glyphs, in reading order and not yet cut into lines.

use std::ops::Range;

use glam::Vec2;
use rustc_hash::FxHashSet;
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::style::Style;
use super::units::{Cluster, Glyph, Marks, placed};
use crate::text::settings::Settings;
use crate::text::shaping::{ShapedGlyph, Shaper, Word};
use crate::text::unicode::{self, SOFT_HYPHEN, ZERO_WIDTH_SPACE, is_blank, is_ignorable};

/// Tab stops are this many spaces apart.
pub(in crate::text) const TAB_SPACES: f32 = 8.0;

/// The most missing characters that a layout remembers.
const MOST_MISSING: usize = 32;

pub(super) struct Paragraph {
    pub bytes: Range<usize>,
    pub clusters: Range<usize>,
    pub level: Level,
}

pub(super) struct Clusters<'a> {
    pub text: &'a Settings,
    pub styles: &'a [Style],
    pub list: Vec<Cluster>,
    pub glyphs: Vec<Glyph>,
    pub paragraphs: Vec<Paragraph>,
    /// The first characters that no face has, each once.
    pub missing: Vec<char>,
    shaper: &'a mut Shaper,
    shaped: Vec<ShapedGlyph>,
}

impl<'a> Clusters<'a> {
    pub fn new(text: &'a Settings, styles: &'a [Style], shaper: &'a mut Shaper) -> Self {
        Self {
            text,
            styles,
            list: Vec::with_capacity(text.string.len()),
            glyphs: Vec::with_capacity(text.string.len()),
            paragraphs: Vec::new(),
            missing: Vec::new(),
            shaper,
            shaped: Vec::new(),
        }
    }

    /// Adds the clusters of the part of the string that lies between two line breaks.
    pub fn add_paragraph(&mut self, bytes: Range<usize>) {
        let first = self.list.len();
        let level = self.cut(bytes.clone());
        let mut start = first;
        while start < self.list.len() {
            let splits = |at: &usize| !self.shapes_with_previous(*at);
            let end = (start + 1..self.list.len()).find(splits).unwrap_or(self.list.len());
            self.shape_run(start..end, &bytes);
            start = end;
        }
        self.space_out(first);
        self.paragraphs.push(Paragraph { bytes, clusters: first..self.list.len(), level });
    }

    /// How far a line of these clusters reaches above and below its baseline. The text's own style holds
    /// every line open, even one that has only smaller spans.
    pub fn extent(&self, line: Range<usize>) -> (f32, f32) {
        let styles = self.list[line].iter().map(|it| &self.styles[it.style as usize]);
        let own = (self.styles[0].above, self.styles[0].below);
        styles.fold(own, |(above, below), it| (it.above.max(above), it.below.max(below)))
    }

    /// Shapes a string that is not part of the text's own, and returns its glyphs and its width in ems.
    pub fn shape_extra(&mut self, style: u32, string: &str) -> (&[ShapedGlyph], f32) {
        if string.contains(unicode::may_change_direction) {
            let (bidi, mut all) = (ParagraphBidiInfo::new(string, None), Vec::new());
            let (levels, runs) = bidi.visual_runs(0..string.len());
            for run in runs {
                let is_right_to_left = levels[run.start].is_rtl();
                self.shape(style, Word { text: &string[run], is_right_to_left, ..Word::default() });
                all.append(&mut self.shaped);
            }
            self.shaped = all;
        } else {
            self.shape(style, Word { text: string, ..Word::default() });
        }
        (&self.shaped, self.shaped.iter().map(|glyph| glyph.advance).sum())
    }

    /// Adds a cluster that shows `string` and stands for none of the text, and returns its index.
    pub fn add_suffix(&mut self, string: &str, style: u32, level: Level) -> usize {
        let (at, size) = (self.list.len(), self.styles[style as usize].size);
        let advance = self.shape_extra(style, string).1 * size;
        let (bytes, marks) = (0..0, Marks::empty());
        self.list.push(Cluster { bytes, style, level, marks, advance, spacing: 0.0, hyphen: 0.0 });
        let mut pen = 0.0;
        for glyph in &self.shaped {
            self.glyphs.extend(placed(glyph, at, Vec2::new(pen, 0.0), size));
            pen += glyph.advance * size;
        }
        at
    }

    /// Adds a paragraph's clusters with no width yet, and returns its direction.
    fn cut(&mut self, bytes: Range<usize>) -> Level {
        let (string, offset) = (&self.text.string[bytes.clone()], bytes.start);
        let mut marks = vec![Marks::empty(); string.len() + 1];
        unicode::graphemes(string).for_each(|it| marks[it.start] |= Marks::GRAPHEME);
        if self.text.fit.width.is_some() {
            unicode::line_breaks(string).for_each(|at| marks[at] |= Marks::BREAK);
        }
        let mut style = self.styles.partition_point(|style| style.end <= offset);
        for (span, own) in
            self.text.spans.iter().zip(&self.styles[1..]).skip(style.saturating_sub(1))
        {
            let start = own.end - span.string.len();
            if start >= bytes.end {
                break;
            }
            if span.image.is_some() || !span.ruby.is_empty() {
                for edge in [start, own.end] {
                    marks[edge.clamp(offset, bytes.end) - offset] |= Marks::EDGE;
                }
            }
        }
        let has_both_directions = string.chars().any(unicode::may_change_direction);
        let bidi = has_both_directions.then(|| ParagraphBidiInfo::new(string, None));
        for (at, character) in string.char_indices() {
            let end = (offset + at + character.len_utf8()) as u32;
            if let Some(last) = self.list.last_mut().filter(|_| marks[at].is_empty()) {
                last.bytes.end = end;
                last.marks.set(
                    Marks::SPACE,
                    last.marks.contains(Marks::SPACE) && is_ignorable(character),
                );
                continue;
            }
            while self.styles[style].end <= offset + at {
                style += 1;
            }
            let space = if character.is_whitespace() { Marks::SPACE } else { Marks::empty() };
            self.list.push(Cluster {
                bytes: (offset + at) as u32..end,
                style: style as u32,
                level: bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.levels[at]),
                marks: marks[at] | space,
                advance: 0.0,
                spacing: 0.0,
                hyphen: 0.0,
            });
        }
        bidi.map_or(Level::ltr(), |bidi| bidi.paragraph_level)
    }

    /// Measures a string that may never be shown, so that none of it counts as missing.
    pub fn width_of(&mut self, style: u32, string: &str) -> f32 {
        let missing = self.missing.len();
        let ems = self.shape_extra(style, string).1;
        self.missing.truncate(missing);
        ems * self.styles[style as usize].size
    }

    pub fn string_of(&self, cluster: usize) -> &'a str {
        let bytes = &self.list[cluster].bytes;
        &self.text.string[bytes.start as usize..bytes.end as usize]
    }

    /// A ligature must not form across a place that the writer marked for a break, or inside a
    /// grapheme that may break.
    fn shapes_with_previous(&self, at: usize) -> bool {
        let (before, own) = (&self.list[at - 1], &self.list[at]);
        let [first, second] = [before, own].map(|it| &self.styles[it.style as usize]);
        before.level == own.level
            && own.marks.contains(Marks::GRAPHEME)
            && !own.marks.contains(Marks::EDGE)
            && (before.style == own.style || first.shapes_like(second))
            && !self.string_of(at - 1).starts_with([SOFT_HYPHEN, ZERO_WIDTH_SPACE])
    }

    fn shape(&mut self, style: u32, word: Word<'_>) {
        self.shaped.clear();
        self.shaper.shape(&self.styles[style as usize].typeface, word, &mut self.shaped);
        for glyph in self.shaped.iter().filter(|glyph| glyph.is_missing) {
            let character = word.text[glyph.cluster as usize..].chars().next();
            let is_new =
                |it: &char| self.missing.len() < MOST_MISSING && !self.missing.contains(it);
            self.missing.extend(character.filter(is_new));
        }
    }

    /// Gives widths and glyphs to clusters that have one direction, typeface and size.
    fn shape_run(&mut self, run: Range<usize>, paragraph: &Range<usize>) {
        let Cluster { style, level, .. } = self.list[run.start];
        if let Some(size) = self.styles[style as usize].image {
            self.list[run.start].advance = size.x;
            let (id, cluster, offset) = (Glyph::IMAGE, run.start as u32, Vec2::ZERO);
            return self.glyphs.push(Glyph { id, face: 0, is_ruby: false, cluster, offset });
        }
        let (start, end) = (self.list[run.start].bytes.start, self.list[run.end - 1].bytes.end);
        let (string, bytes) = (&self.text.string, start as usize..end as usize);
        let text = &string[bytes.clone()];
        // Context keeps a word out of the cache, so it is given only where letters can join.
        let context = match !text.is_ascii() && text.chars().any(unicode::is_cursive) {
            true => [&string[paragraph.start..bytes.start], &string[bytes.end..paragraph.end]],
            false => ["", ""],
        };
        let (word, may_part) = (
            Word { text, context, is_right_to_left: level.is_rtl(), ..Word::default() },
            context == ["", ""],
        );
        self.shape(
            style,
            Word { keeps_letters_apart: may_part && self.text.letter_spacing != 0.0, ..word },
        );
        if may_part && self.ligature_hides_a_style(run.clone()) {
            self.shape(style, Word { keeps_letters_apart: true, ..word });
        }
        let size = self.styles[style as usize].size;
        self.share_advances(run.clone(), size);
        self.attach_glyphs(run, size);
    }

    /// Whether some span starts within `run` where none of the shaped glyphs does.
    fn ligature_hides_a_style(&self, run: Range<usize>) -> bool {
        let (start, clusters) = (self.list[run.start].bytes.start, &self.list[run]);
        let changes = clusters.windows(2).filter(|pair| pair[0].style != pair[1].style);
        let mut edges: FxHashSet<_> = changes.map(|pair| pair[1].bytes.start - start).collect();
        if !edges.is_empty() {
            self.shaped.iter().for_each(|glyph| _ = edges.remove(&glyph.cluster));
        }
        !edges.is_empty()
    }

    /// Turns each shaped glyph's byte into its cluster, and adds up the clusters' widths. The clusters
    /// of a ligature get equal shares, so that a caret can stand between them.
    fn share_advances(&mut self, run: Range<usize>, size: f32) {
        let (start, mut at) = (self.list[run.start].bytes.start, run.start);
        self.list[run.clone()].iter_mut().for_each(|it| it.marks |= Marks::JOINED);
        for glyph in &mut self.shaped {
            let byte = start + glyph.cluster;
            while at + 1 < run.end && self.list[at].bytes.end <= byte {
                at += 1;
            }
            while self.list[at].bytes.start > byte {
                at -= 1;
            }
            glyph.cluster = at as u32;
            self.list[at].advance += glyph.advance * size;
            self.list[at].marks -= Marks::JOINED;
        }
        let mut head = run.start;
        for at in run.start..=run.end {
            let is_joined = at > run.start
                && at < run.end
                && self.list[at].marks.contains(Marks::JOINED)
                && !self.string_of(at).starts_with(|it| is_blank(it) || is_ignorable(it));
            if is_joined {
                self.list[at].marks -= Marks::BREAK;
                continue;
            }
            if at > head + 1 {
                let share = self.list[head].advance / (at - head) as f32;
                self.list[head..at].iter_mut().for_each(|it| it.advance = share);
            }
            if at < run.end {
                self.list[at].marks -= Marks::JOINED;
            }
            head = at;
        }
    }

    fn attach_glyphs(&mut self, run: Range<usize>, size: f32) {
        // Both go from left to right: the glyphs by `pen`, and the clusters by `left`.
        let is_right_to_left = self.list[run.start].level.is_rtl();
        let mut at = if is_right_to_left { run.end - 1 } else { run.start };
        let (mut pen, mut left) = (0.0, 0.0);
        for glyph in &self.shaped {
            let own = glyph.cluster as usize;
            while if is_right_to_left { at > own } else { at < own } {
                left += f64::from(self.list[at].advance);
                at = if is_right_to_left { at - 1 } else { at + 1 };
            }
            self.glyphs.extend(placed(glyph, at, Vec2::new((pen - left) as f32, 0.0), size));
            pen += f64::from(glyph.advance * size);
        }
    }

    /// Adds the letter spacing and the tab stops, and measures the hyphens, from the cluster `first` on.
    fn space_out(&mut self, first: usize) {
        let (spacing, mut pen) = (self.text.letter_spacing, 0.0);
        for at in first..self.list.len() {
            let (string, style) = (self.string_of(at), self.list[at].style);
            if string.starts_with(SOFT_HYPHEN) {
                self.list[at].hyphen = self.width_of(style, "-");
            } else if string == "\t" && self.list[at].advance == 0.0 {
                let stop = self.width_of(style, " ") * TAB_SPACES;
                self.list[at].advance = if stop > 0.0 { stop - pen % stop } else { 0.0 };
            } else if spacing != 0.0 && self.list[at].advance != 0.0 {
                let is_joined =
                    self.list.get(at + 1).is_some_and(|it| it.marks.contains(Marks::JOINED));
                if !is_joined && !string.starts_with(unicode::touches_neighbours) {
                    self.list[at].spacing = spacing;
                    self.list[at].advance += spacing;
                }
            }
            pen += self.list[at].advance;
        }
    }
}
