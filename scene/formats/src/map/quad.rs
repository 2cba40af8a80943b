//! Fits a tile into a box, with the flips and turns in the top bits of its word.

use super::data::Placement;
use super::flips::{DIAGONAL, HORIZONTAL, ROTATE_120, VERTICAL};
use super::grid::{Grid, Orientation};
use super::tileset::Tile;

impl Tile {
    /// Where it lies with the flips of `word`, in a cell whose [bottom left](Grid::bottom_left) is at the origin.
    /// `index` is its place among the tiles of its tileset.
    pub fn in_cell(&self, index: u32, grid: &Grid, word: u32) -> Placement {
        let size = if self.options.fills_cell { grid.cell } else { self.size }.map(f64::from);
        Quad::new(self, word, [0.0, -size[1]], size, grid).place(index, [0.0; 2])
    }
}

/// A parallelogram. Halves of whole pixels are exact in `f64`, so neighbours share their corners.
pub struct Quad {
    centre: [f64; 2],
    across: [f64; 2],
    down: [f64; 2],
}

impl Quad {
    /// `corner` and `size` are the box that the tile fills before its offset, flips and turns.
    pub fn new(tile: &Tile, gid: u32, corner: [f64; 2], size: [f64; 2], grid: &Grid) -> Self {
        let hexagonal = grid.orientation == Orientation::Hexagonal;
        let mut scale = [0, 1].map(|axis| size[axis] / f64::from(tile.size[axis]));
        let mut drawn = size;
        if tile.options.keeps_aspect {
            scale = [scale[0].min(scale[1]); 2];
            drawn = tile.size.map(|side| f64::from(side) * scale[0]);
        }
        let centre = [0, 1].map(|i| corner[i] + size[i] / 2.0 + tile.options.offset[i] * scale[i]);
        let mut quad = Self { centre, across: [drawn[0], 0.0], down: [0.0, drawn[1]] };
        if !hexagonal && gid & DIAGONAL != 0 {
            // The axes swap, and the bottom left stays where it was.
            quad.across.reverse();
            quad.down.reverse();
            quad.centre = centre.map(|n| n + (size[1] - size[0]) / 2.0);
        }
        for (axis, flag) in [HORIZONTAL, VERTICAL].into_iter().enumerate() {
            if gid & flag != 0 {
                quad.across[axis] = 0.0 - quad.across[axis];
                quad.down[axis] = 0.0 - quad.down[axis];
            }
        }
        if hexagonal {
            let degrees = |flag, degrees| if gid & flag == 0 { 0.0 } else { degrees };
            quad.rotate(centre, degrees(DIAGONAL, 60.0) + degrees(ROTATE_120, 120.0));
        }
        quad
    }

    /// Rotates the quad clockwise about `pivot`. Multiples of 90° are exact.
    pub fn rotate(&mut self, pivot: [f64; 2], degrees: f64) {
        if degrees == 0.0 {
            return;
        }
        let (mut sin, mut cos) = (degrees % 360.0).to_radians().sin_cos();
        if degrees % 90.0 == 0.0 {
            (sin, cos) = (sin.round(), cos.round());
        }
        let rotated = |[x, y]: [f64; 2]| [x * cos - y * sin, x * sin + y * cos];
        let arm = rotated([self.centre[0] - pivot[0], self.centre[1] - pivot[1]]);
        self.centre = [pivot[0] + arm[0], pivot[1] + arm[1]];
        (self.across, self.down) = (rotated(self.across), rotated(self.down));
    }

    pub fn place(&self, tile: u32, shift: [f64; 2]) -> Placement {
        let corner =
            [0, 1].map(|i| shift[i] + self.centre[i] - (self.across[i] + self.down[i]) / 2.0);
        let [corner, across, down] = [corner, self.across, self.down].map(|v| v.map(|n| n as f32));
        Placement { tile, corner, across, down, opacity: 1.0 }
    }
}
