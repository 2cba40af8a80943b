//! Finding the things whose boxes may touch an area, at a cost that follows that area's contents.

use std::hash::Hash;

use glam::IVec2;
use hitofude_scene::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

/// In world pixels.
const CELL: f32 = 512.0;

/// A box over more cells than this is in every answer.
const MAX_CELLS: u64 = 64;

#[derive(Debug)]
pub(super) struct Grid<K> {
    cells: FxHashMap<IVec2, FxHashSet<K>>,
    oversized: FxHashSet<K>,
}

/// The first and the last cell of a box.
#[derive(Clone, Copy, PartialEq)]
struct Span(IVec2, IVec2);

impl Span {
    fn of(area: Rect) -> Self {
        Self((area.min / CELL).floor().as_ivec2(), (area.max / CELL).floor().as_ivec2())
    }

    fn len(self) -> u64 {
        let [width, height] = [0, 1].map(|axis| u64::from(self.1[axis].abs_diff(self.0[axis])) + 1);
        width.saturating_mul(height)
    }

    fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.0.y..=self.1.y)
            .flat_map(move |y| (self.0.x..=self.1.x).map(move |x| IVec2::new(x, y)))
    }
}

impl<K> Default for Grid<K> {
    fn default() -> Self {
        Self { cells: FxHashMap::default(), oversized: FxHashSet::default() }
    }
}

impl<K: Copy + Ord + Hash> Grid<K> {
    /// Notes that the box of `key` has changed. `None` is no box.
    pub fn update(&mut self, key: K, from: Option<Rect>, to: Option<Rect>) {
        let [from, to] = [from, to].map(|area| area.map(Span::of));
        match from {
            _ if from == to => return,
            Some(span) if span.len() > MAX_CELLS => _ = self.oversized.remove(&key),
            _ => from.into_iter().flat_map(Span::cells).for_each(|cell| {
                let keys = self.cells.entry(cell).or_default();
                if keys.remove(&key) && keys.is_empty() {
                    self.cells.remove(&cell);
                }
            }),
        }
        match to {
            Some(span) if span.len() > MAX_CELLS => _ = self.oversized.insert(key),
            _ => to.into_iter().flat_map(Span::cells).for_each(|cell| {
                self.cells.entry(cell).or_default().insert(key);
            }),
        }
    }

    /// Fills `found`, in order. Some of them may only be near the area.
    pub fn find(&self, area: Rect, found: &mut Vec<K>) {
        let span = Span::of(area);
        found.clear();
        found.extend(&self.oversized);
        if span.len() > self.cells.len() as u64 {
            let inside = self
                .cells
                .iter()
                .filter(|(cell, _)| cell.clamp(span.0, span.1.max(span.0)) == **cell);
            found.extend(inside.flat_map(|(_, keys)| keys));
        } else {
            found.extend(span.cells().filter_map(|cell| self.cells.get(&cell)).flatten());
        }
        found.sort_unstable();
        found.dedup();
    }
}
