//! Where the Santas recently stood, so that a shot can be judged as its thrower saw it.

use crate::{BySeat, Santa, Tick};

type Santas = BySeat<Option<Santa>>;

/// Recent states of the Santas. [`World::step`](crate::World::step) fills it.
///
/// It is kept apart from the world so that it need not be copied or sent with each state.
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
    /// A little over a second. A power of two, so that rows stay in step when ticks wrap.
    pub const LENGTH: u32 = 64;

    /// The Santas at the end of `tick`, if that is remembered.
    pub fn at(&self, tick: Tick) -> Option<&Santas> {
        let (slot_tick, santas) = self.slots[(tick.0 % Self::LENGTH) as usize].as_ref()?;
        (*slot_tick == tick).then_some(santas)
    }

    /// Remembers them, in place of any earlier guess at that tick.
    pub fn record(&mut self, tick: Tick, santas: Santas) {
        self.slots[(tick.0 % Self::LENGTH) as usize] = Some((tick, santas));
    }
}
