//! Room for a camera's finished pictures, which all lie in one texture so that one draw can show them.

use glam::IVec2;

use crate::atlas::{Allocator, RectId, texels_in};

/// Sizes are rounded up to this, so that a picture which changes a little keeps its slot.
const SLOT_STEP: i32 = 16;
const TEXTURE_STEP: i32 = 128;

/// A pool that has been less than an eighth full in this many plans running is made anew.
const SHRINK_DELAY: u32 = 120;

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub corner: IVec2,
    size: IVec2,
    id: RectId,
}

impl Slot {
    /// Whether it holds a picture of `size`, and wastes little.
    pub fn suits(&self, size: IVec2) -> bool {
        size.cmple(self.size).all()
            && texels_in(self.size) <= 2 * texels_in(rounded(size, SLOT_STEP))
    }
}

#[derive(Debug, Default)]
pub(super) struct Pool {
    size: IVec2,
    allocator: Allocator,
    used: u64,
    /// The texels that this plan has found no room for, and the longest sides that it has asked for.
    lacking: u64,
    longest: IVec2,
    /// Whether it lacked room even when it was last made anew at the largest size.
    is_full: bool,
    sparse_plans: u32,
}

fn rounded(size: IVec2, step: i32) -> IVec2 {
    (size + (step - 1)) / step * step
}

impl Pool {
    /// That of its texture.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn take(&mut self, size: IVec2) -> Option<Slot> {
        let size = rounded(size, SLOT_STEP);
        self.longest = self.longest.max(size);
        let (place, id) = self.allocator.allocate(size)?;
        self.used += texels_in(size);
        Some(Slot { corner: place.corner, size, id })
    }

    pub fn note_lack(&mut self, size: IVec2) {
        self.lacking += texels_in(rounded(size, SLOT_STEP));
    }

    pub fn release(&mut self, slot: Slot) {
        self.used -= texels_in(slot.size);
        self.allocator.release(slot.id);
    }

    /// Ends an attempt at a plan. Returns true if it has been made anew for another, in which case all its slots are
    /// gone. No side is ever longer than `limit`.
    pub fn refit(&mut self, limit: i32, is_first_attempt: bool) -> bool {
        let (lacking, capacity) = (std::mem::take(&mut self.lacking), texels_in(self.size));
        let is_sparse = 8 * self.used.max(TEXTURE_STEP.pow(2) as u64) < capacity;
        self.sparse_plans = if is_sparse { self.sparse_plans + 1 } else { 0 };
        self.is_full &= lacking > 0;
        if self.is_full || lacking == 0 && self.sparse_plans < SHRINK_DELAY {
            self.longest = IVec2::ZERO;
            return false;
        }
        let texels =
            ((self.used + lacking) * 3 / 2).max(if is_first_attempt { 0 } else { 2 * capacity });
        let width = self.longest.x.max(texels.isqrt() as i32).clamp(1, limit);
        let size =
            IVec2::new(width, self.longest.y.max((texels / width as u64).min(limit as u64) as i32));
        let size = rounded(size.max(IVec2::ONE), TEXTURE_STEP).min(IVec2::splat(limit));
        let (allocator, is_full) = (Allocator::new(size, 1), size == IVec2::splat(limit));
        *self = Self { size, allocator, is_full, longest: self.longest, ..Self::default() };
        true
    }
}
