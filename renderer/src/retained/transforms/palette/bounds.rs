//! Boxes in an entry's space, and where they lie in the world.

use glam::Vec2;
use hitofude_scene::Rect;

use super::entries::Palette;
use crate::bounds::translated;
use crate::layout::{MatrixIndex, ParallaxIndex};

/// A box in the space of a palette entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LocalBox {
    pub matrix: MatrixIndex,
    center: Vec2,
    half_size: Vec2,
}

impl LocalBox {
    pub const EMPTY: Self =
        Self { matrix: Palette::WORLD, center: Vec2::ZERO, half_size: Vec2::ZERO };

    #[inline]
    pub fn new(matrix: MatrixIndex, bounds: Rect) -> Self {
        // The size gets a little slack, since the centre of a huge box is rounded by over a pixel.
        Self { matrix, center: bounds.center(), half_size: bounds.size() * 0.500_005 }
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        Rect { min: self.center - self.half_size, max: self.center + self.half_size }
    }
}

impl Palette {
    /// The bounds of `local` in the world, without any parallax shift. They hold NaN if the entry's
    /// transform has overflowed.
    #[inline]
    pub fn world_bounds(&self, local: &LocalBox) -> Rect {
        let basis = &self.bases[local.matrix.row()];
        let center = self.offsets[local.matrix.row()] + *basis * local.center;
        let half = basis.abs() * local.half_size;
        Rect { min: center - half, max: center + half }
    }

    /// Where a camera centred on `camera` sees `local` in the world.
    #[inline]
    pub fn apparent_bounds(&self, local: &LocalBox, camera: Vec2) -> Rect {
        let bounds = self.world_bounds(local);
        match self.parallax_of(local.matrix) {
            ParallaxIndex::NONE => bounds,
            row => translated(bounds, self.parallax_shift(row, camera)),
        }
    }

    /// The row of the innermost parallax that applies to `entry`.
    #[inline]
    pub fn parallax_of(&self, entry: MatrixIndex) -> ParallaxIndex {
        if self.has_parallax() { self.gpu_tints[entry.row()].parallax } else { ParallaxIndex::NONE }
    }

    /// How far a camera centred on `camera` sees the nodes under `row` shifted, in the world.
    #[inline]
    pub fn parallax_shift(&self, row: ParallaxIndex, camera: Vec2) -> Vec2 {
        self.parallax.shift(row, camera)
    }
}
