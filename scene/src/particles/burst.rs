//! Particles that are born all at once.

use std::ops::Range;

/// A number of particles that an [`Emitter`](crate::Emitter) gives at one moment, beside its rate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// Seconds after the emitter starts. A burst past the emitter's duration does not happen.
    pub time: f32,
    /// How many particles. Those beyond the emitter's capacity are dropped.
    pub count: u32,
    /// The seconds between its repetitions. With `None`, or 0 or less, it happens once.
    pub every: Option<f32>,
}

impl Burst {
    /// A burst that happens once.
    pub fn new(time: f32, count: u32) -> Self {
        Self { time, count, every: None }
    }

    /// Has it repeat for as long as the emitter emits.
    #[must_use]
    pub fn with_every(mut self, seconds: f32) -> Self {
        self.every = Some(seconds);
        self
    }

    /// Whether it gives nothing from `seconds` on.
    pub(super) fn is_over(&self, seconds: f64) -> bool {
        f64::from(self.time.max(0.0)) < seconds && self.every.is_none_or(|every| every <= 0.0)
    }

    /// The time of each of its repetitions within `window`.
    pub(super) fn times(self, window: Range<f64>) -> impl Iterator<Item = f64> {
        let (start, every) =
            (f64::from(self.time.max(0.0)), self.every.filter(|&it| it > 0.0).map(f64::from));
        // Both ends are rounded alike, so windows that follow each other share no repetition.
        let before = |time: f64| match every {
            Some(every) => ((time - start) / every).ceil() as u64,
            None => u64::from(start < time),
        };
        let repetitions = before(window.start)..before(window.end);
        repetitions.map(move |index| start + index as f64 * every.unwrap_or(0.0))
    }
}
