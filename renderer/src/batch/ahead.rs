//! Looking ahead in a list of scattered nodes, so that their cache misses overlap.
//!
//! Where one row names the next, each is asked for [`STRIDE`] nodes before it is read.

use hitofude_scene::raw::{NodeIndex, Tables, prefetch};

use super::Batch;

const STRIDE: usize = 4;

/// The node that is some strides past `at`, or `NONE`.
#[inline(always)]
pub(super) fn nodes_past<T>(
    list: &[T],
    at: usize,
    node_of: impl Fn(&T) -> NodeIndex,
) -> impl Fn(usize) -> NodeIndex {
    move |strides| list.get(at + strides * STRIDE).map_or(NodeIndex::NONE, &node_of)
}

impl Batch {
    #[inline(always)]
    pub(super) fn before_detaching(&self, ahead: impl Fn(usize) -> NodeIndex) {
        prefetch(&self.nodes, ahead(2).row());
        self.palette.prefetch_entry(ahead(2));
        self.prefetch_first_quad(ahead(1));
    }

    #[inline(always)]
    pub(super) fn before_attaching(&self, tables: &Tables, ahead: impl Fn(usize) -> NodeIndex) {
        tables.prefetch(ahead(1));
        prefetch(&self.nodes, ahead(1).row());
        self.palette.prefetch_entry(ahead(1));
        self.order.prefetch_home(self.quads.prefetch_free(STRIDE));
    }

    /// A block mostly follows the first quad of its node's older sibling.
    #[inline(always)]
    pub(super) fn before_placing(&self, tables: &Tables, ahead: impl Fn(usize) -> NodeIndex) {
        let sibling = |strides| {
            tables.links.get(ahead(strides).row()).map_or(NodeIndex::NONE, |links| links.previous)
        };
        prefetch(&tables.links, ahead(4).row());
        prefetch(&tables.heads, ahead(4).row());
        prefetch(&tables.links, sibling(3).row());
        prefetch(&self.nodes, sibling(3).row());
        self.prefetch_first_quad(sibling(2));
        let landmark = self.nodes.get(sibling(1).row());
        if let Some(page) = landmark.and_then(|state| self.order.page_of(state.first_quad)) {
            self.order.prefetch_page(page);
        }
    }

    #[inline(always)]
    fn prefetch_first_quad(&self, node: NodeIndex) {
        if let Some(state) = self.nodes.get(node.row()) {
            self.quads.prefetch_next(state.first_quad);
            self.order.prefetch_home(state.first_quad);
        }
    }
}
