//! The cells of a layer, in square chunks that exist only where there are tiles.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::tile::Tile;
use crate::Color;

const SHIFT: i32 = 5;
const SIDE: i32 = 1 << SHIFT;
pub(crate) const CHUNK_CELLS: usize = (SIDE * SIDE) as usize;

/// A rectangle of cells or of blocks, with both ends included. It is empty if `max` is less than `min` on either axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRange {
    /// The first.
    pub min: IVec2,
    /// The last.
    pub max: IVec2,
}

impl CellRange {
    /// Far more than a layer can hold, and small enough to be added to.
    pub const ALL: Self = Self { min: IVec2::splat(-(1 << 29)), max: IVec2::splat(1 << 29) };

    pub(crate) fn new(columns: impl RangeBounds<i32>, rows: impl RangeBounds<i32>) -> Self {
        fn ends(range: impl RangeBounds<i32>) -> [i32; 2] {
            let end = |bound: Bound<&i32>, inwards: i32| match bound {
                Bound::Included(&end) => end,
                Bound::Excluded(&end) => end.saturating_add(inwards),
                Bound::Unbounded => -inwards * i32::MAX,
            };
            [end(range.start_bound(), 1), end(range.end_bound(), -1)]
                .map(|end| end.clamp(-(1 << 29), 1 << 29))
        }
        let ([left, right], [top, bottom]) = (ends(columns), ends(rows));
        Self { min: IVec2::new(left, top), max: IVec2::new(right, bottom) }
    }

    /// Only `cell`.
    #[inline]
    pub fn of(cell: IVec2) -> Self {
        Self { min: cell, max: cell }
    }

    /// The least that holds four cells.
    pub fn around([a, b, c, d]: [IVec2; 4]) -> Self {
        Self { min: a.min(b).min(c.min(d)), max: a.max(b).max(c.max(d)) }
    }

    /// With `by` more on every side.
    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// What both hold.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The least that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it holds `cell`.
    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        (self.min.cmple(cell) & cell.cmple(self.max)).all()
    }

    /// Whether it holds all of `other`.
    #[inline]
    pub fn holds(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// The number of its cells.
    pub fn count(self) -> u64 {
        let length = |min: i32, max: i32| (i64::from(max) - i64::from(min) + 1).max(0) as u64;
        length(self.min.x, self.max.x).saturating_mul(length(self.min.y, self.max.y))
    }

    /// Its cells, row by row.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = IVec2> + Clone {
        let last_row = if self.max.x < self.min.x { i32::MIN } else { self.max.y };
        (self.min.y..=last_row)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The squares of 2^`shift` a side that it touches.
    pub fn coarser(self, shift: impl Into<IVec2>) -> Self {
        let shift = shift.into();
        Self { min: self.min >> shift, max: self.max >> shift }
    }

    /// The cells of the square at `key`, among squares of 2^`shift` a side.
    pub fn of_square(key: IVec2, shift: impl Into<IVec2>) -> Self {
        let shift = shift.into();
        Self { min: key << shift, max: ((key + 1) << shift) - 1 }
    }
}

/// # Invariants
/// A chunk has some tile. An empty cell has a white tint and nothing beneath it.
#[derive(Clone, Debug)]
pub(super) struct Chunk {
    /// The top tile of each cell, row by row. See [`Tile::word`].
    pub words: [u32; CHUNK_CELLS],
    tints: Option<Box<[Color; CHUNK_CELLS]>>,
    /// The tiles that others cover, by their cells' indices and then from the bottom up.
    beneath: Vec<(u16, Tile)>,
    /// With those beneath.
    count: usize,
}

#[inline]
pub(super) fn index_of(cell: IVec2) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}

impl Chunk {
    fn filled(tile: Option<Tile>) -> Self {
        Self {
            words: [tile.map_or(0, Tile::word); CHUNK_CELLS],
            tints: tile
                .map(Tile::tint)
                .filter(|&it| it != Color::WHITE)
                .map(|it| Box::new([it; CHUNK_CELLS])),
            beneath: Vec::new(),
            count: tile.map_or(0, |_| CHUNK_CELLS),
        }
    }

    /// Whether its words say all.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.tints.is_none() && self.beneath.is_empty()
    }

    #[inline]
    fn top(&self, index: usize) -> Option<Tile> {
        let tint = || self.tints.as_ref().map_or(Color::WHITE, |all| all[index]);
        Some(self.words[index]).filter(|&word| word != 0).map(|word| Tile::from_word(word, tint()))
    }

    #[inline]
    fn beneath(&self, index: usize) -> std::ops::Range<usize> {
        let before = |index: usize| self.beneath.partition_point(|it| usize::from(it.0) < index);
        if self.beneath.is_empty() { 0..0 } else { before(index)..before(index + 1) }
    }

    /// From the bottom up.
    #[inline]
    pub fn stack(&self, index: usize) -> impl Iterator<Item = Tile> {
        self.beneath[self.beneath(index)].iter().map(|it| it.1).chain(self.top(index))
    }

    #[inline]
    fn set_top(&mut self, index: usize, tile: Option<Tile>) {
        self.count = self.count + usize::from(tile.is_some()) - usize::from(self.words[index] != 0);
        self.words[index] = tile.map_or(0, Tile::word);
        let tint = tile.map_or(Color::WHITE, Tile::tint);
        if tint != Color::WHITE || self.tints.is_some() {
            self.tints.get_or_insert_with(|| Box::new([Color::WHITE; CHUNK_CELLS]))[index] = tint;
        }
    }

    #[inline]
    fn set(&mut self, index: usize, tile: Option<Tile>) {
        if !self.beneath.is_empty() {
            self.count -= self.beneath.drain(self.beneath(index)).len();
        }
        self.set_top(index, tile);
    }

    fn push(&mut self, index: usize, tile: Tile) {
        if let Some(covered) = self.top(index) {
            self.beneath.insert(self.beneath(index).end, (index as u16, covered));
            self.count += 1;
        }
        self.set_top(index, Some(tile));
    }
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.beneath == other.beneath && (0..CHUNK_CELLS).all(|at| self.top(at) == other.top(at))
    }
}

