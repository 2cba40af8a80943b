//! The latest edits of a layer, by which any number of readers catch up with it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use super::chunks::CellRange;

/// A reader that is further behind reads afresh all that it needs.
const MOST_EDITS: usize = 4096;

/// A reader can follow a layer that was cloned and edited this many times since it last looked.
const MOST_FORKS: usize = 64;

static JOURNALS: AtomicU64 = AtomicU64::new(1);

/// One moment in the life of one layer. The default is no moment of any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileStamp {
    journal: u64,
    edits: u64,
}

#[derive(Debug)]
pub(super) struct Journal {
    stamp: TileStamp,
    latest: VecDeque<CellRange>,
    /// The moments at which it parted from the journals that it descends from.
    forks: Vec<TileStamp>,
}

impl Default for Journal {
    fn default() -> Self {
        let stamp = TileStamp { journal: JOURNALS.fetch_add(1, Ordering::Relaxed), edits: 0 };
        Self { stamp, latest: VecDeque::new(), forks: Vec::new() }
    }
}

/// A layer is cloned just before it is edited, and from then on it has a history of its own.
impl Clone for Journal {
    fn clone(&self) -> Self {
        let earlier = &self.forks[self.forks.len().saturating_sub(MOST_FORKS - 1)..];
        Self {
            stamp: TileStamp { edits: self.stamp.edits, ..Self::default().stamp },
            latest: self.latest.clone(),
            forks: [earlier, &[self.stamp]].concat(),
        }
    }
}

impl Journal {
    #[inline]
    pub fn stamp(&self) -> TileStamp {
        self.stamp
    }

    #[inline]
    pub fn record(&mut self, cells: CellRange) {
        if self.latest.len() == MOST_EDITS {
            self.latest.pop_front();
        }
        self.latest.reserve_exact(MOST_EDITS - self.latest.len());
        self.latest.push_back(cells);
        self.stamp.edits += 1;
    }

    /// Records an edit that may have changed anything.
    pub fn record_everything(&mut self) {
        self.latest.clear();
        self.stamp.edits += 1;
    }

    /// The cells that were edited after `known`, or `None` if that is no longer known.
    #[inline]
    pub fn since(&self, known: TileStamp) -> Option<impl ExactSizeIterator<Item = CellRange>> {
        let mut ends = [&self.stamp].into_iter().chain(&self.forks);
        ends.find(|end| end.journal == known.journal && end.edits >= known.edits)?;
        let missed = self.stamp.edits - known.edits;
        let first = self.latest.len().checked_sub(usize::try_from(missed).ok()?)?;
        Some(self.latest.range(first..).copied())
    }
}
