//! A clock that can be paused, which a solo game shares with its server.

use std::time::{Duration, Instant};

/// While it is paused no tick becomes due and no timeout runs, at either end of the connection.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PausableClock {
    /// The length of the earlier pauses together.
    lost: Duration,
    paused_at: Option<Instant>,
}

impl PausableClock {
    pub fn now(self) -> Instant {
        self.paused_at.unwrap_or_else(Instant::now) - self.lost
    }

    pub fn set_paused(&mut self, paused: bool) {
        if paused {
            self.paused_at.get_or_insert_with(Instant::now);
        } else if let Some(paused_at) = self.paused_at.take() {
            self.lost += paused_at.elapsed();
        }
    }
}
