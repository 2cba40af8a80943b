//! Keeping a game going while Windows holds up the event loop.
//!
//! During a drag of the title bar, or while its menu is open, Windows runs a loop of its own. That neither wakes
//! winit's timer nor lets it report that it is about to wait, but it does pass on events from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Its thread ends when it is dropped.
#[derive(Debug, Default)]
pub(super) struct Nudger(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    has_turned: AtomicBool,
    is_nudged: AtomicBool,
}

impl Nudger {
    /// Calls `nudge` after each `period` in which the loop has not turned, unless the last nudge is still waiting.
    pub fn start(period: Duration, nudge: impl Fn() + Send + 'static) -> Self {
        let nudger = Self::default();
        let flags = Arc::downgrade(&nudger.0);
        std::thread::spawn(move || {
            while let Some(is_due) = flags.upgrade().map(|flags| flags.is_due()) {
                is_due.then(&nudge);
                std::thread::sleep(period);
            }
        });
        nudger
    }

    pub fn note_turn(&self) {
        self.0.has_turned.store(true, Ordering::Relaxed);
    }

    pub fn note_nudge(&self) {
        self.0.is_nudged.store(false, Ordering::Relaxed);
    }
}

impl Flags {
    fn is_due(&self) -> bool {
        !self.has_turned.swap(false, Ordering::Relaxed)
            && !self.is_nudged.swap(true, Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loop_that_stands_still_is_nudged_and_nudges_do_not_pile_up() {
        let nudger = Nudger::default();
        nudger.note_turn();
        assert_eq!([(); 3].map(|()| nudger.0.is_due()), [false, true, false]);
        nudger.note_nudge();
        assert!(nudger.0.is_due());
    }
}
