//! The blocks in which a renderer takes a layer's cells, and the order in which they are drawn.

use glam::IVec2;
use hitofude_formats::map::Grid;

use super::chunks::CellRange;
use super::grid::TileGrid;
use super::layer::TileLayer;
use crate::Rect;
use crate::sortable::sortable;

/// The place of a tile, or of a part of an overview, in the paint order of its layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TilePlace {
    /// Its y as a sort key has it, if its layer has a [sort origin](TileLayer::y_sort_origin). Otherwise 0.
    pub y: u32,
    /// The level of an overview, or one of the two constants.
    pub level: u8,
    /// The row and then the column of its block.
    pub block: [i32; 2],
    /// Its cell's place in its block.
    pub slot: u8,
}

impl TilePlace {
    /// The level of the tiles in cells.
    pub const CELLS: u8 = u8::MAX - 1;
    /// That of the tiles that are in no cell.
    pub const LOOSE: u8 = u8::MAX;
}

/// How a layer's cells are cut into blocks, each of which is one run in paint order.
///
/// If tiles cannot overlap, a block is a square. Otherwise it is a part of one line of the grid.
#[derive(Clone, Copy, Debug)]
pub struct BlockLayout {
    grid: TileGrid,
    /// A block has 2^x places along its lines, and 2^y lines.
    shift: IVec2,
    y_sort_origin: Option<f32>,
}

impl BlockLayout {
    pub(crate) fn of(layer: &TileLayer) -> Self {
        let (Grid { direction: [across, down], .. }, y_sort_origin) =
            (layer.grid().0, layer.y_sort_origin());
        let (shift, direction) = match (y_sort_origin, layer.state.looks.can_overlap(&layer.grid()))
        {
            (Some(_), _) => ([5, 0], [across, 1]),
            (None, true) => ([5, 0], [across, down]),
            (None, false) => ([3, 3], [1, 1]),
        };
        Self {
            grid: TileGrid(Grid { direction, ..layer.grid().0 }),
            shift: shift.into(),
            y_sort_origin,
        }
    }

    /// The number of cells in a block.
    pub fn slots(&self) -> u8 {
        1 << self.shift.element_sum()
    }

    /// The block that holds a cell, as its column and its row, and the cell's slot there.
    #[inline]
    pub fn locate(&self, cell: IVec2) -> (IVec2, u8) {
        let at = self.in_lines(cell);
        let within = at & ((IVec2::ONE << self.shift) - 1);
        (at >> self.shift, (within.y << self.shift.x | within.x) as u8)
    }

    /// The inverse of [`locate`](Self::locate).
    #[inline]
    pub fn cell(&self, block: IVec2, slot: u8) -> IVec2 {
        let (first, slot) = (block << self.shift, i32::from(slot));
        let place = first.x + (slot & ((1 << self.shift.x) - 1));
        self.grid.0.in_paint_order([first.y + (slot >> self.shift.x), place]).into()
    }

    /// The place of the first cell of a block.
    #[inline]
    pub fn place(&self, block: IVec2) -> TilePlace {
        let y_of = |origin| sortable(self.grid.center(self.cell(block.with_x(0), 0)).y + origin);
        TilePlace {
            y: self.y_sort_origin.map_or(0, y_of),
            level: TilePlace::CELLS,
            block: [block.y, block.x],
            slot: 0,
        }
    }

    /// The place of the tile at `index` among those in no cell, whose box is `bounds`.
    pub(crate) fn loose_place(&self, index: usize, bounds: Rect) -> TilePlace {
        let y = self.y_sort_origin.map_or(0, |origin| sortable(bounds.max.y + origin));
        TilePlace { y, level: TilePlace::LOOSE, block: [0, index as i32], slot: 0 }
    }

    /// A range that has the block of each of `cells`, which lie within the limit.
    pub fn blocks_of(&self, CellRange { min, max }: CellRange) -> CellRange {
        self.blocks_around([min, min.with_x(max.x), max.with_x(min.x), max])
    }

    /// A range that has each block whose tiles may touch `area`, if they reach `reach` from their anchors.
    pub(crate) fn blocks_near(&self, area: Rect, reach: Rect) -> CellRange {
        self.blocks_around(self.grid.cells_at_corners(area, reach))
    }

    /// A range that has each cell of `blocks`.
    pub(crate) fn cells_of(&self, CellRange { min, max }: CellRange) -> CellRange {
        let (min, max) = (min << self.shift, ((max + 1) << self.shift) - 1);
        let corners = [min, min.with_x(max.x), max.with_x(min.x), max];
        CellRange::around(corners.map(|it| self.grid.0.in_paint_order([it.y, it.x]).into()))
            .grown(self.grid.slack())
    }

    fn blocks_around(&self, corners: [IVec2; 4]) -> CellRange {
        CellRange::around(corners.map(|cell| self.in_lines(cell)))
            .grown(self.grid.slack())
            .coarser(self.shift)
    }

    /// A cell's place along its line as x, and its line as y.
    #[inline]
    fn in_lines(&self, cell: IVec2) -> IVec2 {
        let [line, place] = self.grid.0.to_paint_order(cell.into());
        IVec2::new(place, line)
    }
}
