//! The workloads' counts and allocations, and the harness itself.

mod allocations;
mod command;
mod counts;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The heap profiler sees every thread, so tests that run the engine hold this lock to run one at a
/// time.
fn lock_engine() -> MutexGuard<'static, ()> {
    static ENGINE: Mutex<()> = Mutex::new(());
    ENGINE.lock().unwrap_or_else(PoisonError::into_inner)
}
