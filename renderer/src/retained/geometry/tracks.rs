//! The track table, from which the GPU works out what looping sprites and particles show. It also holds the
//! records of shapes, the shapes and poses of skeletons, the parameters of materials and the debug marks.
//!
//! A *track* holds what one quad shows in each of some frames. A set of frames takes one track for each
//! quad that its largest frame needs, which is more than one only where an image is stored in pieces.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use hitofude_scene::Rect;
use rustc_hash::FxHashMap;

use super::local_quad::{LocalQuad, corners_of_box};
use crate::atlas::{FrameHold, ImageStore};
use crate::dirty_table::DirtyTable;
use crate::layout::{FrameId, GpuTrackFrame, NEAREST_FRAME, TableTexel, sampling};

/// A range of the table's texels.
#[derive(Debug)]
pub(in crate::retained) struct Block {
    pub first: u32,
    pub len: u32,
}

/// # Invariants
/// Texel 0 is unused, and each other is in one block that is taken or free.
#[derive(Debug)]
pub(in crate::retained) struct TrackTable {
    pub texels: DirtyTable<TableTexel>,
    /// The starts of free blocks, by their length, which is a power of two.
    free: FxHashMap<u32, Vec<u32>>,
    /// Empty lists for [`Tracks::texel_sizes`], so that an emitter which starts again allocates nothing.
    spare_sizes: Vec<Vec<Vec2>>,
}

/// The tracks of one set of frames.
#[derive(Debug)]
pub(super) struct Tracks {
    pub block: Block,
    /// The texels of each.
    pub stride: u32,
    pub count: u32,
    /// A quad around every frame.
    pub outline: LocalQuad,
    /// What its frames need of the shaders: the sizes of the texels that can need mip levels, and all
    /// their sampling bits.
    pub texel_sizes: Vec<Vec2>,
    pub sampling: u32,
    _holds: Vec<FrameHold>,
}

impl Default for TrackTable {
    fn default() -> Self {
        Self {
            texels: DirtyTable::with_unused_row([0; 4]),
            free: FxHashMap::default(),
            spare_sizes: Vec::new(),
        }
    }
}

impl TrackTable {
    /// A block of at least `texels`.
    pub fn take(&mut self, texels: u32) -> Block {
        let len = texels.next_power_of_two();
        let first = self.free.get_mut(&len).and_then(Vec::pop).unwrap_or_else(|| {
            self.texels.grow(len as usize, [0; 4]);
            self.texels.len() as u32 - len
        });
        Block { first, len }
    }

    pub fn give_back(&mut self, block: Block) {
        self.free.entry(block.len).or_default().push(block.first);
    }

    /// Stores a value of whole texels from `first` on. Only the texels that differ are sent.
    #[inline]
    pub fn update(&mut self, first: u32, value: &impl Pod) {
        let texels: &[TableTexel] = bytemuck::cast_slice(std::slice::from_ref(value));
        (first as usize..).zip(texels).for_each(|(row, &texel)| self.texels.update(row, texel));
    }

    /// Stores whole texels from `first` on, and has them all sent.
    #[inline]
    pub fn write<T: Pod>(&mut self, first: u32, values: &[T]) {
        let texels = bytemuck::cast_slice::<T, TableTexel>(values);
        self.edit(first, texels.len() as u32).copy_from_slice(texels);
    }

    /// Texels to change, all of which will be sent.
    #[inline]
    pub fn edit(&mut self, first: u32, count: u32) -> &mut [TableTexel] {
        self.texels.edit_range(first as usize..(first + count) as usize)
    }

    #[inline]
    pub fn set(&mut self, at: u32, texel: TableTexel) {
        *self.texels.edit(at as usize) = texel;
    }

    /// Adds the tracks of some frames. Each is the part of `quads` between two of `ends`. A flipbook has a
    /// `rate`, and a start for each frame.
    pub(super) fn add_tracks(
        &mut self,
        (quads, ends): (&[LocalQuad], &[usize]),
        (rate, starts): (u64, &[u32]),
        images: &ImageStore,
    ) -> Tracks {
        let frames = || ends.windows(2).map(|ends| &quads[ends[0]..ends[1]]);
        let count = frames().map(<[_]>::len).max().unwrap_or(0) as u32;
        let stride = 1 + 2 * frames().len() as u32;
        let block = self.take(stride * count);
        for track in 0..count {
            let first = block.first + track * stride;
            self.write(first, &[[rate as u32, (rate >> 32) as u32, stride / 2, 0]]);
            for (at, quads) in frames().enumerate() {
                // A frame with fewer quads leaves the others with no area.
                let row = quads.get(track as usize).map_or(Zeroable::zeroed(), row_for);
                let start = starts.get(at).copied().unwrap_or(0);
                self.write(first + 1 + 2 * at as u32, &[GpuTrackFrame { start, ..row }]);
            }
        }
        let regions = quads.iter().filter(|quad| quad.is_region);
        let texel_size =
            |quad: &LocalQuad| Some((quad.corners[3] - quad.corners[0]) * quad.texel_share?);
        let mut texel_sizes = self.spare_sizes.pop().unwrap_or_default();
        texel_sizes.extend(quads.iter().filter_map(texel_size));
        texel_sizes.dedup();
        Tracks {
            block,
            stride,
            count,
            outline: outline(quads),
            texel_sizes,
            sampling: quads.iter().fold(0, |all, quad| all | quad.sampling),
            _holds: regions.map(|quad| images.hold(FrameId::in_word(quad.frame))).collect(),
        }
    }

    pub(super) fn remove_tracks(&mut self, Tracks { block, mut texel_sizes, .. }: Tracks) {
        self.give_back(block);
        texel_sizes.clear();
        self.spare_sizes.push(texel_sizes);
    }

    /// Panics unless `taken` and the free blocks cover the table once.
    #[cfg(test)]
    pub fn debug_validate<'a>(&self, taken: impl Iterator<Item = &'a Block>) {
        let free = self.free.iter().flat_map(|(&len, all)| all.iter().map(move |&it| (it, len)));
        let mut blocks = Vec::from_iter(taken.map(|it| (it.first, it.len)).chain(free));
        blocks.sort_unstable();
        let end = blocks.iter().try_fold(1, |end, &(first, len)| (first == end).then(|| end + len));
        assert_eq!(end, Some(self.texels.len() as u32));
    }
}

fn row_for(quad: &LocalQuad) -> GpuTrackFrame {
    let nearest = if quad.sampling & sampling::NEAREST != 0 { NEAREST_FRAME } else { 0 };
    let area = [quad.corners[0], quad.corners[3]];
    GpuTrackFrame { area, uv: quad.uv, frame: quad.frame | nearest, start: 0 }
}

/// A white quad around all of `quads`.
fn outline(quads: &[LocalQuad]) -> LocalQuad {
    let Rect { min, max } = Rect::around(quads.iter().flat_map(|quad| quad.corners));
    let sampling =
        quads.first().map_or(0, |quad| quad.sampling & (sampling::PADDED | sampling::SHARP));
    LocalQuad { sampling, ..LocalQuad::white(corners_of_box(min, max)) }
}
