//! The flipbook table, from which the GPU takes the present frame of each looping sprite.
//!
//! A flipbook is cut into quads once, however many nodes play it. It takes one *track* for each quad
//! that its largest frame needs, which is more than one only where an image is stored in pieces.

use std::collections::hash_map::Entry;

use bytemuck::Zeroable;
use glam::{Vec2, Vec4};
use hitofude_scene::Rect;
use hitofude_scene::sync::{self, Flipbook, NodeIndex};
use rustc_hash::FxHashMap;

use super::local_quad::LocalQuad;
use super::writer::{Output, QuadSink, QuadWriter, Source, Tracks, has_material};
use crate::atlas::FrameHold;
use crate::dirty_table::DirtyTable;
use crate::layout::{FrameId, GpuFlipbookFrame, NEAREST_FRAME, TableTexel, sampling};

/// A flipbook's id, and whether its frames are untrimmed, as they are under a material.
type Key = (u64, bool);

#[derive(Debug)]
struct Book {
    tracks: Tracks,
    players: u32,
    _holds: Vec<FrameHold>,
}

/// # Invariants
/// `books` holds exactly those that `players` name. Texel 0 of the table is unused, and each other is
/// in the block of one book or in a free block.
#[derive(Debug)]
pub(super) struct Flipbooks {
    table: DirtyTable<TableTexel>,
    books: FxHashMap<Key, Book>,
    players: FxHashMap<NodeIndex, Key>,
    /// The starts of free blocks, by their length, which is a power of two.
    free: FxHashMap<u32, Vec<u32>>,
}

impl Default for Flipbooks {
    fn default() -> Self {
        let (books, players, free) = Default::default();
        Self { table: DirtyTable::with_unused_row([0; 4]), books, players, free }
    }
}

impl Flipbooks {
    #[inline]
    pub fn any(&self) -> bool {
        !self.players.is_empty()
    }

    pub fn gpu_table(&mut self) -> &mut DirtyTable<TableTexel> {
        &mut self.table
    }

    pub fn remove(&mut self, node: NodeIndex) {
        if let Some(key) = self.players.remove(&node) {
            self.release(key);
        }
    }

    /// Writes the quads of a node that plays `flipbook`. Returns true if it has other quads than before.
    pub fn write(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        (flipbook, phase): (&Flipbook, u32),
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> bool {
        let key = (flipbook.id(), has_material(source.scene, node));
        if !self.books.contains_key(&key) {
            let book = self.add(source, node, flipbook, writer, out);
            self.books.insert(key, book);
        }
        let Some(book) = self.books.get_mut(&key) else { return false };
        book.players += 1;
        let is_reallocated = writer.write_tracks(source, node, &book.tracks, phase, out);
        if let Some(earlier) = self.players.insert(node, key) {
            self.release(earlier);
        }
        is_reallocated
    }

    fn release(&mut self, key: Key) {
        if let Entry::Occupied(mut book) = self.books.entry(key) {
            book.get_mut().players -= 1;
            if book.get().players == 0 {
                let Tracks { first, stride, count, .. } = book.remove().tracks;
                self.free.entry((stride * count).next_power_of_two()).or_default().push(first);
            }
        }
    }

    #[cold]
    fn add(
        &mut self,
        source: Source<'_>,
        node: NodeIndex,
        flipbook: &Flipbook,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) -> Book {
        let mut sink = writer.begin(source, node, out.images);
        let mut ends = vec![0];
        for frame in flipbook.frames() {
            sync::primitives(frame, out.glyphs, 1.0, &mut sink);
            ends.push(sink.quad_count());
        }
        sink.finish(node, out.diagnostics);
        let (quads, timing) = (writer.tessellator().quads(), flipbook.timing());
        let frames = || ends.windows(2).map(|ends| &quads[ends[0]..ends[1]]);
        let count = frames().map(<[_]>::len).max().unwrap_or(0) as u32;
        let stride = 1 + 2 * flipbook.frames().len() as u32;
        let first = self.take_block((stride * count).next_power_of_two());

        let block = self.table.edit_range(first as usize..(first + stride * count) as usize);
        for (track, texels) in block.chunks_mut(stride as usize).enumerate() {
            texels[0] = [timing.rate() as u32, (timing.rate() >> 32) as u32, stride / 2, 0];
            let rows = bytemuck::cast_slice_mut(&mut texels[1..]).iter_mut();
            for ((row, quads), &start) in rows.zip(frames()).zip(timing.starts()) {
                // A frame with fewer quads leaves the others with no area.
                *row = GpuFlipbookFrame {
                    start,
                    ..quads.get(track).map_or(Zeroable::zeroed(), row_for)
                };
            }
        }
        let regions = quads.iter().filter(|quad| quad.is_region);
        let holds = regions.map(|quad| out.images.hold(FrameId::in_word(quad.frame))).collect();
        let texel_size =
            |quad: &LocalQuad| Some((quad.corners[3] - quad.corners[0]) * quad.texel_share?);
        let mut texel_sizes = Vec::from_iter(quads.iter().filter_map(texel_size));
        texel_sizes.dedup();
        let sampling = quads.iter().fold(0, |all, quad| all | quad.sampling);
        let tracks =
            Tracks { first, stride, count, outline: outline(quads), texel_sizes, sampling };
        Book { tracks, players: 0, _holds: holds }
    }

    fn take_block(&mut self, texels: u32) -> u32 {
        self.free.get_mut(&texels).and_then(Vec::pop).unwrap_or_else(|| {
            (0..texels).for_each(|_| self.table.push([0; 4]));
            self.table.len() as u32 - texels
        })
    }

    #[cfg(test)]
    pub fn debug_validate(&self, source: Source<'_>) {
        for node in (0..source.scene.rows() as u32).map(NodeIndex) {
            let played = source.scene.flipbook(node).filter(|_| source.attachments.contains(node));
            let key = played.map(|(book, _)| (book.id(), has_material(source.scene, node)));
            assert_eq!(self.players.get(&node).copied(), key);
        }
        for (key, book) in &self.books {
            assert_eq!(
                self.players.values().filter(|&it| it == key).count(),
                book.players as usize
            );
        }
        let used =
            self.books.values().map(|it| (it.tracks.stride * it.tracks.count).next_power_of_two());
        let free = self.free.iter().map(|(texels, starts)| texels * starts.len() as u32);
        assert_eq!(1 + used.chain(free).sum::<u32>(), self.table.len() as u32);
    }
}

fn row_for(quad: &LocalQuad) -> GpuFlipbookFrame {
    let nearest = if quad.sampling & sampling::NEAREST != 0 { NEAREST_FRAME } else { 0 };
    let area = [quad.corners[0], quad.corners[3]];
    GpuFlipbookFrame { area, uv: quad.uv, frame: quad.frame | nearest, start: 0 }
}

/// A white quad around all of `quads`.
fn outline(quads: &[LocalQuad]) -> LocalQuad {
    let Rect { min, max } = Rect::around(quads.iter().flat_map(|quad| quad.corners));
    LocalQuad {
        corners: [min, Vec2::new(max.x, min.y), Vec2::new(min.x, max.y), max],
        uv: [0; 4],
        frame: FrameId::WHITE.0,
        is_region: false,
        texel_share: None,
        sampling: 0,
        color: Vec4::ONE,
        triangle: Default::default(),
    }
}
