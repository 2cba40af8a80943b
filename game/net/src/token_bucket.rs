//! Rate limiting.

use std::time::Instant;

/// A rate limiter that allows short bursts. Each event takes one token.
#[derive(Clone, Debug)]
pub struct TokenBucket {
    rate: f64,
    burst: f64,
    tokens: f64,
    refilled_at: Instant,
}

impl TokenBucket {
    /// Creates a full bucket that holds `burst` tokens and regains `rate` tokens a second.
    pub fn new(now: Instant, rate: f64, burst: f64) -> Self {
        Self { rate, burst, tokens: burst, refilled_at: now }
    }

    /// Takes a token if one is available, and returns whether it did.
    pub fn try_take(&mut self, now: Instant) -> bool {
        let elapsed = now.saturating_duration_since(std::mem::replace(&mut self.refilled_at, now));
        self.tokens = (self.tokens + elapsed.as_secs_f64() * self.rate).min(self.burst);
        let allowed = self.tokens >= 1.0;
        self.tokens -= f64::from(allowed);
        allowed
    }
}
