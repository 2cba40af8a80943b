//! The Santas' recent positions, which lag compensation tests shots against.

use crate::{BySeat, Santa, Tick};

type Santas = BySeat<Option<Santa>>;

/// A ring buffer of the Santas' states in recent ticks. [`World::step`](crate::World::step) fills
/// it.
///
/// It is separate from the world so that it does not have to be copied or sent with each state.
#[derive(Clone, Debug)]
pub struct History {
    slots: Box<[Option<(Tick, Santas)>]>,
}

impl Default for History {
    fn default() -> Self {
        Self { slots: vec![None; Self::LENGTH as usize].into() }
    }
}

impl History {
    /// How many ticks are kept: a little over a second. It is a power of two so that consecutive
    /// ticks still use consecutive slots when the tick count wraps.
    pub const LENGTH: u32 = 64;

    /// The Santas at the end of `tick`, or `None` if that tick is not in the buffer.
    pub fn at(&self, tick: Tick) -> Option<&Santas> {
        let (slot_tick, santas) = self.slots[(tick.0 % Self::LENGTH) as usize].as_ref()?;
        (*slot_tick == tick).then_some(santas)
    }

    /// Stores the Santas at the end of `tick`, replacing any earlier prediction of that tick.
    pub fn record(&mut self, tick: Tick, santas: Santas) {
        self.slots[(tick.0 % Self::LENGTH) as usize] = Some((tick, santas));
    }
}