/// It lets an `Arc` compare addresses first.
impl Eq for Chunk {}

/// A clone shares each chunk until one of the two edits it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Chunks {
    by_key: FxHashMap<IVec2, Arc<Chunk>>,
    tile_count: usize,
}

impl Chunks {
    pub fn bytes(&self) -> u64 {
        (self.by_key.len() * size_of::<Chunk>()) as u64
    }

    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    #[inline]
    pub fn tile_count(&self) -> usize {
        self.tile_count
    }

    /// The chunks that filling `cells` would add, or any number above `most` if that is more.
    pub fn missing(&self, cells: CellRange, most: usize) -> usize {
        let keys = cells.coarser([SHIFT; 2]).iter();
        keys.filter(|key| !self.by_key.contains_key(key)).take(most + 1).count()
    }

    #[inline]
    pub fn top(&self, cell: IVec2) -> Option<Tile> {
        self.by_key.get(&(cell >> SHIFT))?.top(index_of(cell))
    }

    /// From the bottom up.
    #[inline]
    pub fn stack(&self, cell: IVec2) -> impl Iterator<Item = Tile> {
        self.by_key.get(&(cell >> SHIFT)).into_iter().flat_map(move |it| it.stack(index_of(cell)))
    }

    /// Each chunk that `cells` touch with their part of it, row by row. The cost follows the fewer of the range's chunks and the layer's.
    pub fn touching(&self, cells: CellRange) -> impl Iterator<Item = (CellRange, &Chunk)> {
        let keys = cells.coarser([SHIFT; 2]);
        let is_small = keys.count() <= 16 + self.len() as u64;
        let mut found = Vec::new();
        if !is_small {
            found.extend(self.by_key.keys().copied().filter(|&key| keys.contains(key)));
            found.sort_unstable_by_key(|key| (key.y, key.x));
        }
        is_small.then(|| keys.iter()).into_iter().flatten().chain(found).filter_map(move |key| {
            Some((
                CellRange::of_square(key, [SHIFT; 2]).intersection(cells),
                &**self.by_key.get(&key)?,
            ))
        })
    }

    /// Each cell of `cells` that is not empty, with its top tile.
    pub fn tops(&self, cells: CellRange) -> impl Iterator<Item = (IVec2, Tile)> {
        self.touching(cells).flat_map(|(part, chunk)| {
            part.iter().filter_map(|cell| Some((cell, chunk.top(index_of(cell))?)))
        })
    }

    #[inline]
    pub fn set(&mut self, cell: IVec2, tile: Option<Tile>) {
        self.edit(cell >> SHIFT, |chunk| chunk.set(index_of(cell), tile));
    }

    pub fn push(&mut self, cell: IVec2, tile: Tile) {
        self.edit(cell >> SHIFT, |chunk| chunk.push(index_of(cell), tile));
    }

    /// Whole chunks that are filled alike share their memory.
    pub fn fill(&mut self, cells: CellRange, tile: Option<Tile>) {
        let keys = match tile {
            Some(_) => Vec::from_iter(cells.coarser([SHIFT; 2]).iter()),
            None => Vec::from_iter(self.touching(cells).map(|(part, _)| part.min >> SHIFT)),
        };
        let mut whole = None;
        for key in keys {
            let part = CellRange::of_square(key, [SHIFT; 2]).intersection(cells);
            if part.count() < CHUNK_CELLS as u64 {
                self.edit(key, |chunk| {
                    part.iter().for_each(|cell| chunk.set(index_of(cell), tile))
                });
                continue;
            }
            self.tile_count -= self.by_key.remove(&key).map_or(0, |it| it.count);
            if tile.is_some() {
                self.by_key.insert(
                    key,
                    Arc::clone(whole.get_or_insert_with(|| Arc::new(Chunk::filled(tile)))),
                );
                self.tile_count += CHUNK_CELLS;
            }
        }
    }

    /// Sets the cells from `start` on to untinted `words`, but leaves those alone whose word is 0.
    pub fn write_row(&mut self, mut start: IVec2, mut words: &[u32]) {
        while !words.is_empty() {
            let (run, rest) =
                words.split_at(words.len().min((SIDE - (start.x & (SIDE - 1))) as usize));
            if run.iter().any(|&word| word != 0) {
                self.edit(start >> SHIFT, |chunk| {
                    for (index, &word) in (index_of(start)..).zip(run).filter(|it| *it.1 != 0) {
                        chunk.set(index, Some(Tile::from_word(word, Color::WHITE)));
                    }
                });
            }
            (start.x, words) = (start.x + run.len() as i32, rest);
        }
    }

    #[inline]
    fn edit(&mut self, key: IVec2, edit: impl FnOnce(&mut Chunk)) {
        let chunk =
            Arc::make_mut(self.by_key.entry(key).or_insert_with(|| Arc::new(Chunk::filled(None))));
        self.tile_count -= chunk.count;
        edit(chunk);
        self.tile_count += chunk.count;
        if chunk.count == 0 {
            self.by_key.remove(&key);
        }
    }
}
