//! Limiting how often something may happen.

use std::time::Instant;

/// A token bucket.
#[derive(Clone, Debug)]
pub struct Budget {
    a_second: f64,
    burst: f64,
    left: f64,
    counted: Instant,
}

impl Budget {
    /// It starts with all of `burst`, and regains `a_second`.
    pub fn new(now: Instant, a_second: f64, burst: f64) -> Self {
        Self { a_second, burst, left: burst, counted: now }
    }

    /// Takes one, if there is one.
    pub fn spend(&mut self, now: Instant) -> bool {
        let rested = now.saturating_duration_since(std::mem::replace(&mut self.counted, now));
        self.left = (self.left + rested.as_secs_f64() * self.a_second).min(self.burst);
        let allowed = self.left >= 1.0;
        self.left -= f64::from(allowed);
        allowed
    }
}
