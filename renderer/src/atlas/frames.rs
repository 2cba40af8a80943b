//! The frames that quads name, and their rows of the frame table.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{BVec2, IVec2, Vec2};
use hitofude_scene::Rect;

use super::allocator::Place;
use super::area::Area;
use super::levels::MipChain;
use super::packer::{BlockId, Packer};
use super::pieces::Piece;
use crate::dirty_table::DirtyTable;
use crate::layout::{FrameId, GpuFrame, GpuLevel, LEVELS, UvPacking, pack_texel};

/// Keeps the frame of a region in the store. A whole image's frames stay for as long as it lives.
#[derive(Clone, Debug, Default)]
pub(crate) struct FrameHold(Arc<()>);

/// What a tessellator needs of one frame. Rectangles and `origin` are in texels of the image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub frame: FrameId,
    /// Whether the frame is a region's, and so needs a [`FrameHold`].
    pub is_region: bool,
    /// The part of the region that is drawn from this frame.
    pub area: Rect,
    /// The same without the image's clear margins. It may be empty.
    pub trimmed: Rect,
    /// The sides of `trimmed` that lie inside `area`: a bit each for left, top, right and bottom.
    pub trimmed_sides: u32,
    /// The region's top left, from which uvs are measured.
    pub origin: Vec2,
    pub uv_packing: UvPacking,
}

/// A frame whose mip levels must be made.
pub(super) struct StaleFrame {
    pub id: FrameId,
    pub chain: MipChain,
    /// By level from 1: the texels to make.
    pub areas: [Area; LEVELS - 1],
    pub place: Place,
    /// Whether it is the last of its region's frames.
    pub ends_region: bool,
}

#[derive(Debug)]
struct Frame {
    size: IVec2,
    /// The texels that it reads at full size, relative to its top left. If it lies wholly in a clear
    /// margin, that is one clear texel outside it.
    stored: Area,
    /// The piece's block, and where `stored` starts in it.
    source: (BlockId, IVec2),
    mips: Option<BlockId>,
    /// If it is in `Frames::stale`: a box around the texels that its mip levels do not reflect.
    stale: Option<Area>,
    ends_region: bool,
}

impl Frame {
    fn chain(&self) -> MipChain {
        let whole = Area { min: IVec2::ZERO, max: self.size };
        MipChain::new(self.size, self.stored.intersection(whole))
    }
}

/// # Invariants
/// A frame's levels past the first are in the table only if it has a block for them.
#[derive(Debug, Default)]
pub(super) struct Frames {
    frames: Vec<Option<Frame>>,
    /// By frame. They are kept when a frame is removed, so that adding one allocates nothing.
    holds: Vec<FrameHold>,
    free: Vec<FrameId>,
    /// Frames whose rows must be written once their blocks have places.
    unwritten: Vec<FrameId>,
    /// Frames whose mip levels are missing or out of date. Some may have been removed since.
    stale: Vec<FrameId>,
    pub table: DirtyTable<GpuFrame>,
}

impl Frames {
    pub fn count(&self) -> usize {
        self.frames.len() - self.free.len()
    }

    /// Adds the frame for `region` of a piece, which must draw some of it. `trimmed` is the image's.
    pub fn add(&mut self, region: Area, (piece, block): (Piece, BlockId), trimmed: Area) -> Part {
        let (start, last) = (piece.stored.min, piece.stored.max - 1);
        let stored = Area {
            min: region.min.clamp(start, last),
            max: (region.max - 1).clamp(start, last) + 1,
        };
        let id = self.free.pop().unwrap_or_else(|| {
            self.frames.push(None);
            self.holds.push(FrameHold::default());
            self.table.push(Zeroable::zeroed());
            FrameId(self.frames.len() as u32 - 1)
        });
        self.frames[id.row()] = Some(Frame {
            size: region.size(),
            stored: stored.shifted(-region.min),
            source: (block, stored.min - start),
            mips: None,
            stale: None,
            ends_region: region.max.cmple(piece.drawn.max).all(),
        });
        self.unwritten.push(id);

        let area = region.intersection(piece.drawn);
        let trimmed = area.intersection(trimmed);
        let sides = [trimmed.min.cmpgt(area.min), trimmed.max.cmplt(area.max)].map(BVec2::bitmask);
        Part {
            frame: id,
            is_region: false,
            area: area.to_rect(),
            trimmed: trimmed.to_rect(),
            trimmed_sides: sides[0] | sides[1] << 2,
            origin: region.min.as_vec2(),
            uv_packing: UvPacking::reaching((area.max - region.min).as_uvec2()),
        }
    }

