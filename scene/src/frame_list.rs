//! The frames of an animation, and which of them a loop shows at a given time.
//!
//! The arithmetic is in integers, so a loop never drifts, and a shader gets the same answer as the CPU.
//! A *clock* counts nanoseconds. A *position* is a part of one cycle, in which 2³² is the whole.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use crate::Sprite;

const CYCLE: f64 = (1_u64 << 32) as f64;

/// A loop of one of these lengths in seconds is timed to within a millisecond.
const LOOP_SECONDS: std::ops::RangeInclusive<f64> = 0.001..=600.0;

/// A loop runs this far ahead, so that six steps of 1/60 s make 0.1 s whichever way they were rounded.
const SLACK: u32 = (CYCLE * 1e-6) as u32;

/// Frames with their seconds.
#[derive(Debug)]
pub struct FrameList {
    frames: Box<[(Sprite, f32)]>,
    starts: Box<[u32]>,
    /// It is 0 if the list is too short or too long to loop by a clock.
    rate: u64,
    length: f64,
    hash: u64,
}

impl FrameList {
    /// The phase of a loop that started with the clock.
    pub const FIRST_PHASE: u32 = SLACK;

    /// The same as [`new`](Self::new), but a clock times it even if it is too short or too long for that to be exact.
    pub(crate) fn of_any_length(frames: Box<[(Sprite, f32)]>) -> Self {
        let list = Self::new(frames);
        Self { rate: ((CYCLE * CYCLE / (list.length * 1e9)) as u64).max(1), ..list }
    }

    pub(crate) fn new(frames: Box<[(Sprite, f32)]>) -> Self {
        let length: f64 = frames.iter().map(|frame| f64::from(frame.1)).sum();
        let start = |before: &mut f64, frame: &(Sprite, f32)| {
            let start = std::mem::replace(before, *before + f64::from(frame.1));
            Some((start / length * CYCLE) as u32)
        };
        let rate =
            if LOOP_SECONDS.contains(&length) { CYCLE * CYCLE / (length * 1e9) } else { 0.0 };
        let hash = frames.iter().fold(0, |hash, (sprite, seconds)| {
            FxBuildHasher.hash_one((
                hash,
                sprite.image().address(),
                sprite.region,
                seconds.to_bits(),
            ))
        });
        Self {
            starts: frames.iter().scan(0.0, start).collect(),
            frames,
            rate: rate as u64,
            length,
            hash,
        }
    }

    pub(crate) fn frames(&self) -> &[(Sprite, f32)] {
        &self.frames
    }

    pub(crate) fn frame_at(&self, seconds: f64) -> Option<&Sprite> {
        let position = (seconds / self.length * CYCLE) as u32;
        Some(
            &self.frames[self.starts.partition_point(|&start| start <= position).checked_sub(1)?].0,
        )
    }

    /// The position at which each frame starts.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// The part of a cycle in one nanosecond, in which 2⁶⁴ is the whole.
    pub fn rate(&self) -> u64 {
        self.rate
    }

    /// The phase of a loop that starts at `clock`. It is `None` if a clock cannot time this list.
    pub(crate) fn phase_from(&self, clock: u64) -> Option<u32> {
        (self.rate != 0).then(|| SLACK.wrapping_sub(self.position(clock, 0)))
    }

    /// The index of the frame that a loop with `phase` shows.
    #[inline]
    pub(crate) fn index_at(&self, clock: u64, phase: u32) -> usize {
        let position = self.position(clock, phase);
        self.starts[1..].partition_point(|&start| start <= position)
    }

    /// For how many more nanoseconds that frame is sure to show.
    pub(crate) fn time_left(&self, clock: u64, phase: u32) -> u64 {
        let last =
            self.starts.get(self.index_at(clock, phase) + 1).map_or(u32::MAX, |next| next - 1);
        (u64::from(last - self.position(clock, phase)) << 32) / self.rate
    }

    #[inline]
    fn position(&self, clock: u64, phase: u32) -> u32 {
        ((clock.wrapping_mul(self.rate) >> 32) as u32).wrapping_add(phase)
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
