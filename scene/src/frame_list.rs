//! The frames of an animation.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use crate::Sprite;
use crate::loop_timing::LoopTiming;

/// Frames with their seconds.
#[derive(Debug)]
pub(crate) struct FrameList {
    frames: Box<[(Sprite, f32)]>,
    timing: LoopTiming,
    hash: u64,
}

impl FrameList {
    pub fn new(frames: Box<[(Sprite, f32)]>) -> Self {
        let hash = frames.iter().fold(0, |hash, (sprite, seconds)| {
            FxBuildHasher.hash_one((
                hash,
                sprite.image().address(),
                sprite.region,
                seconds.to_bits(),
            ))
        });
        Self { timing: LoopTiming::new(frames.iter().map(|it| it.1)), frames, hash }
    }

    pub fn frames(&self) -> &[(Sprite, f32)] {
        &self.frames
    }

    #[inline]
    pub fn timing(&self) -> &LoopTiming {
        &self.timing
    }

    pub fn frame_at(&self, seconds: f64) -> Option<&Sprite> {
        Some(&self.frames[self.timing.index_after(seconds)?].0)
    }
}

impl PartialEq for FrameList {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.hash == other.hash && self.frames == other.frames
    }
}

/// A list with a NaN in a frame's settings still equals itself, by its address.
impl Eq for FrameList {}

impl Hash for FrameList {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
