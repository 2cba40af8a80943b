//! The texels that the light shader reads, and which of them the GPU has yet to get.

use glam::UVec2;
use hitofude_scene::bytes_of;

use super::layout::{HEAP_WIDTH, Texel};

const ROW: usize = HEAP_WIDTH as usize;

/// Changes are tracked in segments of this many texels, which is 512 bytes.
const SEGMENT: usize = 32;

/// Changes that lie fewer segments apart than this are sent together, since each write has a cost of its own.
const SHORTEST_GAP: usize = 4;

/// 256 MiB: as many rows as every adapter's textures can have.
pub(super) const MAX_TEXELS: usize = ROW * 8192;

/// A range of the heap. The default one is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    pub start: usize,
    len: usize,
    capacity: usize,
}

/// Blocks are handed out in order, and never freed. Whoever holds them compacts it now and then.
#[derive(Debug, Default)]
pub(crate) struct Heap {
    /// Whole rows.
    texels: Vec<Texel>,
    used: usize,
    /// By segment.
    dirty: Vec<bool>,
}

impl Heap {
    pub fn bytes(&self) -> u64 {
        bytes_of!(self.texels)
    }

    /// Makes `block` hold `len` texels, and says whether there was room. If the block moves, its
    /// texels are lost.
    pub(super) fn fit(&mut self, block: &mut Block, len: usize) -> bool {
        if len > block.capacity {
            // The slack lets a map change from frame to frame and stay where it is.
            let capacity = len + len.min(1 << 16) / 2;
            if self.used + capacity > MAX_TEXELS {
                return false;
            }
            *block = Block { start: self.used, len, capacity };
            self.used += capacity;
            self.texels.resize(self.texels.len().max(self.used.next_multiple_of(ROW)), [0; 4]);
            self.dirty.resize(self.texels.len() / SEGMENT, true);
        }
        block.len = len;
        true
    }

    /// Fills a block that has been fitted.
    pub(super) fn write(&mut self, block: Block, texels: &[Texel]) {
        for (at, piece) in (block.start..).step_by(SEGMENT).zip(texels.chunks(SEGMENT)) {
            if self.texels[at..at + piece.len()] != *piece {
                self.texels[at..at + piece.len()].copy_from_slice(piece);
                self.dirty[at / SEGMENT..=(at + piece.len() - 1) / SEGMENT].fill(true);
            }
        }
    }

    /// Whether most of it lies between the blocks that are still held, which take `held` texels.
    pub(super) fn is_fragmented(&self, held: usize) -> bool {
        self.used - held > held + 4 * ROW
    }

    /// Closes the gaps between `blocks`, which are all that are still held.
    pub(super) fn compact<'a>(&mut self, blocks: impl Iterator<Item = &'a mut Block>) {
        let mut blocks = Vec::from_iter(blocks);
        blocks.sort_by_key(|block| block.start);
        self.used = 0;
        for block in blocks {
            self.texels.copy_within(block.start..block.start + block.len, self.used);
            block.start = self.used;
            self.used += block.capacity;
        }
        self.texels.truncate(self.used.next_multiple_of(ROW));
        self.texels.shrink_to(2 * self.texels.len());
        self.dirty.truncate(self.texels.len() / SEGMENT);
        self.resend();
    }

    pub fn rows(&self) -> u32 {
        (self.texels.len() / ROW) as u32
    }

    pub fn resend(&mut self) {
        self.dirty.fill(true);
    }

    /// Passes what has changed to `send`, as rectangles with their corner and size, and says whether there was any. A
    /// rectangle is part of one row, or else whole rows.
    pub fn flush(&mut self, mut send: impl FnMut([UVec2; 2], &[Texel])) -> bool {
        let mut send_run = |start: usize, end: usize| {
            let (mut start, mut end) = (start * SEGMENT, end * SEGMENT);
            if end - start > ROW {
                (start, end) = (start - start % ROW, end.next_multiple_of(ROW));
            }
            while start < end {
                let (x, y) = (start % ROW, start / ROW);
                let width = (end - start).min(ROW - x);
                let height = if width == ROW { (end - start) / ROW } else { 1 };
                let area = [[x, y], [width, height]].map(|it| it.map(|it| it as u32).into());
                send(area, &self.texels[start..start + width * height]);
                start += width * height;
            }
        };
        let mut dirty = (0..self.dirty.len()).filter(|&at| self.dirty[at]);
        let Some(mut start) = dirty.next() else { return false };
        let mut end = start + 1;
        for at in dirty {
            // Where maps are large, wider gaps are bridged, so that their writes stay few.
            if at - end >= SHORTEST_GAP.max((end - start) / 4) {
                send_run(std::mem::replace(&mut start, at), end);
            }
            end = at + 1;
        }
        send_run(start, end);
        self.dirty.fill(false);
        true
    }
}

impl Block {
    pub fn capacity(&self) -> usize {
        self.capacity
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_stays_equal_and_a_small_change_sends_little() {
        let (mut heap, mut block, mut rng) =
            (Heap::default(), Block::default(), fastrand::Rng::with_seed(1));
        let mut texels = vec![[0; 4]; 5 * ROW];
        heap.fit(&mut block, texels.len());
        let mut copy = vec![[9; 4]; heap.texels.len()];
        for turn in 1..200 {
            let (start, len) = (rng.usize(..3 * ROW), rng.usize(1..[8, 2 * ROW][turn % 2]));
            texels[start..start + len].fill([turn as u32; 4]);
            texels[rng.usize(..5 * ROW)] = [turn as u32; 4];
            heap.write(block, &texels);
            let mut sent = 0;
            heap.flush(|[corner, size], texels| {
                assert!(corner.x + size.x <= HEAP_WIDTH && (size.y == 1 || size.x == HEAP_WIDTH));
                let at = (corner.y * HEAP_WIDTH + corner.x) as usize;
                copy[at..at + size.element_product() as usize].copy_from_slice(texels);
                sent += texels.len();
            });
            assert!(copy == heap.texels && (turn % 2 == 1 || sent <= 8 * SEGMENT));
        }
    }
}
