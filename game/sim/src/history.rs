//! Where the Santas recently stood, so that a shot can be judged as its thrower saw it.

use crate::{Point, Side, Tick};

/// A little over a second. A power of two, so that rows stay in step when ticks wrap.
const LENGTH: usize = 64;

/// Recent positions. [`Duel::step`](crate::Duel::step) fills it.
///
/// It is kept apart from the duel so that it need not be copied or sent with each state.
#[derive(Clone, Debug)]
pub struct History {
    rows: [Option<(Tick, [Point; 2])>; LENGTH],
}

impl Default for History {
    fn default() -> Self {
        Self { rows: [None; LENGTH] }
    }
}

impl History {
    /// Where the Santa on `side` stood at the end of `tick`, if that is remembered.
    pub fn position(&self, side: Side, tick: Tick) -> Option<Point> {
        let (known, positions) = self.rows[tick.0 as usize % LENGTH]?;
        (known == tick).then(|| positions[side.index()])
    }

    pub(crate) fn record(&mut self, tick: Tick, positions: [Point; 2]) {
        self.rows[tick.0 as usize % LENGTH] = Some((tick, positions));
    }
}
