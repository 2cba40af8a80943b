//! A table that the GPU has a copy of, and that tracks which rows must be sent again.

use std::ops::{Deref, Range};

use hitofude_scene::bytes_of;

/// Rows, and a bit for each row that differs from the GPU's copy.
#[derive(Debug)]
pub(crate) struct DirtyTable<T> {
    rows: Vec<T>,
    dirty: Vec<u64>,
    any_dirty: bool,
}

impl<T> Default for DirtyTable<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), dirty: Vec::new(), any_dirty: false }
    }
}

impl<T> DirtyTable<T> {
    pub fn bytes(&self) -> u64 {
        bytes_of!(self.rows, self.dirty)
    }

    /// A table whose row 0 stands for "none". The GPU never reads that row, so it is not sent.
    pub fn with_unused_row(row: T) -> Self {
        Self { rows: vec![row], dirty: vec![0], any_dirty: false }
    }

    pub fn push(&mut self, value: T) {
        self.rows.push(value);
        self.dirty.resize(self.rows.len().div_ceil(64), 0);
        self.edit(self.rows.len() - 1);
    }

    /// Adds rows that mean nothing yet, and so are not sent.
    pub fn grow(&mut self, count: usize, value: T)
    where
        T: Clone,
    {
        self.rows.resize(self.rows.len() + count, value);
        self.dirty.resize(self.rows.len().div_ceil(64), 0);
    }

    /// Drops the rows from `len` on, and their memory.
    pub fn truncate(&mut self, len: usize) {
        (len..self.rows.len()).for_each(|row| self.dirty[row / 64] &= !(1 << (row % 64)));
        self.rows.truncate(len);
        self.rows.shrink_to_fit();
    }

    /// A row to change. It will be sent again.
    #[inline]
    pub fn edit(&mut self, row: usize) -> &mut T {
        self.dirty[row / 64] |= 1 << (row % 64);
        self.any_dirty = true;
        &mut self.rows[row]
    }

    /// Stores `value`, and has it sent only if it differs.
    #[inline]
    pub fn update(&mut self, row: usize, value: T)
    where
        T: PartialEq,
    {
        if self.rows[row] != value {
            *self.edit(row) = value;
        }
    }

    /// Rows to change, all of which will be sent again.
    #[inline]
    pub fn edit_range(&mut self, rows: Range<usize>) -> &mut [T] {
        let mut at = rows.start;
        while at < rows.end {
            let count = (64 - at % 64).min(rows.end - at);
            self.dirty[at / 64] |= u64::MAX >> (64 - count) << (at % 64);
            at += count;
        }
        self.any_dirty |= !rows.is_empty();
        &mut self.rows[rows]
    }

    /// A writer for changing many of the first `len` rows in one loop. If the caller checks its rows
    /// against the same `len`, the compiler drops the bounds checks here.
    #[inline]
    pub fn writer(&mut self, len: usize) -> Writer<'_, T> {
        Writer {
            rows: &mut self.rows[..len],
            dirty: &mut self.dirty,
            any_dirty: &mut self.any_dirty,
        }
    }

    pub fn is_dirty(&self) -> bool {
        self.any_dirty
    }

    #[inline]
    pub fn is_row_dirty(&self, row: usize) -> bool {
        self.dirty[row / 64] >> (row % 64) & 1 == 1
    }

    /// The shortest range that holds every dirty row, and how many are dirty.
    pub fn dirty_span(&self) -> Option<(Range<usize>, usize)> {
        if !self.any_dirty {
            return None;
        }
        let first = self.dirty.iter().position(|&word| word != 0)?;
        let last = self.dirty.iter().rposition(|&word| word != 0)?;
        let start = first * 64 + self.dirty[first].trailing_zeros() as usize;
        let end = last * 64 + 64 - self.dirty[last].leading_zeros() as usize;
        Some((
            start..end,
            self.dirty[first..=last].iter().map(|word| word.count_ones() as usize).sum(),
        ))
    }

    /// The dirty rows, in order.
    pub fn dirty_rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.dirty
            .iter()
            .enumerate()
            .flat_map(|(at, &word)| set_bits(word).map(move |bit| at * 64 + bit))
    }

    /// Slices that hold every dirty row, and some clean ones.
    #[inline]
    pub fn dirty_blocks(&self) -> impl Iterator<Item = &[T]> {
        let words = if self.any_dirty { &*self.dirty } else { &[] };
        let blocks = self.rows.chunks(64).zip(words).filter(|(_, word)| **word != 0);
        blocks.map(|(rows, word)| &rows[word.trailing_zeros() as usize..=word.ilog2() as usize])
    }

    pub fn mark_sent(&mut self) {
        if std::mem::take(&mut self.any_dirty) {
            self.dirty.fill(0);
        }
    }
}

impl<T> Deref for DirtyTable<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.rows
    }
}

/// The parts of a [`DirtyTable`], borrowed apart so that a loop need not look them up again.
pub(crate) struct Writer<'a, T> {
    rows: &'a mut [T],
    dirty: &'a mut [u64],
    any_dirty: &'a mut bool,
}

impl<T: Copy + PartialEq> Writer<'_, T> {
    #[inline]
    pub fn get(&self, row: usize) -> T {
        self.rows[row]
    }

    /// Stores `value`, and has it sent only if it differs.
    #[inline]
    pub fn update(&mut self, row: usize, value: T) {
        if self.rows[row] != value {
            self.set(row, value);
        }
    }

    #[inline]
    pub fn set(&mut self, row: usize, value: T) {
        self.rows[row] = value;
        self.dirty[row / 64] |= 1 << (row % 64);
        *self.any_dirty = true;
    }
}

/// The positions of the ones in `mask`, lowest first.
#[inline]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
