//! The texels that the light shader reads, and which of their rows the GPU has yet to get.

use std::ops::Range;

use super::layout::{HEAP_WIDTH, Texel};

const ROW: usize = HEAP_WIDTH as usize;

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
    /// By row.
    dirty: Vec<bool>,
}

impl Heap {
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
            self.dirty.resize(self.texels.len() / ROW, true);
        }
        block.len = len;
        true
    }

    /// Fills a block that has been fitted.
    pub(super) fn write(&mut self, block: Block, texels: &[Texel]) {
        for (at, piece) in (block.start..).step_by(ROW).zip(texels.chunks(ROW)) {
            if self.texels[at..at + piece.len()] != *piece {
                self.texels[at..at + piece.len()].copy_from_slice(piece);
                self.dirty[at / ROW..=(at + piece.len() - 1) / ROW].fill(true);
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
        self.dirty.truncate(self.texels.len() / ROW);
        self.resend();
    }

    pub fn rows(&self) -> u32 {
        self.dirty.len() as u32
    }

    pub fn resend(&mut self) {
        self.dirty.fill(true);
    }

    /// Passes each run of rows that has changed to `send`, and says whether there was any.
    pub fn flush(&mut self, mut send: impl FnMut(Range<u32>, &[Texel])) -> bool {
        let (mut start, mut any) = (0, false);
        for run in self.dirty.chunk_by(|a, b| a == b) {
            let end = start + run.len();
            if run[0] {
                send(start as u32..end as u32, &self.texels[start * ROW..end * ROW]);
            }
            (start, any) = (end, any || run[0]);
        }
        self.dirty.fill(false);
        any
    }
}

impl Block {
    pub fn capacity(&self) -> usize {
        self.capacity
    }
}
