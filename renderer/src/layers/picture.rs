//! What a camera remembers of one picture.

use glam::Vec2;
use hitofude_scene::Rect;

use super::key::{Key, Reason};
use super::patch::Patch;
use super::pool::{Pool, Slot};
use crate::bounds::translated;

/// A picture that is shown between pixels is a little soft. Once it has lain still for this many frames, it is drawn
/// again in its place. A game that steps less often than it draws does not count as still.
const SETTLING_FRAMES: u32 = 8;

/// A shift of less than this part of a pixel counts as none.
const WHOLE_PIXEL: f32 = 1.0 / 128.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Drawn {
    pub key: Key,
    /// These three are on the target as it was then: its node's origin, what is stored, and where that is right.
    pub origin: Vec2,
    pub patch: Patch,
    pub covers: Rect,
    /// Whether it shows another picture that was soft.
    pub is_soft: bool,
}

#[derive(Debug, Default)]
pub(super) struct Picture {
    /// For a layer: a box around its contents from its origin, after the key that it was measured for.
    pub measured: Option<(Key, Rect)>,
    pub slot: Option<Slot>,
    /// It has a slot if it has this.
    pub drawn: Option<Drawn>,
    /// The latest plan that measured or showed it, and the latest that showed it.
    pub seen_in: u64,
    pub shown_in: u64,
    /// The latest frame that drew it, and how many in a row did.
    pub streak: (u64, u32),
    /// Where its origin was last shown, and in how many frames since.
    still: (Vec2, u32),
}

impl Drawn {
    /// How far it must be moved to have its origin at `origin`, and whether that is by whole pixels.
    pub fn shift_to(&self, origin: Vec2) -> (Vec2, bool) {
        let shift = origin - self.origin;
        let is_whole = shift.abs_diff_eq(shift.round(), WHOLE_PIXEL);
        (if is_whole { shift.round() } else { shift }, is_whole)
    }

    pub fn is_soft_at(&self, origin: Vec2) -> bool {
        self.is_soft || !self.shift_to(origin).1
    }
}

impl Picture {
    /// Why it must be drawn to show `visible` with its origin at `origin`, if it must. With `exact` it may not be soft.
    pub fn review(
        &mut self,
        key: &Key,
        (origin, visible): (Vec2, Rect),
        exact: bool,
    ) -> Option<Reason> {
        self.still = (origin, if self.still.0 == origin { self.still.1 + 1 } else { 0 });
        let Some(drawn) = &self.drawn else { return Some(Reason::New) };
        let covers = translated(drawn.covers, drawn.shift_to(origin).0);
        let settles = drawn.is_soft_at(origin) && (exact || self.still.1 >= SETTLING_FRAMES);
        let reason = key.difference(&drawn.key);
        reason
            .or((covers.union(visible) != covers).then_some(Reason::Uncovered))
            .or(settles.then_some(Reason::Settled))
    }

    pub fn evict(&mut self, pool: &mut Pool) {
        self.slot.take().into_iter().for_each(|slot| pool.release(slot));
        self.drawn = None;
    }

    pub fn set_drawn(&mut self, drawn: Drawn, frame: u64) {
        let (latest, count) = self.streak;
        self.streak =
            (frame, if frame - latest <= 1 { count + (frame - latest) as u32 } else { 1 });
        (self.drawn, self.still.1) = (Some(drawn), 0);
    }
}
