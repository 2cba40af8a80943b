//! Where cells lie and the order that they are drawn in, for each orientation.

use roxmltree::Node;

use super::attributes::choice;
use crate::Error;
use crate::syntax::fields::Fields;

/// Tiled keeps an infinite map in chunks of this many cells a side, and exports whole ones.
const CHUNK: i64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orientation {
    Orthogonal,
    Isometric,
    /// Laid out as hexagons whose sides have no length.
    Staggered,
    Hexagonal,
}

pub struct Grid {
    pub orientation: Orientation,
    /// A cell's width and height in pixels; above 0.
    pub cell: [f64; 2],
    /// The map's width and height in cells.
    pub size: [u32; 2],
    infinite: bool,
    /// 1 or −1: the way that an orthogonal map is drawn along each axis.
    direction: [i64; 2],
    /// The axis along which every other line of cells is shifted: 0 for columns, 1 for rows.
    stagger_axis: usize,
    /// The index, modulo 2, of the lines that are shifted.
    shifted_parity: i64,
    /// The length of a hexagon's flat sides.
    side: f64,
}

impl Grid {
    pub fn read(map: Node) -> Result<Self, Error> {
        use Orientation::{Hexagonal, Isometric, Orthogonal, Staggered};
        let orientations = [
            ("orthogonal", Orthogonal),
            ("isometric", Isometric),
            ("staggered", Staggered),
            ("hexagonal", Hexagonal),
        ];
        let directions = [
            ("right-down", [1, 1]),
            ("right-up", [1, -1]),
            ("left-down", [-1, 1]),
            ("left-up", [-1, -1]),
        ];
        let orientation = choice(map, "orientation", &orientations)?;
        let cell: [u32; 2] = map.required_each(["tilewidth", "tileheight"])?;
        if cell.contains(&0) {
            return Err(Error::Damaged("`tilewidth` and `tileheight` must be above 0".to_owned()));
        }
        Ok(Self {
            orientation,
            cell: cell.map(f64::from),
            size: map.required_each(["width", "height"])?,
            infinite: map.or("infinite", false)?,
            direction: choice(map, "renderorder", &directions)?,
            stagger_axis: choice(map, "staggeraxis", &[("y", 1), ("x", 0)])?,
            shifted_parity: choice(map, "staggerindex", &[("odd", 1), ("even", 0)])?,
            side: if orientation == Hexagonal {
                map.or("hexsidelength", 0u32)?.into()
            } else {
                0.0
            },
        })
    }

    /// Returns the bottom left of a cell's box, which its tile is aligned to.
    pub fn bottom_left(&self, cell: [i64; 2]) -> [f64; 2] {
        let ([x, y], [width, height]) = (cell.map(|n| n as f64), self.cell);
        match self.orientation {
            Orientation::Orthogonal => [x * width, (y + 1.0) * height],
            Orientation::Isometric => [
                ((x - y) * width / 2.0 + self.top_corner_x() - (width / 2.0).floor()).floor(),
                (x + y) * height / 2.0 + height,
            ],
            Orientation::Staggered | Orientation::Hexagonal => {
                let (even, step) = self.stagger();
                let mut bottom_left = [x * step[0], y * step[1] + even[1]];
                if self.is_shifted(cell) {
                    bottom_left[1 - self.stagger_axis] += step[1 - self.stagger_axis] / 2.0;
                }
                bottom_left
            }
        }
    }

    /// Returns the key that sorts cells into paint order.
    pub fn order(&self, [x, y]: [i64; 2]) -> (i64, i64) {
        match self.orientation {
            Orientation::Orthogonal => (y * self.direction[1], x * self.direction[0]),
            Orientation::Isometric => (x + y, x),
            _ if self.stagger_axis == 0 => (2 * y + i64::from(self.is_shifted([x, y])), x),
            _ => (y, x),
        }
    }

    /// Converts an object's stated position to pixels. An isometric map measures both of its axes
    /// in cell heights.
    pub fn project(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self.orientation {
            Orientation::Isometric => {
                [(x - y) / self.cell[1] * self.cell[0] / 2.0 + self.top_corner_x(), (x + y) / 2.0]
            }
            _ => [x, y],
        }
    }

    /// Returns the grid's left, top, right and bottom in pixels. `used` is the inclusive range of
    /// the cells that hold tiles.
    pub fn edges(&self, used: Option<[i64; 4]>) -> [f64; 4] {
        let cells = match used {
            _ if !self.infinite => [0, 0, self.size[0].into(), self.size[1].into()],
            None => [0, 0, 1, 1],
            Some(used) => {
                [0, 1, 2, 3].map(|i| (used[i].div_euclid(CHUNK) + i64::from(i >= 2)) * CHUNK)
            }
        };
        let ([left, top, right, bottom], [width, height]) = (cells.map(|n| n as f64), self.cell);
        match self.orientation {
            Orientation::Orthogonal => [left * width, top * height, right * width, bottom * height],
            Orientation::Isometric => {
                let x = ((left - bottom) * width / 2.0).trunc() + self.top_corner_x();
                let y = ((left + top) * height / 2.0).trunc();
                let side = right - left + bottom - top;
                [x, y, x + (side * width / 2.0).floor(), y + (side * height / 2.0).floor()]
            }
            Orientation::Staggered | Orientation::Hexagonal => {
                let ((_, step), along) = (self.stagger(), self.stagger_axis);
                let mut edges = [left * step[0], top * step[1], right * step[0], bottom * step[1]];
                edges[2 + along] += step[along] - self.side;
                if cells[2 + along] - cells[along] > 1 {
                    edges[3 - along] += step[1 - along] / 2.0;
                }
                edges[2 + along] = edges[2 + along].max(edges[along]);
                edges
            }
        }
    }

    /// Returns the x of the top corner of an isometric map's first cell.
    fn top_corner_x(&self) -> f64 {
        (f64::from(self.size[1]) * self.cell[0] / 2.0).floor()
    }

    /// Returns a staggered cell's size, which Tiled rounds down to even, and the step from cell to
    /// cell.
    fn stagger(&self) -> ([f64; 2], [f64; 2]) {
        let even = self.cell.map(|side| (side / 2.0).floor() * 2.0);
        let mut step = even;
        step[self.stagger_axis] = ((even[self.stagger_axis] - self.side) / 2.0).trunc() + self.side;
        (even, step)
    }

    fn is_shifted(&self, cell: [i64; 2]) -> bool {
        cell[self.stagger_axis] & 1 == self.shifted_parity
    }
}

/// Returns the sort key for cells that cannot overlap: blocks of 8 × 8, column by column.
pub fn block_order([x, y]: [i64; 2]) -> (i64, i64, i64, i64) {
    (x >> 3, y >> 3, x, y)
}
