//! Time in the simulation.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The rate of the fixed step.
pub const TICKS_PER_SECOND: u32 = 60;

/// The length of that step.
pub const TICK_DURATION: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// A moment. It wraps after two years, so ticks are compared by their difference and have no order.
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

    /// Ticks from `earlier` to this one; negative if that is in fact later.
    pub fn since(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0).cast_signed()
    }
}
