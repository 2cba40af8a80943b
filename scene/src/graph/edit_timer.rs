//! What a scene keeps while its edits are timed.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::ledger::{Activity, Ledger};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Calls {
    pub count: u32,
    /// The count at the last call that was timed, and at the next.
    pub timed: u32,
    pub due: u32,
}

#[derive(Debug)]
pub(super) struct EditTimer {
    /// Queries have no `&mut`.
    ledger: Mutex<Ledger>,
    pub calls: [Calls; Activity::ALL.len()],
    /// What timing nothing gives.
    pub clock_cost: Duration,
}

impl EditTimer {
    pub fn new() -> Self {
        let mut ledger = Ledger::default();
        ledger.set_on(true);
        let clock_cost = (0..16).map(|_| Instant::now().elapsed()).min().unwrap_or_default();
        Self { ledger: Mutex::new(ledger), calls: Default::default(), clock_cost }
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
