//! The shape of a layer's cells, and the way between cells and points.

use glam::{DVec2, IVec2, UVec2, Vec2};
use hitofude_formats::map::{Grid, Orientation};

use super::chunks::CellRange;
use crate::Rect;

/// Where the cells of a [`TileLayer`](crate::TileLayer) lie in its node's space, as Tiled lays them out.
///
/// A cell is named by its column and its row, and either may be negative. A side of 0 counts as 1.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # use glam::{IVec2, Vec2};
/// use hitofude::TileGrid;
///
/// let grid = TileGrid::isometric([64, 32]);
/// assert_eq!(grid.center([1, 0]), Vec2::new(32.0, 32.0));
/// assert_eq!(grid.cell_at([30.0, 40.0]), IVec2::new(1, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileGrid(pub(crate) Grid);

impl TileGrid {
    /// Rectangles of `size`. The top left of the first lies at the origin.
    pub fn orthogonal(size: impl Into<UVec2>) -> Self {
        Self(Grid::new(Orientation::Orthogonal, size.into().into()))
    }

    /// Diamonds of `size`. The top corner of the first lies at the origin, columns count down to the right, and rows down to the left.
    pub fn isometric(size: impl Into<UVec2>) -> Self {
        Self(Grid::new(Orientation::Isometric, size.into().into()))
    }

    /// Diamonds of `size` in rows, of which the odd ones are shifted by half a cell.
    pub fn staggered(size: impl Into<UVec2>) -> Self {
        Self(Grid::new(Orientation::Staggered, size.into().into()))
    }

    /// Hexagons of `size` in rows, of which the odd ones are shifted by half a cell. `side` is the length of their two upright sides.
    pub fn hexagonal(size: impl Into<UVec2>, side: u32) -> Self {
        Self(Grid { side, ..Grid::new(Orientation::Hexagonal, size.into().into()) })
    }

    /// For a staggered or a hexagonal grid: shifts columns and not rows, which gives hexagons a flat top.
    #[must_use]
    pub fn with_shifted_columns(self, shifts_columns: bool) -> Self {
        Self(Grid { stagger_axis: usize::from(!shifts_columns), ..self.0 })
    }

    /// For a staggered or a hexagonal grid: shifts the even lines and not the odd ones.
    #[must_use]
    pub fn with_even_shifted(self, shifts_even: bool) -> Self {
        Self(Grid { shifted_parity: i32::from(!shifts_even), ..self.0 })
    }

    /// The width and height of a cell.
    pub fn cell_size(&self) -> UVec2 {
        self.0.cell.into()
    }

    /// The cell that holds a point of the node's space. [`NodeRef::cell_at`](crate::NodeRef::cell_at) takes a point of the world.
    pub fn cell_at(&self, point: impl Into<Vec2>) -> IVec2 {
        self.0.cell_at(point.into().as_dvec2().into()).into()
    }

    /// The middle of a cell.
    pub fn center(&self, cell: impl Into<IVec2>) -> Vec2 {
        DVec2::from(self.0.center(cell.into().into())).as_vec2()
    }

    /// A cell's four or six corners, clockwise.
    pub fn corners(&self, cell: impl Into<IVec2>) -> impl ExactSizeIterator<Item = Vec2> {
        self.0.corners(cell.into().into()).map(|corner| DVec2::from(corner).as_vec2())
    }

    /// The four or six cells that share a side with `cell`. The first lies across the side between its first two [corners](Self::corners).
    pub fn neighbors(&self, cell: impl Into<IVec2>) -> impl ExactSizeIterator<Item = IVec2> {
        let (grid, cell): (Grid, IVec2) = (self.0, cell.into());
        // The steps are those of a cell near the origin that is shifted alike.
        let like: [i32; 2] = (cell & 1).into();
        let (count, center) = (grid.corners(like).len(), DVec2::from(grid.center(like)));
        (0..count).map(move |side| {
            let corner = |at: usize| grid.corners(like).nth(at % count).map_or(center, DVec2::from);
            let beyond = grid.cell_at((corner(side) + corner(side + 1) - center).into());
            cell.saturating_add(IVec2::from(beyond) - IVec2::from(like))
        })
    }

    /// The bottom left of a cell's box, which its tile stands on.
    #[inline]
    pub(super) fn anchor(&self, cell: IVec2) -> Vec2 {
        DVec2::from(self.0.bottom_left(cell.into())).as_vec2()
    }

    /// For each corner of `area`: the cell whose tile would reach just that far, if tiles reached `reach` from their anchors.
    pub(super) fn cells_at_corners(&self, area: Rect, reach: Rect) -> [IVec2; 4] {
        let to_center = self.center(IVec2::ZERO) - self.anchor(IVec2::ZERO);
        let anchors = Rect { min: area.min - reach.max, max: area.max - reach.min };
        anchors.corners().map(|corner| self.cell_at(corner + to_center))
    }

    /// How many more cells or lines may lie in an area than its corners show.
    pub(super) fn slack(&self) -> i32 {
        if self.0.is_rectangular() { 0 } else { 2 }
    }

    /// A range that has every cell whose tile may touch `area`.
    pub(super) fn cells_near(&self, area: Rect, reach: Rect) -> CellRange {
        CellRange::around(self.cells_at_corners(area, reach)).grown(self.slack())
    }

    /// A range that has every cell that touches `area`, however large that is.
    pub(crate) fn cells_over(&self, area: Rect) -> CellRange {
        let near = self
            .cells_near(area.intersection(Rect::from_center([0.0; 2], [1e18; 2])), self.cell_box());
        // A corner beyond the furthest cell is cut short, which would skew the range of a slanted grid.
        if CellRange::of(IVec2::ZERO).grown(1 << 27).holds(near) { near } else { CellRange::ALL }
    }

    /// A box around the anchors of some cells.
    pub(super) fn around_anchors(&self, cells: CellRange) -> Rect {
        let CellRange { min, max } = cells;
        if min == max {
            return Rect::around([self.anchor(min)]);
        }
        // In a staggered grid the second line may reach further than the first.
        let ends = [min, (min + 1).min(max), (max - 1).max(min), max];
        Rect::around(ends.into_iter().flat_map(|a| ends.map(|b| self.anchor(a.with_y(b.y)))))
    }

    /// The box around a cell, from its anchor.
    pub(super) fn cell_box(&self) -> Rect {
        let anchor = self.anchor(IVec2::ZERO);
        Rect::around(self.corners(IVec2::ZERO).map(|corner| corner - anchor))
    }

    /// Whether `cell` shares any area with `area`.
    pub(super) fn overlaps(&self, cell: IVec2, area: Rect) -> bool {
        // Only a finite area gives finite depths.
        let around = Rect::around(self.corners(cell));
        let near = area.intersection(around).corners();
        let ends = self.corners(cell).zip(self.corners(cell).skip(1).chain(self.corners(cell)));
        let mut sides = ends.map(|(from, to)| near.map(|it| (to - from).perp_dot(it - from)));
        around.intersects(area) && sides.all(|it| it.iter().any(|&depth| depth > 0.0))
    }
}
