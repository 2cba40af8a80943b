//! Which of its frames a loop shows at a given time.
//!
//! The arithmetic is in integers, so a loop never drifts, and a shader gets the same answer as the CPU.
//! A *clock* counts nanoseconds. A *position* is a part of one cycle, in which 2³² is the whole.

const CYCLE: f64 = (1_u64 << 32) as f64;

/// A loop of one of these lengths in seconds is timed to within a millisecond.
const LOOP_SECONDS: std::ops::RangeInclusive<f64> = 0.001..=600.0;

/// A loop runs this far ahead, so that six steps of 1/60 s make 0.1 s whichever way they were rounded.
const SLACK: u32 = (CYCLE * 1e-6) as u32;

/// When each frame of a loop starts.
#[derive(Clone, Debug)]
pub struct LoopTiming {
    starts: Box<[u32]>,
    /// It is 0 if the loop is too short or too long for a clock.
    rate: u64,
    length: f64,
}

impl LoopTiming {
    /// The phase of a loop that started with the clock.
    pub const FIRST_PHASE: u32 = SLACK;

    /// From the seconds of each frame.
    pub(crate) fn new(seconds: impl Iterator<Item = f32> + Clone) -> Self {
        let length: f64 = seconds.clone().map(f64::from).sum();
        let start = |before: &mut f64, seconds: f32| {
            let start = std::mem::replace(before, *before + f64::from(seconds));
            Some((start / length * CYCLE) as u32)
        };
        let rate = if LOOP_SECONDS.contains(&length) { rate_of(length) } else { 0 };
        Self { starts: seconds.scan(0.0, start).collect(), rate, length }
    }

    /// The same, but a clock times it even if it is too short or too long for that to be exact.
    pub(crate) fn of_any_length(seconds: impl Iterator<Item = f32> + Clone) -> Self {
        let timing = Self::new(seconds);
        Self { rate: rate_of(timing.length).max(1), ..timing }
    }

    /// The index of the frame that shows `seconds` into one cycle.
    pub(crate) fn index_after(&self, seconds: f64) -> Option<usize> {
        let position = (seconds / self.length * CYCLE) as u32;
        self.starts.partition_point(|&start| start <= position).checked_sub(1)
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

fn rate_of(length: f64) -> u64 {
    (CYCLE * CYCLE / (length * 1e9)) as u64
}
