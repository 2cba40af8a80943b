//! Looking ahead in a list of scattered nodes, so that their cache misses overlap.
//!
//! Where one row names the next row to read, each is prefetched one stride earlier than the last.

use hitofude_scene::sync::NodeIndex;

/// How many nodes pass between prefetching a row and reading it.
pub(super) const STRIDE: usize = 4;

/// The node that is `strides` strides past position `at`, or `NONE` past the end of the list.
#[inline(always)]
pub(super) fn upcoming(list: &[NodeIndex], at: usize, strides: usize) -> NodeIndex {
    list.get(at + strides * STRIDE).copied().unwrap_or(NodeIndex::NONE)
}
