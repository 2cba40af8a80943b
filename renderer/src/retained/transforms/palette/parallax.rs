//! The parallax table, which holds no camera's state.
//!
//! Shifting a subtree for a camera gives the same picture as drawing it unshifted from another
//! centre, and that *apparent centre* is an affine function of the real one. Each node with a
//! parallax has a row with that function. The shader and culling apply it to whichever camera is
//! drawing, so any number of cameras share the rows, and panning changes none of them.

use glam::{Affine2, Mat2, Vec2};
use rustc_hash::FxHashMap;

use crate::dirty_table::DirtyTable;
use crate::layout::{GpuParallax, MatrixIndex, ParallaxIndex};

/// # Invariants
/// Row 0 is the identity. Every other row is free, or belongs to one entry.
#[derive(Debug)]
pub(super) struct ParallaxTable {
    rows: DirtyTable<GpuParallax>,
    /// For each entry that has a row: the row, and its node's parallax factor.
    owners: FxHashMap<MatrixIndex, (ParallaxIndex, Vec2)>,
    free: Vec<ParallaxIndex>,
}

impl Default for ParallaxTable {
    fn default() -> Self {
        let rows = DirtyTable::with_unused_row(Affine2::IDENTITY.into());
        Self { rows, owners: FxHashMap::default(), free: Vec::new() }
    }
}

impl ParallaxTable {
    #[inline]
    pub fn any(&self) -> bool {
        !self.owners.is_empty()
    }

    pub fn gpu_table(&mut self) -> &mut DirtyTable<GpuParallax> {
        &mut self.rows
    }

    /// How far a camera at `center` sees the nodes under `row` shifted, in the world.
    #[inline]
    pub fn shift(&self, row: ParallaxIndex, center: Vec2) -> Vec2 {
        center - Affine2::from(self.rows[row.row()]).transform_point2(center)
    }

    /// Stores the factor of an entry's node, and gives the entry a row if it has none.
    pub fn set_factor(&mut self, entry: MatrixIndex, factor: Vec2) {
        let mut take_row = || {
            self.free.pop().unwrap_or_else(|| {
                self.rows.push(Affine2::IDENTITY.into());
                ParallaxIndex(self.rows.len() as u32 - 1)
            })
        };
        self.owners.entry(entry).or_insert_with(|| (take_row(), factor)).1 = factor;
    }

    pub fn release(&mut self, entry: MatrixIndex) {
        self.free.extend(self.owners.remove(&entry).map(|(row, _)| row));
    }

    /// Recomputes the row of `entry`, and returns it. `parent` is the world transform of its node's
    /// parent, and `outer` is the row that applies to that parent.
    pub fn compute(
        &mut self,
        entry: MatrixIndex,
        parent: Affine2,
        outer: ParallaxIndex,
    ) -> ParallaxIndex {
        let ((row, factor), outer) = (self.owners[&entry], Affine2::from(self.rows[outer.row()]));
        // The centre is scaled by the factor about the parent's origin, along the parent's axes.
        // Written this way, equal factors need no inverse and so lose no precision.
        let mut scaling = Mat2::from_diagonal(Vec2::splat(factor.y));
        if factor.x != factor.y {
            let (x_axis, y_axis) = (parent.x_axis, parent.y_axis);
            let per_unit = (factor.x - factor.y) / x_axis.perp_dot(y_axis);
            scaling += Mat2::from_cols(x_axis * y_axis.y, x_axis * -y_axis.x) * per_unit;
        }
        let apparent = Affine2::from_mat2_translation(
            scaling * outer.matrix2,
            scaling * (outer.translation - parent.translation) + parent.translation,
        );
        // A parent that is flattened has no axes to scale along, and shows nothing.
        self.rows.update(row.row(), if apparent.is_finite() { apparent } else { outer }.into());
        row
    }

    /// The row of `entry` and the factor that it was computed from, if the entry has one.
    #[cfg(test)]
    pub fn owned_by(&self, entry: MatrixIndex) -> Option<(ParallaxIndex, Vec2)> {
        self.owners.get(&entry).copied()
    }

    #[cfg(test)]
    pub fn debug_validate(&self) {
        let mut rows = Vec::from_iter(self.owners.values().map(|(row, _)| row.0));
        rows.extend(self.free.iter().map(|row| row.0));
        rows.sort_unstable();
        assert!(rows.into_iter().eq(1..self.rows.len() as u32), "each row has one owner");
    }
}
