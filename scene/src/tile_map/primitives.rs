//! What a layer's tiles show, as the scene advances.

use glam::{IVec2, Vec2, Vec4};
use hitofude_formats::map::Picture;

use super::blocks::{BlockLayout, TilePlace};
use super::chunks::CellRange;
use super::layer::TileLayer;
use super::looks::PlacedTile;
use crate::loop_timing::LoopTiming;
use crate::primitive::{PrimitiveSink, TexturedRect};
use crate::{Color, Image, Rect};

impl TileLayer {
    #[inline]
    pub(crate) fn is_animated(&self) -> bool {
        !self.state.looks.animated.is_empty()
    }

    /// Moves its animations to `clock`, and says whether any may show another frame.
    #[inline]
    pub(crate) fn seek(&mut self, clock: u64) -> bool {
        if clock.wrapping_sub(self.clock) < self.time_left {
            return false;
        }
        let timings =
            self.state.looks.animated.iter().filter_map(|&index| self.tileset().timing_at(index));
        let time_left = timings.map(|it| it.time_left(clock, LoopTiming::FIRST_PHASE)).min();
        (self.clock, self.time_left) = (clock, time_left.unwrap_or(u64::MAX));
        true
    }

    /// Has the next [`seek`](Self::seek) report a change, as a scene needs when it takes the layer in.
    pub(crate) fn forget_clock(&mut self) {
        self.time_left = 0;
    }

    /// The tiles of a cell, from the bottom up.
    #[inline]
    pub(crate) fn placed(&self, cell: IVec2) -> impl Iterator<Item = PlacedTile> {
        self.stack(cell).map(move |tile| {
            let mut placed =
                PlacedTile { tint: tile.tint(), ..self.state.looks.get(tile.word()).placed };
            placed.transform.translation += self.state.grid.anchor(cell);
            placed
        })
    }

    /// The tiles that are in no cell, each after its place.
    pub(crate) fn loose(&self) -> impl Iterator<Item = (TilePlace, PlacedTile)> {
        let layout = BlockLayout::of(self);
        self.state
            .loose
            .iter()
            .enumerate()
            .map(move |(index, &it)| (layout.loose_place(index, it.bounds()), it))
    }

    /// Every tile, with those in cells first.
    pub(crate) fn all_placed(&self) -> impl Iterator<Item = PlacedTile> {
        self.cells(.., ..)
            .flat_map(|(cell, _)| self.placed(cell))
            .chain(self.state.loose.iter().copied())
    }

    /// A range that has each cell whose tiles may touch `area`. It is `None` if there is none.
    pub(crate) fn cells_near(&self, area: Rect) -> Option<CellRange> {
        Some(self.grid().cells_near(self.within_cells(area)?, self.state.looks.reach()))
    }

    /// The same for blocks.
    #[inline]
    pub(crate) fn blocks_near(&self, layout: &BlockLayout, area: Rect) -> Option<CellRange> {
        Some(layout.blocks_near(self.within_cells(area)?, self.state.looks.reach()))
    }

    /// The part of `area` that its cells' tiles may reach.
    #[inline]
    pub(super) fn within_cells(&self, area: Rect) -> Option<Rect> {
        Some(self.state.cell_bounds?.intersection(area)).filter(|it| it.min.cmple(it.max).all())
    }

    /// A box around the tiles that `cells` can have.
    pub(crate) fn around(&self, cells: CellRange) -> Rect {
        let (anchors, reach) = (self.grid().around_anchors(cells), self.state.looks.reach());
        Rect { min: anchors.min + reach.min, max: anchors.max + reach.max }
    }

    /// The still picture of the tile at `index`, over the unit square. It is `None` for a tile that is never drawn.
    pub(crate) fn picture(&self, index: u32) -> Option<TexturedRect<'_>> {
        let tileset = self.tileset();
        let color = match tileset.tile_at(index).picture {
            Picture::Color([.., 0]) => return None,
            Picture::Color(color) => Color::from_array(color).premultiplied(),
            Picture::Sheet(..) => Vec4::ONE,
        };
        let (filter, rect) = (
            self.filter().or(tileset.filter_at(index)),
            TexturedRect::new(tileset.image_at(index), Vec2::ZERO, Vec2::ONE),
        );
        Some(TexturedRect { color, filter, ..rect })
    }

    /// If the tile at `index` is animated: its timing, and the index of each frame.
    pub(crate) fn animation(&self, index: u32) -> Option<(&LoopTiming, impl Iterator<Item = u32>)> {
        let frames = self.tileset().tile_at(index).animation.iter().map(|it| it.0 as u32);
        Some((self.tileset().timing_at(index)?, frames))
    }

    fn primitive(&self, placed: PlacedTile) -> Option<TexturedRect<'_>> {
        let frame = self.animation(placed.index).and_then(|(timing, mut frames)| {
            frames.nth(timing.index_at(self.clock, LoopTiming::FIRST_PHASE))
        });
        let rect = self.picture(frame.unwrap_or(placed.index))?;
        Some(TexturedRect {
            transform: Some(placed.transform),
            color: rect.color * placed.tint.premultiplied(),
            has_firm_edges: placed.has_firm_edges,
            ..rect
        })
    }

    /// Sends every tile, from back to front.
    pub(crate) fn send(&self, sink: &mut impl PrimitiveSink) {
        let layout = BlockLayout::of(self);
        let in_cells = self.cells(.., ..).flat_map(|(cell, _)| {
            let (block, slot) = layout.locate(cell);
            self.placed(cell).map(move |it| (TilePlace { slot, ..layout.place(block) }, it))
        });
        let mut all = Vec::from_iter(in_cells.chain(self.loose()));
        all.sort_by_key(|it| it.0);
        all.into_iter().filter_map(|it| self.primitive(it.1)).for_each(|rect| sink.rect(rect));
    }

    /// Whether `point` lies on a texel that has any alpha.
    pub(crate) fn is_hit(&self, point: Vec2) -> bool {
        let near = self
            .cells_near(Rect::around([point]))
            .into_iter()
            .flat_map(|it| self.state.chunks.tops(it.grown(1)));
        let tiles =
            near.flat_map(|(cell, _)| self.placed(cell)).chain(self.state.loose.iter().copied());
        tiles
            .filter_map(|it| self.primitive(it))
            .any(|rect| rect.color.w > 0.0 && rect.is_solid_at(point))
    }

    /// Whether it has tiles, but none that it has held is ever drawn.
    pub(crate) fn is_only_data(&self) -> bool {
        self.tile_count() > 0 && self.indices().all(|index| self.picture(index).is_none())
    }

    /// The pictures of all the tiles that it has held, and of their frames. Some may come twice.
    pub(crate) fn images(&self) -> impl Iterator<Item = &Image> {
        let frames = |index| self.animation(index).into_iter().flat_map(|it| it.1).chain([index]);
        self.indices().flat_map(frames).filter_map(|index| self.tileset().image_at(index))
    }

    fn indices(&self) -> impl Iterator<Item = u32> {
        self.state
            .looks
            .iter()
            .map(|it| it.placed.index)
            .chain(self.state.loose.iter().map(|it| it.index))
    }
}
