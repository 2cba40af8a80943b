//! A finished layout: one page of lines, and where everything on it lies.

use std::ops::Range;

use glam::Vec2;

use super::style::Style;
use super::units::Glyph;
use crate::Rect;

/// A cluster in its place.
#[derive(Clone, Debug)]
pub(in crate::text) struct Cell {
    /// In the text's string. It is empty for a hyphen or an ellipsis that was added.
    pub bytes: Range<u32>,
    pub style: u32,
    pub line: u32,
    /// Its place among the page's graphemes, in reading order.
    pub grapheme: u32,
    /// From the left of its line.
    pub left: f32,
    pub width: f32,
    pub is_right_to_left: bool,
    /// Whether it is a space at the end of its line.
    pub hangs: bool,
}

#[derive(Clone, Debug)]
pub(in crate::text) struct Line {
    /// With the spaces at its end, and without its line break.
    pub bytes: Range<usize>,
    /// From left to right.
    pub cells: Range<usize>,
    pub left: f32,
    pub top: f32,
    pub baseline: f32,
    pub bottom: f32,
}

/// Lengths are in the node's space, and places are measured from the text's top left.
#[derive(Default)]
pub(in crate::text) struct Layout {
    pub size: Vec2,
    /// What the lengths of the styles are multiplied by, for the text to fit.
    pub scale: f32,
    pub styles: Vec<Style>,
    pub lines: Vec<Line>,
    pub cells: Vec<Cell>,
    pub glyphs: Vec<Glyph>,
    /// The style of each grapheme, in reading order.
    pub graphemes: Vec<u32>,
    pub page_count: usize,
    pub missing: Vec<char>,
}

impl Layout {
    /// The caret before the byte `index`, as a box of no width.
    pub fn caret(&self, index: usize) -> Rect {
        let at = self.lines.partition_point(|line| line.bytes.start <= index).saturating_sub(1);
        let Some(line) = self.lines.get(at) else { return Rect::new(0.0, 0.0, 0.0, 0.0) };
        let index = index.clamp(line.bytes.start, line.bytes.end) as u32;
        let own = || self.cells[line.cells.clone()].iter().filter(|cell| !cell.bytes.is_empty());
        let edge = |cell: &Cell, is_end: bool| {
            cell.left + if is_end == cell.is_right_to_left { 0.0 } else { cell.width }
        };
        let before = own().find(|cell| cell.bytes.contains(&index)).map(|it| edge(it, false));
        let x = before.or_else(|| own().max_by_key(|it| it.bytes.end).map(|it| edge(it, true)));
        Rect::new(line.left + x.unwrap_or(0.0), line.top, 0.0, line.bottom - line.top)
    }

    /// The byte whose caret is nearest to `point`.
    pub fn index_at(&self, point: Vec2) -> usize {
        let at = self.lines.partition_point(|line| line.bottom <= point.y);
        let Some(line) = self.lines.get(at).or(self.lines.last()) else { return 0 };
        let x = point.x - line.left;
        let own = || self.cells[line.cells.clone()].iter().filter(|cell| !cell.bytes.is_empty());
        let Some(cell) = own().find(|cell| x < cell.left + cell.width).or(own().next_back()) else {
            return line.bytes.start;
        };
        let is_after = (x > cell.left + cell.width / 2.0) != cell.is_right_to_left;
        // The end of a wrapped line is the start of the next, so the caret stays before its last cell.
        let wraps =
            self.lines.get(at + 1).is_some_and(|it| it.bytes.start == cell.bytes.end as usize);
        (if is_after && !wraps { cell.bytes.end } else { cell.bytes.start }) as usize
    }

    /// The cell that `point` lies on.
    pub fn cell_at(&self, point: Vec2) -> Option<&Cell> {
        let line = self.lines.iter().find(|line| (line.top..line.bottom).contains(&point.y))?;
        let holds = |it: &&Cell| (it.left..it.left + it.width).contains(&(point.x - line.left));
        self.cells[line.cells.clone()].iter().find(holds).filter(|cell| !cell.hangs)
    }
}
