//! The slowest frames of a run, with what happened in each.

use std::fmt;

use super::numbers::milliseconds;
use super::{Cost, Timings};
use crate::FrameStats;

const KEPT_FRAMES: usize = 8;

/// A frame keeps this many of its costs, and prints as many as the second number.
const KEPT_COSTS: usize = 8;
const PRINTED_COSTS: usize = 3;

/// One of the slowest frames of a [`Recording`](super::Recording). It prints as a few lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlowFrame {
    /// Its place in the run, from 1.
    pub number: u64,
    /// Its counters.
    pub stats: FrameStats,
    /// Its times.
    pub timings: Timings,
    /// What the engine did in it, with the costliest first.
    pub costs: Vec<Cost>,
}

impl SlowFrame {
    /// Its total time, and whose that was.
    pub(crate) fn summary(&self) -> String {
        let timings = &self.timings;
        let [total, engine] = [timings.total(), timings.scene() + timings.cpu()].map(milliseconds);
        let shares = timings.application().map(|own| {
            format!(
                ", of which {} in the game's own code and {engine} in the engine",
                milliseconds(own)
            )
        });
        format!("Frame {} took {total} ms{}", self.number, shares.unwrap_or_default())
    }
}

impl fmt::Display for SlowFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        self.costs.iter().take(PRINTED_COSTS).try_for_each(|cost| write!(f, "\n    {cost}"))
    }
}

/// The slowest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct WorstFrames(pub Vec<SlowFrame>);

impl WorstFrames {
    pub fn add(&mut self, number: u64, (stats, timings): (FrameStats, Timings), costs: &[Cost]) {
        let rank = self.0.partition_point(|it| it.timings.total() >= timings.total());
        if rank < KEPT_FRAMES {
            let costs = costs[..costs.len().min(KEPT_COSTS)].to_vec();
            self.0.truncate(KEPT_FRAMES - 1);
            self.0.insert(rank, SlowFrame { number, stats, timings, costs });
        }
    }
}
