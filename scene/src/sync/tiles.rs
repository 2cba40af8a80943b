//! What a renderer reads of a tile layer.

use glam::IVec2;

use crate::loop_timing::LoopTiming;
use crate::primitive::TexturedRect;
use crate::tile_map::{BlockLayout, CellRange, PlacedTile, TilePlace, TileStamp};
use crate::{Occluder, Rect, TileLayer, limits};

/// A tile layer, for a renderer. Areas are in its node's space.
#[derive(Clone, Copy, Debug)]
pub struct TileData<'a>(pub &'a TileLayer);

impl<'a> TileData<'a> {
    /// It changes with every edit.
    #[inline]
    pub fn stamp(self) -> TileStamp {
        self.0.stamp()
    }

    /// The cells that were edited after `known`. It is `None` if anything may have changed, its tileset and its layout too.
    #[inline]
    pub fn edits_since(self, known: TileStamp) -> Option<impl ExactSizeIterator<Item = CellRange>> {
        let all = CellRange::of(IVec2::ZERO).grown(limits::CELL_DISTANCE);
        Some(self.0.edits_since(known)?.map(move |cells| cells.intersection(all)))
    }

    /// A box around all its tiles.
    #[inline]
    pub fn bounds(self) -> Rect {
        self.0.bounds()
    }

    /// Whether any tile that it has held is animated.
    pub fn is_animated(self) -> bool {
        self.0.is_animated()
    }

    /// Whether it has tiles, but they are never drawn.
    pub fn is_only_data(self) -> bool {
        self.0.is_only_data()
    }

    /// How its cells are cut into blocks.
    #[inline]
    pub fn layout(self) -> BlockLayout {
        BlockLayout::of(self.0)
    }

    /// A range that has each block whose tiles may touch `area`.
    #[inline]
    pub fn blocks_near(self, layout: &BlockLayout, area: Rect) -> Option<CellRange> {
        self.0.blocks_near(layout, area)
    }

    /// Appends those of `blocks` that may have tiles, in no order and perhaps twice. The cost follows the fewer of those blocks and the layer's tiles.
    pub fn list_blocks(self, layout: &BlockLayout, blocks: CellRange, found: &mut Vec<IVec2>) {
        if blocks.count() <= 64 + 16 * self.0.chunk_count() as u64 {
            return found.extend(blocks.iter());
        }
        for chunk in self.0.chunks_in(layout.cells_of(blocks)) {
            found.extend(layout.blocks_of(chunk).intersection(blocks).iter());
        }
    }

    /// The parts of its chunks that may have solid cells in `area`.
    pub fn chunks_near(self, area: Rect) -> impl Iterator<Item = CellRange> {
        self.0.chunks_in(self.0.grid().cells_over(area))
    }

    /// A box around the tiles that `cells` can have.
    pub fn around(self, cells: CellRange) -> Rect {
        self.0.around(cells)
    }

    /// The tiles of a cell, from the bottom up.
    #[inline]
    pub fn placed(self, cell: IVec2) -> impl Iterator<Item = PlacedTile> {
        self.0.placed(cell)
    }

    /// The tiles that are in no cell, each after its place.
    pub fn loose(self) -> impl Iterator<Item = (TilePlace, PlacedTile)> {
        self.0.loose()
    }

    /// The still picture of the tile at `index`, over the unit square. It is `None` for a tile that is never drawn.
    pub fn picture(self, index: u32) -> Option<TexturedRect<'a>> {
        self.0.picture(index)
    }

    /// If the tile at `index` is animated: its timing, and the index of each frame. Its phase is [`LoopTiming::FIRST_PHASE`].
    pub fn animation(self, index: u32) -> Option<(&'a LoopTiming, impl Iterator<Item = u32>)> {
        self.0.animation(index)
    }

    /// Occluders for the solid part of `cells`, into which light reaches by `rim`. They depend on no cell more than two beyond those.
    pub fn occluders(self, cells: CellRange, rim: f32) -> impl Iterator<Item = Occluder> {
        self.0.occluders(cells, rim)
    }
}
