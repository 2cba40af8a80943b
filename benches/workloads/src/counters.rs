//! The rules of the `labels` workload.

use fastrand::Rng;

use crate::geometry::random_point;
use crate::{Point, SCREEN};

/// The state of [`Script::Count`](crate::Script::Count): numbers of five digits that stand still. Digit `n`
/// shows texture `n`.
#[derive(Clone, Debug)]
pub struct Counters {
    /// Each number's centre, on whole pixels, and its value.
    pub numbers: Vec<(Point, u32)>,
    rng: Rng,
}

impl Counters {
    pub(crate) fn new(count: usize) -> Self {
        let mut rng = Rng::with_seed(10);
        let mut place =
            || (random_point(&mut rng, SCREEN).map(f32::round), rng.u32(10_000..100_000));
        Self { numbers: (0..count).map(|_| place()).collect(), rng }
    }

    /// Gives each number another value at random, so that nearly every digit changes.
    pub fn step(&mut self) {
        for (_, value) in &mut self.numbers {
            *value = 10_000 + (*value + self.rng.u32(1..90_000) - 10_000) % 90_000;
        }
    }
}

/// The five digits of a number, from the left.
#[inline]
pub fn digits(value: u32) -> [u8; 5] {
    [10_000, 1000, 100, 10, 1].map(|unit| (value / unit % 10) as u8)
}
