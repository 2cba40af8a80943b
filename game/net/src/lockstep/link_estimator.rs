//! Measures the link between the two lockstep players, and chooses an input delay to suit it.

use std::time::{Duration, Instant};

use super::sync_mode::SyncMode;
use crate::protocol::LinkProbe;
use crate::ticks_in;

/// How many round trips are measured before a match starts.
const MIN_SAMPLES: u32 = 24;

/// A game that draws only a few frames a second gets as few samples. After this long, this many will do.
const PATIENCE: (Duration, u32) = (Duration::from_secs(2), 3);

/// The running means of the round trip and of the loss cover about this many probes.
const ROUND_TRIP_WINDOW: u32 = 90;
const LOSS_WINDOW: f64 = 256.0;

/// The limits of the input delay, in ticks. On a link that needs more, the match runs slow.
const MIN_DELAY: f64 = 2.0;
const MAX_DELAY: f64 = 40.0;

/// With rollback, the input delay covers only the part of the trip beyond this many ticks, and is at
/// most the second number. Longer rewinds make large corrections, and longer delays feel sluggish.
const USUAL_REWIND: f64 = 12.0;
const MAX_ROLLBACK_DELAY: f64 = 8.0;

/// [`LinkProbe::match_time`] counts this many subticks to a tick.
const CLOCK_SUBTICKS: f64 = 16.0;

/// Running estimates of the link. All times are in ticks.
#[derive(Debug)]
pub(super) struct LinkEstimator {
    started: Instant,
    sequence: u8,
    /// The other player's newest probe, and when it arrived.
    newest: Option<(LinkProbe, Instant)>,
    samples: u32,
    round_trip: f64,
    /// The mean absolute deviation of the round trip, which measures jitter.
    deviation: f64,
    /// The fraction of the other player's probes that are lost.
    loss: f64,
    /// The smoothed time between two updates, which is how long an input may wait to be sent.
    frame_time: f64,
    /// How far this player's inputs are ahead of the other's. It is negative if he is behind.
    pub lead: f64,
}

impl LinkEstimator {
    pub fn new(now: Instant) -> Self {
        Self {
            started: now,
            sequence: 0,
            newest: None,
            samples: 0,
            round_trip: 0.0,
            deviation: 0.0,
            loss: 0.0,
            frame_time: 1.0,
            lead: 0.0,
        }
    }

    pub fn probe(&mut self, now: Instant, match_time: f64) -> LinkProbe {
        self.sequence = self.sequence.wrapping_add(1);
        let millis_since = |since| now.saturating_duration_since(since).as_millis() as u16;
        LinkProbe {
            sequence: self.sequence,
            sent: millis_since(self.started),
            echo: self
                .newest
                .map(|(probe, received_at)| probe.sent.wrapping_add(millis_since(received_at))),
            match_time: (match_time * CLOCK_SUBTICKS) as u64 as u16,
        }
    }

    /// Updates the estimates from a probe. `match_time` is the local one, or `None` while the match
    /// has not started or is stalled.
    pub fn receive(&mut self, now: Instant, probe: LinkProbe, match_time: Option<f64>) {
        let gap = self.newest.map_or(1, |(newest, _)| probe.sequence.wrapping_sub(newest.sequence));
        let is_recent =
            |(_, received_at): (LinkProbe, Instant)| now < received_at + Duration::from_secs(1);
        if gap == 0 || gap.cast_signed() < 0 && self.newest.is_some_and(is_recent) {
            // This probe is a duplicate, or it was overtaken and so has wrongly been counted as
            // lost.
            self.loss = (self.loss - f64::from(gap != 0) / LOSS_WINDOW).max(0.0);
        } else {
            // A long gap is an outage, which says nothing about the loss rate after it.
            let lost = f64::from(if gap > 8 { 0 } else { gap - 1 });
            self.loss += (lost - (lost + 1.0) * self.loss) / LOSS_WINDOW;
            self.newest = Some((probe, now));
        }
        let Some(echo) = probe.echo else { return };
        let milliseconds =
            (now.saturating_duration_since(self.started).as_millis() as u16).wrapping_sub(echo);
        let mut sample = ticks_in(Duration::from_millis(milliseconds.cast_signed().max(0) as u64));
        if self.samples >= MIN_SAMPLES {
            // Clamp outliers, so that one long hold-up does not stretch the input delay.
            sample = sample.min(self.round_trip + 4.0 * self.deviation + 4.0);
        }
        self.samples = (self.samples + 1).min(ROUND_TRIP_WINDOW);
        let weight = f64::from(self.samples).recip();
        self.round_trip += (sample - self.round_trip) * weight;
        self.deviation += ((sample - self.round_trip).abs() - self.deviation) * weight;
        if let Some(match_time) = match_time.filter(|_| probe.match_time != 0) {
            let ahead = ((match_time * CLOCK_SUBTICKS) as u64 as u16)
                .wrapping_sub(probe.match_time)
                .cast_signed();
            self.lead +=
                (f64::from(ahead) / CLOCK_SUBTICKS - self.round_trip / 2.0 - self.lead) / 20.0;
        }
    }

    /// Records the time between two updates. Each is weighted by its length, so that many quick
    /// updates do not hide a slow frame.
    pub fn add_frame_time(&mut self, ticks: f64) {
        let ticks = ticks.min(12.0);
        self.frame_time += (ticks - self.frame_time) * ticks / 120.0;
    }

    pub fn round_trip(&self) -> f64 {
        self.round_trip
    }

    /// The input delay to use in ticks, given the present `delay`. It is `None` until the link has
    /// been measured.
    ///
    /// In lockstep the delay covers the one-way trip, its jitter, a slow frame, and the time that a
    /// lost input takes to be repeated.
    pub fn input_delay(&self, delay: u32, mode: SyncMode) -> Option<u32> {
        let is_overdue = self.newest.is_some_and(|(_, at)| at > self.started + PATIENCE.0);
        if self.samples < if is_overdue { PATIENCE.1 } else { MIN_SAMPLES } {
            return None;
        }
        let trip = self.round_trip / 2.0 + self.deviation + (self.frame_time - 1.0).max(0.0);
        let wanted = match mode {
            SyncMode::Rollback => (trip - USUAL_REWIND).clamp(MIN_DELAY, MAX_ROLLBACK_DELAY),
            SyncMode::Lockstep => {
                (trip + (self.loss * 16.0).clamp(1.0, 6.0)).clamp(MIN_DELAY, MAX_DELAY)
            }
        };
        // The delay falls only once it is well above what is needed, so that the controls feel
        // steady.
        Some(if (0.0..1.5).contains(&(f64::from(delay) - wanted)) {
            delay
        } else {
            wanted.ceil() as u32
        })
    }
}
