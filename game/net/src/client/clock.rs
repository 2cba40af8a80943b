//! Synchronises the client's clock, so that its inputs reach the server just before they are
//! needed.
//!
//! All times are in ticks. *Local* time runs freely from the first snapshot, and *predicted* time
//! is the tick that the client simulates.
//!
//! Each sample is the difference between the server's clock and local time, and includes a one-way
//! delay. No sample depends on the predicted time, so there is no feedback loop that could
//! oscillate.

use std::collections::VecDeque;

use hitofude_shooter_sim::History;
use hitofude_shooter_sim::rules::MAX_REWIND;

/// The other players are drawn this many ticks behind the newest snapshot: 100 ms.
pub(crate) const INTERPOLATION_DELAY: f64 = 6.0;

/// The most that the predicted tick may lead the newest snapshot, or the tick at which the other
/// players are drawn. Both must still be in the [`History`], with a few ticks to spare.
pub(super) const MAX_TICKS_AHEAD: u32 = History::LENGTH - 4;

/// On a slow link, three things in turn keep the view delay within [`MAX_REWIND`], each by up to this
/// many ticks. The interpolation delay shrinks, the player's own inputs take effect later, and the
/// other players are dead-reckoned.
const MAX_BUFFER_SHRINK: f64 = 4.0;
const MAX_INPUT_DELAY: f64 = 4.0;
const MAX_DEAD_RECKONING: f64 = 8.0;

/// How many ticks early an input should arrive, beyond the allowance for jitter. With this margin
/// the copy in the next packet is in time too.
const INPUT_MARGIN: f64 = 1.5;

/// The largest fraction by which the predicted time runs fast or slow to correct an error.
const MAX_SLEW: f64 = 0.06;
/// With an error of more ticks than this, the predicted time jumps ahead or waits instead.
const SNAP_THRESHOLD: f64 = 4.0;

/// The number of samples that are kept: about a second's worth.
const SAMPLE_WINDOW: usize = 31;

#[derive(Debug)]
struct OffsetEstimate {
    /// The same samples, by age and by size.
    samples: VecDeque<f64>,
    sorted: Vec<f64>,
    /// The mean of the middle half of the samples, so that a brief stall does not move it.
    typical: f64,
    /// A smoothed measure of jitter: how far the 90th percentile lies above `typical`.
    spread: f64,
}

impl OffsetEstimate {
    fn new(guess: f64) -> Self {
        Self { samples: VecDeque::new(), sorted: Vec::new(), typical: guess, spread: 0.0 }
    }

    fn add(&mut self, sample: f64) {
        if self.samples.len() == SAMPLE_WINDOW
            && let Some(oldest) = self.samples.pop_front()
        {
            self.sorted.remove(self.sorted.partition_point(|&it| it < oldest));
        }
        self.samples.push_back(sample);
        self.sorted.insert(self.sorted.partition_point(|&it| it < sample), sample);
        let sorted = &self.sorted;
        let middle = &sorted[sorted.len() / 4..sorted.len() - sorted.len() / 4];
        self.typical = middle.iter().sum::<f64>() / middle.len() as f64;
        let spread = (sorted[sorted.len() * 9 / 10] - self.typical).clamp(0.0, 4.0);
        self.spread += (spread - self.spread) / 16.0;
    }
}

#[derive(Debug)]
pub(super) struct Clock {
    /// The server's time when an input packet arrives, minus the local time when it was sent.
    up: OffsetEstimate,
    /// A snapshot's tick, minus the local time when it arrived.
    down: OffsetEstimate,
    /// The smoothed time between two updates. An input can be sent this much later than it was due.
    update_interval: f64,
    /// The local time and the predicted time at the last update.
    local: f64,
    predicted: f64,
    view_delay: u32,
    input_delay: u32,
}

impl Clock {
    /// Creates the clock when the first snapshot arrives. Both local time and the server's ticks
    /// are counted from that snapshot. The predicted time starts no later than `limit`.
    pub fn new(round_trip: f64, limit: f64) -> Self {
        let (up, down) = (OffsetEstimate::new(round_trip), OffsetEstimate::new(0.0));
        let mut clock = Self {
            up,
            down,
            update_interval: 1.0,
            local: 0.0,
            predicted: 0.0,
            view_delay: 0,
            input_delay: 0,
        };
        clock.update_delays();
        clock.predicted = clock.lead().min(limit);
        clock
    }

    pub fn add_input_sample(&mut self, sent: f64, arrived: f64) {
        self.up.add(arrived - sent);
    }

    pub fn add_snapshot_sample(&mut self, tick: f64, arrived: f64) {
        self.down.add(tick - arrived);
    }

    /// Advances to the local time `local`, and returns the predicted time. That never goes
    /// backwards and never passes `limit`.
    pub fn advance(&mut self, local: f64, limit: f64) -> f64 {
        let elapsed = (local - self.local).max(0.0);
        // Each interval is weighted by its length, so that the quick updates which follow a slow
        // frame do not hide it.
        self.update_interval +=
            (elapsed.min(6.0) - self.update_interval) * (elapsed / 60.0).min(0.1);
        let error = local + self.lead() - (self.predicted + elapsed);
        let slew = (error * elapsed / 20.0).clamp(-MAX_SLEW * elapsed, MAX_SLEW * elapsed);
        let step = elapsed + if error.abs() > SNAP_THRESHOLD { error } else { slew };
        self.predicted = (self.predicted + step).min(limit).max(self.predicted);
        self.local = local;
        self.update_delays();
        self.predicted
    }

    /// The predicted time for a frame that is drawn up to a tick after the last update.
    pub fn predicted(&self, local: f64) -> f64 {
        self.predicted + (local - self.local).clamp(0.0, 1.0)
    }

    /// How many ticks behind the predicted time the other players are drawn.
    pub fn view_delay(&self) -> u32 {
        self.view_delay
    }

    /// How many ticks after the predicted one a new input takes effect. It is 0 unless the link is slow.
    pub fn input_delay(&self) -> u32 {
        self.input_delay
    }

    /// How far the predicted time should be ahead of local time.
    fn lead(&self) -> f64 {
        self.input_lead() - f64::from(self.input_delay)
    }

    /// How far the newest input should be ahead of local time.
    fn input_lead(&self) -> f64 {
        self.up.typical + self.up.spread + self.update_interval.max(1.0) + INPUT_MARGIN
    }

    /// The delays are whole numbers and have hysteresis, because a shot is tested for its whole
    /// flight with the view delay that it was thrown with.
    ///
    /// Beyond `MAX_REWIND`, the server would test shots against positions that the player does not see.
    fn update_delays(&mut self) {
        let cap = f64::from(MAX_REWIND);
        let ideal = self.input_lead() - self.down.typical + INTERPOLATION_DELAY;
        let wanted = (ideal - cap - MAX_BUFFER_SHRINK).clamp(0.0, MAX_INPUT_DELAY);
        if !(-0.99..0.9).contains(&(wanted - f64::from(self.input_delay))) {
            self.input_delay = wanted.round() as u32;
        }
        let wanted =
            ideal.min(cap.max(ideal - MAX_BUFFER_SHRINK - MAX_INPUT_DELAY - MAX_DEAD_RECKONING));
        let is_past_cap = self.view_delay > MAX_REWIND.into() && wanted <= cap;
        if is_past_cap || !(-1.4..0.9).contains(&(wanted - f64::from(self.view_delay))) {
            self.view_delay = (wanted.round() as u32).clamp(1, MAX_TICKS_AHEAD);
        }
    }
}
