//! A map's grid, and the part of it that the map covers.

use super::attributes::choice;
use super::element::Element;
use crate::Error;
use crate::map::{Grid, Orientation};
use crate::syntax::fields::Fields;

/// Tiled keeps an infinite map in chunks of this many cells a side, and exports whole ones.
const CHUNK: i32 = 16;

pub struct Extent {
    pub grid: Grid,
    /// The map's width and height in cells.
    pub size: [u32; 2],
    infinite: bool,
    /// Left, top, right and bottom of the cells that hold tiles, all inclusive.
    used: Option<[i32; 4]>,
}

impl Extent {
    pub fn read(map: Element) -> Result<Self, Error> {
        use Orientation::{Hexagonal, Isometric, Orthogonal, Staggered};
        let orientations = [
            ("orthogonal", Orthogonal),
            ("isometric", Isometric),
            ("oblique", Orthogonal),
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
        let size: [u32; 2] = map.required_each(["width", "height"])?;
        let is_oblique = map.word("orientation") == Some("oblique");
        let skew = if is_oblique { map.each_or(["skewx", "skewy"], 0.0)? } else { [0.0; 2] };
        if f64::from(cell[0]) * f64::from(cell[1]) - skew[0] * skew[1] < 1.0 {
            return Err(Error::Damaged("`skewx` and `skewy` leave its cells no area".to_owned()));
        }
        let grid = Grid {
            direction: choice(map, "renderorder", &directions)?,
            stagger_axis: choice(map, "staggeraxis", &[("y", 1), ("x", 0)])?,
            shifted_parity: choice(map, "staggerindex", &[("odd", 1), ("even", 0)])?,
            side: if orientation == Hexagonal { map.or("hexsidelength", 0)? } else { 0 },
            skew,
            top_corner_x: match orientation {
                Isometric => (f64::from(size[1]) * f64::from(cell[0]) / 2.0).floor(),
                _ => 0.0,
            },
            ..Grid::new(orientation, cell)
        };
        Ok(Self { grid, size, infinite: map.or("infinite", false)?, used: None })
    }

    /// Notes that a cell holds a tile.
    pub fn include(&mut self, [x, y]: [i32; 2]) {
        let used = self.used.unwrap_or([x, y, x, y]);
        self.used = Some([used[0].min(x), used[1].min(y), used[2].max(x), used[3].max(y)]);
    }

    /// Returns the map's left, top, right and bottom in pixels.
    pub fn edges(&self) -> [f64; 4] {
        let cells @ [left, top, right, bottom] = match self.used {
            _ if !self.infinite => [0, 0, self.size[0], self.size[1]].map(f64::from),
            None => [0.0, 0.0, 1.0, 1.0],
            Some(used) => [0, 1, 2, 3]
                .map(|i| f64::from((used[i].div_euclid(CHUNK) + i32::from(i >= 2)) * CHUNK)),
        };
        let (grid, [width, height]) = (&self.grid, self.grid.cell.map(f64::from));
        match grid.orientation {
            Orientation::Orthogonal => {
                let corners = [[left, top], [right, top], [left, bottom], [right, bottom]];
                let corners = corners.map(|[x, y]| grid.project([x * width, y * height]));
                let along = |axis: usize| corners.into_iter().map(move |corner| corner[axis]);
                let [left, top] = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min));
                let [right, bottom] = [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max));
                [left, top, right, bottom]
            }
            Orientation::Isometric => {
                let x = ((left - bottom) * width / 2.0).trunc() + grid.top_corner_x;
                let y = ((left + top) * height / 2.0).trunc();
                let side = right - left + bottom - top;
                [x, y, x + (side * width / 2.0).floor(), y + (side * height / 2.0).floor()]
            }
            Orientation::Staggered | Orientation::Hexagonal => {
                let (mut step, along) = (grid.period(), grid.stagger_axis);
                step[along] /= 2.0;
                let mut edges = [left * step[0], top * step[1], right * step[0], bottom * step[1]];
                edges[2 + along] += (step[along] - f64::from(grid.side)).max(0.0);
                if cells[2 + along] - cells[along] > 1.0 {
                    edges[3 - along] += step[1 - along] / 2.0;
                }
                edges
            }
        }
    }
}
