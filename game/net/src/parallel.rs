//! Shares a server's work among the threads of the pool that it runs in.

use rayon::prelude::*;

/// Waking another thread costs about as much as this many connections or matches do.
const MIN_SHARE: usize = 24;

/// Whether `count` items are worth sharing, and the caller is in a pool with a thread to share them with.
pub fn is_worthwhile(count: usize) -> bool {
    count >= 2 * MIN_SHARE
        && rayon::current_thread_index().is_some()
        && rayon::current_num_threads() > 1
}

/// Calls `work` with each item, in any order. Outside a rayon pool it uses only the caller's thread.
pub fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
    if is_worthwhile(items.len()) {
        items.par_iter_mut().with_min_len(MIN_SHARE).for_each(work);
    } else {
        items.iter_mut().for_each(work);
    }
}
