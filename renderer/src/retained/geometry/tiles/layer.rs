//! Keeping the quads of one layer up to date with its edits and its windows.

use glam::IVec2;
use hitofude_scene::sync::{
    BlockLayout, CellRange, NodeIndex, OverviewPainter, TilePlace, TileStamp,
};

use super::cuts::{Baked, Cuts, Target};
use super::pieces::Pieces;
use super::runs::Runs;
use super::windows::{self, Pan, Window, any_has};
use crate::retained::geometry::context::QuadSink;
use crate::retained::geometry::viewers::Viewers;
use crate::retained::geometry::writer::QuadWriter;

/// An edit of more cells than this is taken block by block.
const FEW_CELLS: u64 = 64;

/// Lists that keep their capacity from one layer to the next.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// A count of the blocks and pieces that got quads.
    pub built: u64,
    /// The windows that the layer had before this update.
    old: Vec<Window>,
    edits: Vec<CellRange>,
    blocks: Vec<IVec2>,
    baked: Vec<Baked>,
    slots: Vec<u8>,
}

/// # Invariants
/// It has a run for each block or piece in `windows` that shows anything, and for each loose tile if it `is_seen`.
#[derive(Debug, Default)]
pub(super) struct Layer {
    stamp: TileStamp,
    is_seen: bool,
    windows: Vec<Window>,
    /// By camera.
    pans: Vec<Pan>,
    runs: Runs,
    cuts: Cuts,
    pieces: Pieces,
}

fn block_of(place: &TilePlace) -> IVec2 {
    IVec2::new(place.block[1], place.block[0])
}

impl Layer {
    /// Frees all that it has.
    pub fn clear(&mut self, node: NodeIndex, writer: &mut QuadWriter) {
        writer.release(node);
        writer.set_overviews(node, None);
        self.runs.clear();
        self.cuts.clear(&mut writer.tracks);
        self.windows.clear();
        (self.is_seen, self.pieces) = (false, Pieces::default());
    }

    /// Rows are freed before any is written, so none gets two values.
    pub fn update(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        viewers: &Viewers<'_>,
        scratch: &mut Scratch,
    ) {
        let (data, is_seen) = (to.data, windows::is_seen(to, viewers, self.is_seen));
        scratch.edits.clear();
        match data.edits_since(std::mem::replace(&mut self.stamp, data.stamp())) {
            _ if !self.is_seen => {}
            Some(edits) if is_seen => scratch.edits.extend(edits.filter(|it| it.count() > 0)),
            _ => self.clear(to.node, to.writer),
        }
        if !is_seen {
            return;
        }
        let layout = data.layout();
        scratch.old.clear();
        scratch.old.append(&mut self.windows);
        let overviews = windows::choose(
            to,
            &layout,
            viewers,
            (&scratch.old, &mut self.pans),
            &mut self.windows,
        );
        let has_moved = self.windows != scratch.old;
        if has_moved {
            self.runs.retain(to, |it| {
                it.level == TilePlace::LOOSE || any_has(&self.windows, it.level, block_of(it))
            });
        }
        to.writer.set_overviews(to.node, overviews);
        self.pieces.update(data, &self.windows, &scratch.edits);
        for at in 0..scratch.edits.len() {
            self.apply_edit(to, &layout, scratch.edits[at], scratch);
        }
        for at in 0..self.windows.len() {
            // An edit can bring the first tile into a piece.
            if has_moved || self.windows[at].level != TilePlace::CELLS && !scratch.edits.is_empty()
            {
                self.fill_window(to, &layout, at, scratch);
            }
        }
        if !std::mem::replace(&mut self.is_seen, true) {
            let mut loose = Vec::from_iter(data.loose());
            loose.sort_by_key(|it| it.0);
            for (place, tile) in loose {
                scratch.baked.clear();
                self.cuts.bake(to, tile, &mut scratch.baked);
                self.runs.add(to, place, std::iter::repeat(0), &scratch.baked);
            }
        }
    }

