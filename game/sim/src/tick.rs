//! Time in the simulation.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The rate of the simulation's fixed step.
pub const TICKS_PER_SECOND: u32 = 60;

/// The real time that one tick stands for.
pub const TICK_DURATION: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// A tick number. It wraps after about two years, so ticks have no order: compare them with
/// [`since`](Self::since).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Tick(pub u32);

impl Tick {
    /// The tick that is `ticks` later.
    #[must_use]
    pub fn after(self, ticks: u32) -> Self {
        Self(self.0.wrapping_add(ticks))
    }

    /// The tick that is `ticks` earlier.
    #[must_use]
    pub fn before(self, ticks: u32) -> Self {
        Self(self.0.wrapping_sub(ticks))
    }

    /// The ticks from `earlier` to this one. The result is negative if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0).cast_signed()
    }
}
