//! Counting layers at the centres of a coarse grid over the viewport.

use std::ops::Range;

use glam::UVec2;
use hitofude_scene::Rect;

use super::flat_tree::TreeIndex;
use super::footprint::Footprint;

/// Along the viewport's longer side.
const MAX_CELLS: f32 = 256.0;

pub(super) struct Grid {
    viewport: Rect,
    /// A cell's side, in whole pixels.
    pub cell: f32,
    size: UVec2,
}

impl Grid {
    pub fn new(viewport: Rect) -> Self {
        let cell = (viewport.size().max_element() / MAX_CELLS).ceil().max(1.0);
        Self { viewport, cell, size: (viewport.size() / cell).round().as_uvec2() }
    }

    /// Each row has one more cell, which stays empty.
    fn stride(&self) -> usize {
        self.size.x as usize + 1
    }

    pub fn len(&self) -> usize {
        self.stride() * self.size.y as usize
    }

    /// The cells whose centres a footprint covers, a row at a time.
    pub fn rows(&self, footprint: &Footprint) -> impl Iterator<Item = Range<usize>> {
        let first_past = |axis: usize, at: f32| {
            let cells = ((at - self.viewport.min[axis]) / self.cell - 0.5).ceil();
            (cells as usize).min(self.size[axis] as usize)
        };
        let bounds = footprint.bounds();
        (first_past(1, bounds.min.y)..first_past(1, bounds.max.y)).filter_map(move |row| {
            let (left, right) =
                footprint.span_at(self.viewport.min.y + (row as f32 + 0.5) * self.cell)?;
            let [start, end] = [left, right].map(|x| row * self.stride() + first_past(0, x));
            (start < end).then_some(start..end)
        })
    }

    pub fn count_layers(&self, footprints: &[(TreeIndex, Footprint)]) -> Vec<u32> {
        let mut steps = vec![0_i32; self.len()];
        for cells in footprints.iter().flat_map(|(_, footprint)| self.rows(footprint)) {
            steps[cells.start] += 1;
            steps[cells.end] -= 1;
        }
        running_totals(steps).skip(1).collect()
    }

    /// The cells of each spot that has `least` layers or more.
    pub fn spots(&self, layers: &[u32], least: u32) -> Vec<Vec<usize>> {
        let mut unvisited: Vec<_> = layers.iter().map(|&count| count >= least).collect();
        let mut visit = |cell: &usize| unvisited.get_mut(*cell).is_some_and(std::mem::take);
        let mut spots = Vec::new();
        for seed in 0..layers.len() {
            let (mut spot, mut next) = (Vec::from_iter(Some(seed).filter(&mut visit)), 0);
            while let Some(&cell) = spot.get(next) {
                let around = [1, self.stride()].map(|step| [cell + step, cell.wrapping_sub(step)]);
                spot.extend(around.into_iter().flatten().filter(&mut visit));
                next += 1;
            }
            spots.extend(Some(spot).filter(|spot| !spot.is_empty()));
        }
        spots
    }
}

/// The sum before each step, and then that of all.
pub(super) fn running_totals(steps: impl IntoIterator<Item = i32>) -> impl Iterator<Item = u32> {
    [0].into_iter().chain(steps).scan(0_u32, |total, step| {
        *total = total.wrapping_add_signed(step);
        Some(*total)
    })
}