    /// Joins the new frames of one region in a ring, by which a shader reads across them, and to those of
    /// the same region of the image's maps.
    pub fn link(&mut self, parts: &[Part], maps: [FrameId; 2]) {
        for (part, next) in parts.iter().zip(parts.iter().cycle().skip(1)) {
            let (row, [min, max]) = (
                self.table.edit(part.frame.row()),
                [part.area.min, part.area.max].map(|it| it - part.origin),
            );
            row.extent = [min.x, min.y, max.x, max.y].map(|it| it as u16);
            row.link(next.frame, maps);
        }
    }

    pub fn remove(&mut self, id: FrameId, packer: &mut Packer) {
        self.frames[id.row()].take().and_then(|frame| frame.mips).inspect(|it| packer.remove(*it));
        self.free.push(id);
        // A scene that has not been drawn since its image was dropped may still hold the old one.
        if self.is_held(id) {
            self.holds[id.row()] = FrameHold::default();
        }
    }

    /// Drops the free rows at the table's end, and has the lowest of the others used first.
    pub fn compact(&mut self) {
        let len = self.frames.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.frames.truncate(len);
        self.holds.truncate(len);
        self.table.truncate(len);
        self.free.retain(|id| id.row() < len);
        self.free.sort_unstable_by_key(|id| std::cmp::Reverse(id.0));
    }

    pub fn hold(&self, id: FrameId) -> FrameHold {
        self.holds[id.row()].clone()
    }

    pub fn is_held(&self, id: FrameId) -> bool {
        Arc::strong_count(&self.holds[id.row()].0) > 1
    }

    /// Notes that the mip levels of a part of the frame's region, or with `None` of all of it, must be made
    /// before anything is next drawn shrunk.
    pub fn mark_stale(&mut self, id: FrameId, part: Option<Area>) {
        let Some(frame) = &mut self.frames[id.row()] else { return };
        let part = part.unwrap_or(Area { min: IVec2::ZERO, max: frame.size });
        self.stale.extend(frame.stale.is_none().then_some(id));
        frame.stale = Some(frame.stale.map_or(part, |known| known.union(part)));
    }

    /// Forgets the removed frames among the stale ones, which would pile up while nothing is shrunk.
    pub fn prune_stale(&mut self) {
        self.stale.retain(|id| self.frames[id.row()].as_ref().is_some_and(|it| it.stale.is_some()));
    }

    pub fn any_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    pub fn any_unwritten(&self) -> bool {
        !self.unwritten.is_empty()
    }

    /// Gives a block to each stale frame that needs one.
    pub fn reserve_mips(&mut self, packer: &mut Packer) {
        for &id in &self.stale {
            if let Some(frame) = self.frames[id.row()].as_mut().filter(|it| it.mips.is_none())
                && let size @ IVec2 { x: 1.., .. } = frame.chain().size
            {
                frame.mips = Some(packer.add(size));
                self.unwritten.push(id);
            }
        }
    }

    /// Takes the stale frames. Those of one region follow each other.
    pub fn take_stale<'a>(
        &'a mut self,
        packer: &'a Packer,
    ) -> impl Iterator<Item = StaleFrame> + 'a {
        self.stale.drain(..).filter_map(|id| {
            let frame = self.frames[id.row()].as_mut()?;
            let (changed, block) = (frame.stale.take()?, frame.mips?);
            let (chain, ends_region) = (frame.chain(), frame.ends_region);
            let areas = chain.affected_by(frame.size, changed);
            Some(StaleFrame { id, chain, areas, place: packer.place(block), ends_region })
        })
    }

    /// Writes the rows of the frames that are new or have new blocks, or with `all` of every frame.
    pub fn write_rows(&mut self, packer: &Packer, all: bool) {
        if all {
            self.unwritten.splice(.., (0..self.frames.len() as u32).map(FrameId));
        }
        for id in self.unwritten.drain(..) {
            let Some(frame) = &self.frames[id.row()] else { continue };
            let chain = frame.mips.map(|block| (frame.chain(), packer.place(block)));
            let (levels, start) =
                chain.as_ref().map(|it| (it.0.levels(), it.1)).unwrap_or_default();
            let row = |size: IVec2, stored: Area, place: Place| GpuLevel {
                first: place.packed(),
                last: pack_texel(
                    (place.corner + stored.size() - 1).as_uvec2(),
                    levels.len() as u32,
                ),
                origin: (place.corner - stored.min).to_array().map(|it| it as i16),
                size: size.to_array().map(|it| it as u16),
            };
            let rows = &mut self.table.edit(id.row()).levels;
            rows[0] =
                row(frame.size, frame.stored, packer.place(frame.source.0).shifted(frame.source.1));
            for (slot, level) in rows[1..].iter_mut().zip(levels) {
                *slot = row(level.size, level.stored, start.shifted(level.offset));
            }
        }
    }
}
