//! Where cells lie and the order that they are drawn in, for each orientation. Tiled's rounding is followed.

/// A point that lies further out than this many cells counts as lying there.
const FURTHEST_CELL: f64 = (1 << 28) as f64;

/// The shape of a grid's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// Rectangles, or with a [skew](Grid::skew) parallelograms.
    Orthogonal,
    /// Diamonds, whose columns run down to the right.
    Isometric,
    /// Diamonds, of which every other line is shifted.
    Staggered,
    /// Hexagons, of which every other line is shifted.
    Hexagonal,
}

/// An endless grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The shape of its cells.
    pub orientation: Orientation,
    /// A cell's width and height in pixels; above 0.
    pub cell: [u32; 2],
    /// 1 or −1: the way that an orthogonal grid is drawn along each axis.
    pub direction: [i32; 2],
    /// The axis along which every other line of cells is shifted: 0 for columns, 1 for rows.
    pub stagger_axis: usize,
    /// The index, modulo 2, of the lines that are shifted.
    pub shifted_parity: i32,
    /// The length of a hexagon's flat sides.
    pub side: u32,
    /// For an orthogonal grid: how far each row lies to the right of the one before, and each column below.
    pub skew: [f64; 2],
    /// For an isometric grid: the x of the top corner of the first cell.
    pub top_corner_x: f64,
}

/// The measures of a staggered or hexagonal grid.
#[derive(Clone, Copy)]
struct Stagger {
    /// The box around a cell.
    size: [f64; 2],
    /// From one cell to the next.
    step: [f64; 2],
    /// How far a cell's tip reaches into the next line.
    tip: f64,
}

impl Grid {
    /// A grid that is drawn from its top left, and has its odd rows shifted if it shifts any.
    pub fn new(orientation: Orientation, cell: [u32; 2]) -> Self {
        Self {
            orientation,
            cell: cell.map(|side| side.max(1)),
            direction: [1; 2],
            stagger_axis: 1,
            shifted_parity: 1,
            side: 0,
            skew: [0.0; 2],
            top_corner_x: 0.0,
        }
    }

    /// Whether its cells are upright rectangles.
    #[inline]
    pub fn is_rectangular(&self) -> bool {
        self.orientation == Orientation::Orthogonal && self.skew == [0.0; 2]
    }

    /// The bottom left of a cell's box, which its tile is aligned to.
    #[inline]
    pub fn bottom_left(&self, cell: [i32; 2]) -> [f64; 2] {
        let ([x, y], [width, height]) = (cell.map(f64::from), self.cell.map(f64::from));
        match self.orientation {
            Orientation::Orthogonal => {
                [x * width + (y + 1.0) * self.skew[0], (y + 1.0) * height + x * self.skew[1]]
            }
            Orientation::Isometric => [
                ((x - y) * width / 2.0 + self.top_corner_x - (width / 2.0).floor()).floor(),
                (x + y) * height / 2.0 + height,
            ],
            Orientation::Staggered | Orientation::Hexagonal => {
                let [left, top] = self.staggered_corner(cell);
                [left, top + self.stagger().size[1]]
            }
        }
    }

