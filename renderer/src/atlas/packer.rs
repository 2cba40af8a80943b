//! Placing rectangles in the layers of a texture array, and choosing the array's size.
//!
//! The array is only as large as its contents need. When it is full or has become sparse, all
//! rectangles are packed again into a new one.

use std::cmp::Reverse;

use glam::IVec2;

use super::allocator::{Allocator, Place, RectId};
use super::area::texels_in;
use crate::layout::{MAX_LAYER_SIDE, MAX_LAYERS};

/// The size of the smallest array, which has one layer.
const SMALLEST_SIDE: i32 = 1024;

/// A size that does not hold everything is followed by one this much larger.
const SIZE_STEP: f64 = 1.04;

/// The largest array that may be made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArrayLimits {
    pub side: u32,
    pub layers: u32,
}

impl ArrayLimits {
    pub fn of(device: &wgpu::Limits) -> Self {
        Self {
            side: device.max_texture_dimension_2d.min(MAX_LAYER_SIDE),
            layers: device.max_texture_array_layers.min(MAX_LAYERS),
        }
    }

    pub(super) fn texels(self) -> u64 {
        u64::from(self.side).pow(2) * u64::from(self.layers)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BlockId(u32);

/// A rectangle that has a place or waits for one. Its size is 0 while its id is free.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    size: IVec2,
    placed: Option<(Place, RectId)>,
}

/// Texels to copy from the old array to the new one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub from: Place,
    pub to: Place,
    pub size: IVec2,
}

/// # Invariants
/// Placed blocks do not overlap. Every other block in use is in `waiting`.
pub(super) struct Packer {
    limits: ArrayLimits,
    layer_size: IVec2,
    layers: u32,
    allocator: Allocator,
    blocks: Vec<Block>,
    free: Vec<BlockId>,
    /// It may also list blocks that have been removed since.
    waiting: Vec<BlockId>,
    /// The texels of all blocks.
    used: u64,
}

impl Packer {
    pub fn new(limits: ArrayLimits) -> Self {
        let layer_size = IVec2::splat(SMALLEST_SIDE);
        Self {
            limits,
            layer_size,
            layers: 1,
            allocator: Allocator::new(layer_size, 1),
            blocks: Vec::new(),
            free: Vec::new(),
            waiting: Vec::new(),
            used: 0,
        }
    }

    pub fn limits(&self) -> ArrayLimits {
        self.limits
    }

    /// The size of a layer, and the number of layers.
    pub fn shape(&self) -> (IVec2, u32) {
        (self.layer_size, self.layers)
    }

    /// The texels of the whole array.
    pub fn capacity(&self) -> u64 {
        texels_in(self.layer_size) * u64::from(self.layers)
    }

