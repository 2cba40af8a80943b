//! Decides when a lockstep tick is due, and accounts for the time spent waiting for inputs.

use std::time::{Duration, Instant};

use crate::ticks_in;

/// The player who is ahead slows down by this fraction for each tick of his lead, up to `MAX_SLEW`.
const SLEW_PER_TICK: f64 = 0.02;
const MAX_SLEW: f64 = 0.06;

/// A fixed-step accumulator that can stall. Time that is spent stalled is lost, not made up later.
#[derive(Debug)]
pub(super) struct TickClock {
    /// The time since the latest tick, in ticks. The next tick is due when it reaches 1.
    fraction: f64,
    updated_at: Instant,
    stalled_since: Option<Instant>,
    stalled_ticks: u64,
}

impl TickClock {
    /// A clock that is stalled, because no inputs have arrived yet.
    pub fn new(now: Instant) -> Self {
        Self { fraction: 0.0, updated_at: now, stalled_since: Some(now), stalled_ticks: 0 }
    }

    pub fn since_update(&self, now: Instant) -> Duration {
        now.saturating_duration_since(self.updated_at)
    }

    /// Records an update at `now`, and returns the time since the previous one, in ticks.
    pub fn begin_update(&mut self, now: Instant) -> f64 {
        let elapsed = ticks_in(self.since_update(now));
        self.updated_at = now;
        elapsed
    }

    /// Adds `elapsed` ticks, or slightly fewer if this player is `lead` ticks ahead of the other.
    pub fn accumulate(&mut self, elapsed: f64, lead: f64) {
        self.fraction += elapsed * (1.0 - (lead * SLEW_PER_TICK).clamp(0.0, MAX_SLEW));
    }

    pub fn is_tick_due(&self) -> bool {
        self.fraction >= 1.0
    }

    /// Takes the due tick from the accumulator, and ends any stall. The wait for a match's first
    /// tick does not count as a stall.
    pub fn take_tick(&mut self, now: Instant, is_first: bool) {
        if let Some(since) = self.stalled_since.take().filter(|_| !is_first) {
            self.stalled_ticks +=
                (ticks_in(now.saturating_duration_since(since)) - 0.1).ceil().max(1.0) as u64;
            self.fraction = 1.0;
        }
        self.fraction -= 1.0;
    }

    /// Holds the clock at the due tick, because an input for that tick is missing.
    pub fn stall(&mut self, now: Instant) {
        self.fraction = 1.0;
        self.stalled_since.get_or_insert(now);
    }

    /// Counts the present stall from `now` instead of from when it began.
    pub fn restart_stall(&mut self, now: Instant) {
        self.stalled_since = Some(now);
    }

    /// How long the present stall had lasted at the latest update, if there is one.
    pub fn stall_duration(&self) -> Option<Duration> {
        self.stalled_since.map(|since| self.updated_at.saturating_duration_since(since))
    }

    pub fn is_stalled(&self) -> bool {
        self.stalled_since.is_some()
    }

    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    pub fn stalled_ticks(&self) -> u64 {
        self.stalled_ticks
    }
}
