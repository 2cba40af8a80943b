//! Steering the client's clock, so that its inputs reach the server just before they are needed.
//!
//! Each sample is the difference of two clocks, with a one-way delay in it. None depends on where
//! the steering has put the clock, so there is no loop to oscillate. Times are in ticks.

use std::collections::VecDeque;

use hitofude_shooter_sim::History;
use hitofude_shooter_sim::rules::MAX_REWIND;

/// Others are shown this far behind the newest snapshot: 100 ms.
pub(crate) const INTERPOLATION_DELAY: f64 = 6.0;

/// The most that the predicted tick may lead the newest snapshot, or the tick at which the other
/// players are drawn. Both must still be in the [`History`], with a few ticks to spare.
pub(super) const MAX_TICKS_AHEAD: u32 = History::LENGTH - 4;

/// How much of that may be given up on a slow link.
const MAX_BUFFER_SHRINK: f64 = 5.0;

/// How early an input should arrive, jitter aside: in time for a second copy too.
const INPUT_MARGIN: f64 = 1.5;

/// The most that the clock runs fast or slow by, and the error that it jumps or waits out instead.
const MAX_SLEW: f64 = 0.06;
const SNAP_THRESHOLD: f64 = 4.0;

/// A second of samples.
const SAMPLE_WINDOW: usize = 31;

#[derive(Debug)]
struct OffsetEstimate {
    samples: VecDeque<f64>,
    /// The mean of the middle half, which a stall does not move.
    typical: f64,
    /// How much higher the highest are, outliers aside.
    spread: f64,
}

impl OffsetEstimate {
    fn new(guess: f64) -> Self {
        Self { samples: VecDeque::new(), typical: guess, spread: 0.0 }
    }

    fn add(&mut self, sample: f64) {
        self.samples.drain(..usize::from(self.samples.len() == SAMPLE_WINDOW));
        self.samples.push_back(sample);
        let mut sorted = Vec::from(self.samples.clone());
        sorted.sort_by(f64::total_cmp);
        let middle = &sorted[sorted.len() / 4..sorted.len() - sorted.len() / 4];
        self.typical = middle.iter().sum::<f64>() / middle.len() as f64;
        let spread = (sorted[sorted.len() * 9 / 10] - self.typical).clamp(0.0, 4.0);
        self.spread += (spread - self.spread) / 16.0;
    }
}

#[derive(Debug)]
pub(super) struct Clock {
    /// The server's time when a packet arrives, less ours when it left.
    up: OffsetEstimate,
    /// A snapshot's tick, less our time when it arrived.
    down: OffsetEstimate,
    /// Between updates. A slow frame holds an input back for as long.
    update_interval: f64,
    /// Our time at the last update, and the predicted time then.
    local: f64,
    predicted: f64,
    view_delay: u32,
}

impl Clock {
    /// At the first snapshot, from which both its own time and the server's ticks are counted.
    pub fn new(round_trip: f64, limit: f64) -> Self {
        let (up, down) = (OffsetEstimate::new(round_trip), OffsetEstimate::new(0.0));
        let mut clock =
            Self { up, down, update_interval: 1.0, local: 0.0, predicted: 0.0, view_delay: 0 };
        clock.predicted = clock.lead().min(limit);
        clock.update_view_delay();
        clock
    }

    pub fn add_input_sample(&mut self, sent: f64, arrived: f64) {
        self.up.add(arrived - sent);
    }

    pub fn add_snapshot_sample(&mut self, tick: f64, arrived: f64) {
        self.down.add(tick - arrived);
    }

    /// Gives the predicted time, which never goes back and never passes `limit`.
    pub fn advance(&mut self, local: f64, limit: f64) -> f64 {
        let elapsed = (local - self.local).max(0.0);
        // Several updates of one slow frame come together, and count as one.
        self.update_interval +=
            (elapsed.min(6.0) - self.update_interval) * (elapsed / 60.0).min(0.1);
        let error = local + self.lead() - (self.predicted + elapsed);
        let slew = (error * elapsed / 20.0).clamp(-MAX_SLEW * elapsed, MAX_SLEW * elapsed);
        let step = elapsed + if error.abs() > SNAP_THRESHOLD { error } else { slew };
        self.predicted = (self.predicted + step).min(limit).max(self.predicted);
        self.local = local;
        self.update_view_delay();
        self.predicted
    }

    /// The predicted time for a frame that is drawn a little after the last update.
    pub fn predicted(&self, local: f64) -> f64 {
        self.predicted + (local - self.local).clamp(0.0, 1.0)
    }

    /// Ticks from the time at which others are shown to the predicted time.
    pub fn view_delay(&self) -> u32 {
        self.view_delay
    }

    fn lead(&self) -> f64 {
        self.up.typical + self.up.spread + self.update_interval.max(1.0) + INPUT_MARGIN
    }

    /// It is whole and changes seldom, since a shot keeps the delay that it was thrown with.
    fn update_view_delay(&mut self) {
        let wanted = self.lead() - self.down.typical + INTERPOLATION_DELAY;
        // Past the cap a shot would be tested elsewhere than it is seen, so the buffer shrinks first.
        let wanted = wanted.min(f64::from(MAX_REWIND).max(wanted - MAX_BUFFER_SHRINK));
        let is_past_cap = self.view_delay > MAX_REWIND.into() && wanted <= MAX_REWIND.into();
        if is_past_cap || !(-1.4..0.9).contains(&(wanted - f64::from(self.view_delay))) {
            self.view_delay = (wanted.round() as u32).clamp(1, MAX_TICKS_AHEAD);
        }
    }
}