    /// The capacity of the array that [`repack`](Self::repack) would aim for, given `wanted`.
    pub fn capacity_for(&self, wanted: u64) -> u64 {
        wanted.max(self.used + self.used / 5).max(texels_in(IVec2::splat(SMALLEST_SIDE)))
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn add(&mut self, size: IVec2) -> BlockId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.blocks.push(Block::default());
            BlockId(self.blocks.len() as u32 - 1)
        });
        self.blocks[id.0 as usize].size = size;
        self.used += texels_in(size);
        self.waiting.push(id);
        id
    }

    pub fn remove(&mut self, id: BlockId) {
        let Block { size, placed } = std::mem::take(&mut self.blocks[id.0 as usize]);
        placed.inspect(|(_, it)| self.allocator.release(*it));
        self.used -= texels_in(size);
        self.free.push(id);
    }

    /// Where a block starts. It must have been placed.
    pub fn place(&self, id: BlockId) -> Place {
        debug_assert!(self.blocks[id.0 as usize].placed.is_some());
        self.blocks[id.0 as usize].placed.map(|(place, _)| place).unwrap_or_default()
    }

    /// Places the waiting blocks in the free space, and returns whether they all fit. If they do
    /// not, they all go on waiting.
    pub fn place_waiting(&mut self) -> bool {
        let has_room = self.used <= self.capacity();
        let Self { blocks, allocator, waiting, .. } = self;
        waiting.retain(|id| blocks[id.0 as usize].size != IVec2::ZERO);
        sort_for_packing(waiting, blocks);
        waiting.dedup();
        let fit = has_room
            && waiting.iter().all(|id| {
                let block = &mut blocks[id.0 as usize];
                block.placed = allocator.allocate(block.size);
                block.placed.is_some()
            });
        if fit {
            waiting.clear();
        }
        for (_, it) in waiting.iter().filter_map(|id| blocks[id.0 as usize].placed.take()) {
            allocator.release(it);
        }
        fit
    }

    /// Packs all blocks into the smallest array found that has about `wanted` texels or more.
    /// Returns the moves of those that had a place, or `None` if the limits leave no room.
    pub fn repack(&mut self, wanted: u64) -> Option<Vec<Move>> {
        let ids = (0..).map(BlockId).zip(&self.blocks).filter(|(_, it)| it.size != IVec2::ZERO);
        let mut ids = Vec::from_iter(ids.map(|(id, _)| id));
        sort_for_packing(&mut ids, &self.blocks);
        let sizes = Vec::from_iter(ids.iter().map(|id| self.blocks[id.0 as usize].size));
        let largest = sizes.iter().fold(IVec2::ONE, |most, it| most.max(*it));

        let most = self.limits.texels();
        let larger = |&texels: &u64| (texels < most).then_some((texels as f64 * SIZE_STEP) as u64);
        let capacities = std::iter::successors(Some(self.capacity_for(wanted)), larger);
        let mut shapes = capacities.flat_map(|it| shapes(it.min(most), largest, self.limits));
        let (shape, allocator, places) = shapes.find_map(|(size, count)| {
            let mut allocator = Allocator::new(size, count);
            let places = sizes.iter().map(|&it| allocator.allocate(it));
            let places = places.collect::<Option<Vec<_>>>()?;
            Some(((size, count), allocator, places))
        })?;
        drop(shapes);

        ((self.layer_size, self.layers), self.allocator) = (shape, allocator);
        self.waiting.clear();
        let moves = ids.iter().zip(places).filter_map(|(id, placed)| {
            let block = &mut self.blocks[id.0 as usize];
            let (from, _) = block.placed.replace(placed)?;
            Some(Move { from, to: placed.0, size: block.size })
        });
        Some(moves.collect())
    }

    #[cfg(test)]
    pub fn debug_validate(&self) {
        let placed = self.blocks.iter().filter_map(|it| Some((it.placed?.0, it.size)));
        let mut placed = Vec::from_iter(placed);
        assert!(self.waiting.is_empty() && placed.len() + self.free.len() == self.blocks.len());
        assert_eq!(placed.iter().map(|(_, size)| texels_in(*size)).sum::<u64>(), self.used);
        placed.sort_by_key(|(place, _)| (place.layer, place.corner.x));
        for (at, &(a, size)) in placed.iter().enumerate() {
            assert!((a.corner + size).cmple(self.layer_size).all());
            let beside =
                |(b, _): &&(Place, IVec2)| b.layer == a.layer && b.corner.x < a.corner.x + size.x;
            for (b, b_size) in placed[at + 1..].iter().take_while(beside) {
                assert!(b.corner.y >= a.corner.y + size.y || a.corner.y >= b.corner.y + b_size.y);
            }
        }
    }
}

/// Large blocks go first, so that small ones fill the gaps between them.
fn sort_for_packing(ids: &mut [BlockId], blocks: &[Block]) {
    ids.sort_unstable_by_key(|id| {
        let size = blocks[id.0 as usize].size;
        (Reverse((size.max_element(), size.y, size.x)), id.0)
    });
}

/// Layer sizes and counts that have about `capacity` texels, and in which `largest` fits.
///
/// Large blocks leave wide gaps unless the sides suit them, so several widths are tried: that of a square,
/// and then steps of a third of the widest block to either side of it.
fn shapes(
    capacity: u64,
    largest: IVec2,
    limits: ArrayLimits,
) -> impl Iterator<Item = (IVec2, u32)> {
    let side = limits.side as i32;
    let fewest = capacity.div_ceil(u64::from(limits.side).pow(2)) as u32;
    (fewest..=limits.layers.min(fewest + fewest / 2)).flat_map(move |count| {
        let texels = (capacity / u64::from(count)) as i32;
        let (square, thirds) = (texels.isqrt(), texels.isqrt() / largest.x * 3);
        let steps = [0, 3, 1, 2, 4, -1, -2, -3, 5, 6].map(|step| (thirds + step) * largest.x / 3);
        let widths = [square].into_iter().chain(steps).chain([side]);
        let sizes =
            widths.filter(move |&it| it >= largest.x).map(move |it| IVec2::new(it, texels / it));
        sizes
            .filter(move |it| it.y >= largest.y && it.max_element() <= side)
            .map(move |it| (it, count))
    })
}
