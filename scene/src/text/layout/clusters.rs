//! A text as a row of clusters with their glyphs, in reading order and not yet cut into lines.

use std::ops::Range;

use glam::Vec2;
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::style::Style;
use crate::text::settings::Settings;
use crate::text::shaping::{ShapedGlyph, Shaper, Word};
use crate::text::unicode::{self, SOFT_HYPHEN, ZERO_WIDTH_SPACE, is_blank, is_ignorable};

/// Tab stops are this many spaces apart.
pub(in crate::text) const TAB_SPACES: f32 = 8.0;

/// The most missing characters that a layout remembers.
const MOST_MISSING: usize = 32;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Marks: u8 {
        /// It starts a grapheme.
        const GRAPHEME = 1;
        /// A line may start with it.
        const BREAK = 1 << 1;
        /// No line may start with it, even in a word that is too long: it is in a ligature or under ruby.
        const JOINED = 1 << 2;
        /// It may hang beyond the end of a line.
        const SPACE = 1 << 3;
        /// It starts or ends an image or the base of some ruby.
        const EDGE = 1 << 4;
    }
}

/// A grapheme, or in the rare case that Unicode allows a break inside one, a part of it.
#[derive(Clone, Debug)]
pub(super) struct Cluster {
    /// In the text's string. It is empty for a hyphen or an ellipsis that was added.
    pub bytes: Range<u32>,
    pub style: u32,
    pub level: Level,
    pub marks: Marks,
    /// It includes `spacing`.
    pub advance: f32,
    /// The letter spacing after it, which the last of a line goes without.
    pub spacing: f32,
    /// The width of the hyphen that shows if a line ends with it.
    pub hyphen: f32,
}

/// A glyph or an image.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Glyph {
    /// [`Self::IMAGE`], or an id in its face.
    pub id: u32,
    pub face: u16,
    pub is_ruby: bool,
    /// The cluster that it moves and is revealed with. In a finished layout, that is a cell.
    pub cluster: u32,
    /// From the left end of that cluster's baseline.
    pub offset: Vec2,
}

impl Glyph {
    pub const IMAGE: u32 = u32::MAX;
}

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

    /// Shapes a string that is not part of the text's own, and returns its glyphs and its width in ems.
    pub fn shape_extra(&mut self, style: u32, string: &str) -> (&[ShapedGlyph], f32) {
        let is_right_to_left = string.chars().any(unicode::may_change_direction)
            && unicode_bidi::get_base_direction(string) == unicode_bidi::Direction::Rtl;
        self.shape(style, Word { text: string, is_right_to_left, ..Word::default() });
        (&self.shaped, self.shaped.iter().map(|glyph| glyph.advance).sum())
    }

    /// Adds a cluster that shows `string` in the style of the cluster `after`, and returns its index.
    pub fn add_suffix(&mut self, after: &Cluster, string: &str, level: Level) -> usize {
        let (at, size) = (self.list.len(), self.styles[after.style as usize].size);
        let advance = self.shape_extra(after.style, string).1 * size;
        let (bytes, marks) = (after.bytes.end..after.bytes.end, Marks::empty());
        let style = after.style;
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
    fn width_of(&mut self, style: u32, string: &str) -> f32 {
        let missing = self.missing.len();
        let ems = self.shape_extra(style, string).1;
        self.missing.truncate(missing);
        ems * self.styles[style as usize].size
    }

    fn string_of(&self, cluster: usize) -> &'a str {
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
        let keeps_letters_apart = self.text.letter_spacing != 0.0 && context == ["", ""];
        self.shape(
            style,
            Word { text, context, is_right_to_left: level.is_rtl(), keeps_letters_apart },
        );
        let size = self.styles[style as usize].size;
        self.share_advances(run.clone(), size);
        self.attach_glyphs(run, size);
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
                if !is_joined && !string.starts_with(unicode::is_cursive) {
                    self.list[at].spacing = spacing;
                    self.list[at].advance += spacing;
                }
            }
            pen += self.list[at].advance;
        }
    }
}

/// `glyph` at `size` with its pen at `pen` in `cluster`, or `None` if it has no ink.
#[inline]
pub(super) fn placed(glyph: &ShapedGlyph, cluster: usize, pen: Vec2, size: f32) -> Option<Glyph> {
    (glyph.id != ShapedGlyph::BLANK && size > 0.0).then(|| Glyph {
        id: glyph.id,
        face: glyph.face,
        is_ruby: false,
        cluster: cluster as u32,
        offset: pen + glyph.offset * size,
    })
}
