//! Texels that can be edited, with a record of where they changed.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use glam::UVec2;

use crate::color::Texel;

/// Changes are recorded for square cells of this many texels a side.
const CELL: u32 = 32;

pub(super) struct Canvas(RwLock<State>);

pub(super) struct State {
    size: UVec2,
    pub texels: Vec<Texel>,
    /// The number of edits so far.
    version: u64,
    /// By cell, in rows: the version that its latest edit made. Each renderer compares these with
    /// the version that it has, so any number of them can follow one canvas.
    cells: Vec<u64>,
}

impl Canvas {
    pub fn new(size: UVec2, texels: Vec<Texel>) -> Self {
        let cells = vec![0; cells_in(size).element_product() as usize];
        Self(RwLock::new(State { size, texels, version: 0, cells }))
    }

    pub fn read(&self) -> RwLockReadGuard<'_, State> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has `copy` fill each row of a rectangle from its row of `source`. The rectangle lies inside
    /// the canvas, and is not empty.
    pub fn write(
        &self,
        (corner, size): (UVec2, UVec2),
        source: &[Texel],
        copy: impl Fn(&mut [Texel], &[Texel]),
    ) {
        let state = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        let rows = state.texels.chunks_exact_mut(state.size.x as usize).skip(corner.y as usize);
        for (row, source) in rows.zip(source.chunks_exact(size.x as usize)) {
            copy(&mut row[corner.x as usize..][..source.len()], source);
        }
        state.version += 1;
        let (first, end) = (corner / CELL, cells_in(corner + size));
        let rows = state.cells.chunks_exact_mut(cells_in(state.size).x as usize);
        for row in rows.take(end.y as usize).skip(first.y as usize) {
            row[first.x as usize..end.x as usize].fill(state.version);
        }
    }
}

impl State {
    /// Calls `changed` with the start and the end of rectangles that cover every edit after version
    /// `known`, and returns the present version.
    pub fn changes_since(&self, known: u64, mut changed: impl FnMut(UVec2, UVec2)) -> u64 {
        if known == self.version {
            return known;
        }
        let is_new = |cell: &u64| *cell > known;
        let rows = self.cells.chunks_exact(cells_in(self.size).x as usize);
        let (mut rows, mut y) = (rows.peekable(), 0);
        while let Some(row) = rows.next() {
            // Rows that changed in the same cells share their rectangles.
            let (top, mut x) = (y, 0);
            y += 1;
            while rows.next_if(|next| next.iter().map(is_new).eq(row.iter().map(is_new))).is_some()
            {
                y += 1;
            }
            for run in row.chunk_by(|a, b| is_new(a) == is_new(b)) {
                let start = UVec2::new(x, top);
                x += run.len() as u32;
                if is_new(&run[0]) {
                    changed(start * CELL, (UVec2::new(x, y) * CELL).min(self.size));
                }
            }
        }
        self.version
    }
}

fn cells_in(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(CELL))
}