    /// Writes those of `cells` whose blocks were in a window already, and still are.
    #[inline]
    fn apply_edit(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        layout: &BlockLayout,
        cells: CellRange,
        scratch: &mut Scratch,
    ) {
        let Scratch { old, blocks, baked, .. } = scratch;
        let is_few = cells.count() <= FEW_CELLS;
        if !is_few {
            let near = layout.blocks_of(cells);
            let written = self.runs.places().iter().filter(|it| it.level == TilePlace::CELLS);
            blocks.clear();
            blocks.extend(written.map(block_of).filter(|&it| near.contains(it)));
            for window in old.iter().filter(|it| it.level == TilePlace::CELLS) {
                to.data.list_blocks(layout, window.range.intersection(near), blocks);
            }
            sort(blocks);
        }
        let mut write = |cell: IVec2| {
            let (block, slot) = layout.locate(cell);
            if any_has(old, TilePlace::CELLS, block)
                && any_has(&self.windows, TilePlace::CELLS, block)
            {
                baked.clear();
                to.data.placed(cell).for_each(|tile| self.cuts.bake(to, tile, baked));
                self.runs.set_cell(to, (layout.place(block), slot), baked);
            }
        };
        if is_few {
            return cells.iter().for_each(write);
        }
        for &block in &*blocks {
            (0..layout.slots())
                .map(|slot| layout.cell(block, slot))
                .filter(|&it| cells.contains(it))
                .for_each(&mut write);
        }
    }

    /// Adds the runs that the window `at` lacks.
    fn fill_window(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        layout: &BlockLayout,
        at: usize,
        scratch: &mut Scratch,
    ) {
        let Window { level, range, .. } = self.windows[at];
        if level != TilePlace::CELLS {
            return range.iter().for_each(|piece| self.add_piece(to, level, piece, scratch));
        }
        let Scratch { built, old, blocks, baked, slots, .. } = scratch;
        blocks.clear();
        to.data.list_blocks(layout, range, blocks);
        blocks.retain(|&it| !any_has(old, level, it) && !any_has(&self.windows[..at], level, it));
        sort(blocks);
        for &block in &*blocks {
            if to.out.quads.has_failed() {
                return;
            }
            baked.clear();
            slots.clear();
            for slot in 0..layout.slots() {
                to.data
                    .placed(layout.cell(block, slot))
                    .for_each(|tile| self.cuts.bake(to, tile, baked));
                slots.resize(baked.len(), slot);
            }
            *built += u64::from(!baked.is_empty());
            self.runs.add(to, layout.place(block), slots.iter().copied(), baked);
        }
    }

    fn add_piece(
        &mut self,
        to: &mut Target<'_, '_, impl QuadSink>,
        level: u8,
        piece: IVec2,
        scratch: &mut Scratch,
    ) {
        let place = TilePlace { level, block: [piece.y, piece.x], ..TilePlace::default() };
        if self.runs.places().binary_search(&place).is_err()
            && let Some(image) = self.pieces.image(to.data, level, piece)
        {
            let picture = OverviewPainter::picture(to.data.0, level, (piece, image));
            let quads = to.cut(Some(picture)).to_vec();
            scratch.baked.clear();
            scratch.baked.extend(quads.iter().map(|local| to.bake(local)));
            self.runs.add(to, place, std::iter::repeat(0), &scratch.baked);
            scratch.built += 1;
        }
    }

    #[cfg(test)]
    pub fn blocks(&self) -> impl Iterator<Item = &crate::retained::geometry::Block> {
        self.cuts.blocks()
    }

    #[cfg(test)]
    pub fn debug_validate(&self, node: NodeIndex, quads: &crate::retained::Quads) {
        self.runs.debug_validate(node, quads);
        let mut places = self.runs.places().iter().filter(|it| it.level != TilePlace::LOOSE);
        assert!(places.all(|it| any_has(&self.windows, it.level, block_of(it))));
    }
}

/// Row by row, and each once.
fn sort(blocks: &mut Vec<IVec2>) {
    blocks.sort_unstable_by_key(|it| (it.y, it.x));
    blocks.dedup();
}