    /// A cell's four or six corners, clockwise. Neighbours share theirs exactly.
    pub fn corners(&self, cell: [i32; 2]) -> impl ExactSizeIterator<Item = [f64; 2]> + use<> {
        let ([x, y], [width, height]) = (cell.map(f64::from), self.cell.map(f64::from));
        if matches!(self.orientation, Orientation::Orthogonal | Orientation::Isometric) {
            let unit = if self.orientation == Orientation::Isometric { height } else { width };
            let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0; 2], [0.0; 2]];
            return square
                .map(|[u, v]| self.project([(x + u) * unit, (y + v) * height]))
                .into_iter()
                .take(4);
        }
        let (Stagger { size, step, tip }, along) = (self.stagger(), self.stagger_axis);
        let (wide, long, flat) = (size[1 - along], size[along], step[along]);
        let [a, b, c] = [[wide / 2.0, 0.0], [wide, tip], [wide, flat]];
        let [d, e, f] = [[wide / 2.0, long], [0.0, flat], [0.0, tip]];
        let (mut corners, count) =
            if flat == tip { ([a, b, d, f, a, a], 4) } else { ([a, b, c, d, e, f], 6) };
        if along == 0 {
            corners[1..count].reverse();
            corners.iter_mut().for_each(|corner| corner.reverse());
        }
        let [left, top] = self.staggered_corner(cell);
        corners.map(|[x, y]| [left + x, top + y]).into_iter().take(count)
    }

    /// The middle of a cell.
    pub fn center(&self, cell: [i32; 2]) -> [f64; 2] {
        let count = self.corners(cell).len() as f64;
        self.corners(cell).fold([0.0; 2], |[a, b], [x, y]| [a + x, b + y]).map(|sum| sum / count)
    }

    /// The cell that holds a point.
    pub fn cell_at(&self, [x, y]: [f64; 2]) -> [i32; 2] {
        let [width, height] = self.cell.map(f64::from);
        let whole = |n: f64| n.floor().clamp(-FURTHEST_CELL, FURTHEST_CELL) as i32;
        match self.orientation {
            Orientation::Orthogonal => {
                let [right, below] = self.skew;
                let area = width * height - right * below;
                [(x * height - y * right) / area, (y * width - x * below) / area].map(whole)
            }
            Orientation::Isometric => {
                let (across, down) = ((x - self.top_corner_x) / width, y / height);
                [down + across, down - across].map(whole)
            }
            Orientation::Staggered | Orientation::Hexagonal => {
                let (Stagger { step, tip, .. }, along) = (self.stagger(), self.stagger_axis);
                let (point, across) = ([x, y], 1 - along);
                let in_line = |line: i32| {
                    let mut cell = [line; 2];
                    let shift = if self.is_shifted(cell) { 0.5 } else { 0.0 };
                    cell[across] = whole(point[across] / step[across] - shift);
                    cell
                };
                let cell = in_line(whole(point[along] / step[along]));
                let corner = self.staggered_corner(cell);
                let off_center =
                    ((point[across] - corner[across]) / step[across] * 2.0 - 1.0).abs();
                if point[along] - corner[along] < off_center * tip {
                    in_line(cell[along] - 1)
                } else {
                    cell
                }
            }
        }
    }

    /// A cell's *line*, and its place along that line. Tiles are drawn in the order of these pairs.
    #[inline]
    pub fn to_paint_order(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        match self.orientation {
            Orientation::Orthogonal => [y * self.direction[1], x * self.direction[0]],
            Orientation::Isometric => [x + y, (x - y) >> 1],
            _ if self.stagger_axis == 0 => [2 * y + i32::from(self.is_shifted([x, y])), x >> 1],
            _ => [y, x],
        }
    }

    /// The inverse of [`to_paint_order`](Self::to_paint_order).
    #[inline]
    pub fn in_paint_order(&self, [line, place]: [i32; 2]) -> [i32; 2] {
        match self.orientation {
            Orientation::Orthogonal => [place * self.direction[0], line * self.direction[1]],
            Orientation::Isometric => [place + ((line + 1) >> 1), (line >> 1) - place],
            _ if self.stagger_axis == 0 => {
                [2 * place + ((line ^ self.shifted_parity ^ 1) & 1), line >> 1]
            }
            _ => [place, line],
        }
    }

    /// The width and height after which the pattern of cells repeats.
    pub fn period(&self) -> [f64; 2] {
        match self.orientation {
            Orientation::Orthogonal | Orientation::Isometric => self.cell.map(f64::from),
            Orientation::Staggered | Orientation::Hexagonal => {
                let mut period = self.stagger().step;
                period[self.stagger_axis] *= 2.0;
                period
            }
        }
    }

    /// Whether a cell of a staggered or hexagonal grid lies in one of the shifted lines.
    #[inline]
    pub fn is_shifted(&self, cell: [i32; 2]) -> bool {
        cell[self.stagger_axis] & 1 == self.shifted_parity
    }

    /// Converts a position as Tiled states it to pixels. An isometric map measures both of its axes in cell heights.
    pub(super) fn project(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [width, height] = self.cell.map(f64::from);
        match self.orientation {
            Orientation::Isometric => {
                [(x - y) / height * width / 2.0 + self.top_corner_x, (x + y) / 2.0]
            }
            _ => [x + y / height * self.skew[0], y + x / width * self.skew[1]],
        }
    }

    /// The top left of a cell's box.
    fn staggered_corner(&self, cell: [i32; 2]) -> [f64; 2] {
        let (step, across) = (self.stagger().step, 1 - self.stagger_axis);
        let mut corner = [0, 1].map(|axis| f64::from(cell[axis]) * step[axis]);
        corner[across] += if self.is_shifted(cell) { step[across] / 2.0 } else { 0.0 };
        corner
    }

    /// Tiled rounds a cell's tips down to whole pixels, and its width across the lines to an even number.
    fn stagger(&self) -> Stagger {
        let along = self.stagger_axis;
        let side = if self.orientation == Orientation::Hexagonal {
            self.side.min(self.cell[along])
        } else {
            0
        };
        let tip = f64::from(((self.cell[along] - side) / 2).max((side == 0).into()));
        let mut step = self.cell.map(|length| f64::from((length & !1).max(2)));
        step[along] = tip + f64::from(side);
        let mut size = step;
        size[along] += tip;
        Stagger { size, step, tip }
    }
}
