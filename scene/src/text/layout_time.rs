//! The time that a thread has spent on laying text out, for the profiler. A text can be measured anywhere, and without a scene.

use std::cell::Cell;
use std::time::Duration;

use web_time::Instant;

thread_local!(static SPENT: Cell<LayoutTime> = const { Cell::new(LayoutTime(None)) });

/// That time and the bytes of those texts. It is `None` while they are not counted.
#[derive(Clone, Copy, Debug, Default)]
pub struct LayoutTime(pub Option<(Duration, u64)>);

impl LayoutTime {
    /// This thread's.
    #[inline]
    pub fn get() -> Self {
        SPENT.get()
    }

    /// Makes it this thread's.
    #[inline]
    pub fn set(self) {
        SPENT.set(self);
    }

    pub(super) fn count<T>(bytes: usize, lay_out: impl FnOnce() -> T) -> T {
        let before = Self::get().0.map(|spent| (spent, Instant::now()));
        let layout = lay_out();
        if let Some(((time, earlier_bytes), started)) = before {
            Self(Some((time + started.elapsed(), earlier_bytes + bytes as u64))).set();
        }
        layout
    }
}
