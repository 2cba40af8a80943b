//! Walking the tree, linking nodes to parents, and keeping the subtree-drawable flags true.

use super::flags::{Dirty, NodeFlags};
use super::ids::NodeIndex;
use super::store::NodeStore;
use crate::prefetch::prefetch;

impl NodeStore {
    /// `None` for the root.
    #[inline]
    pub fn parent(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.links[node.row()].parent.get()
    }

    /// The sibling that was added just before `node`. `NONE` has none.
    #[inline]
    pub fn previous_sibling(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.links.get(node.row())?.previous.get()
    }

    #[inline]
    pub fn shown_children(&self, node: NodeIndex) -> u32 {
        self.links[node.row()].shown_children
    }

    #[inline]
    pub fn z(&self, node: NodeIndex) -> i32 {
        self.links[node.row()].z
    }

    /// The children of `node`, oldest first.
    #[inline]
    pub fn children(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + '_ {
        let first = self.links[node.row()].first_child;
        std::iter::successors(first.get(), |child| self.links[child.row()].next.get())
    }

    /// `node` itself, then its parent, and so on up to the root.
    #[inline]
    pub fn ancestors(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + '_ {
        std::iter::successors(node.get(), |&at| self.parent(at))
    }

    /// The node after `at` in a parents-first walk of the subtree of `top`. The walk needs no
    /// stack. It skips the children of `at` unless `descend` is true.
    #[inline]
    pub fn next_in_subtree(
        &self,
        mut at: NodeIndex,
        top: NodeIndex,
        descend: bool,
    ) -> Option<NodeIndex> {
        if descend && let Some(child) = self.links[at.row()].first_child.get() {
            return Some(child);
        }
        while at != top {
            let links = &self.links[at.row()];
            if let Some(sibling) = links.next.get() {
                return Some(sibling);
            }
            at = links.parent;
        }
        None
    }

    /// Starts loading the rows that say where `node` is in the tree. `NONE` is harmless.
    #[inline]
    pub fn prefetch_links(&self, node: NodeIndex) {
        prefetch(&self.links, node.row());
        prefetch(&self.headers, node.row());
    }

    /// Makes `node` the newest child of `parent`.
    pub(super) fn link(&mut self, node: NodeIndex, parent: NodeIndex) {
        let previous = std::mem::replace(&mut self.links[parent.row()].last_child, node);
        match previous.get() {
            Some(previous) => self.links[previous.row()].next = node,
            None => self.links[parent.row()].first_child = node,
        }
        self.insertions += 1;
        let links = &mut self.links[node.row()];
        (links.parent, links.previous, links.next) = (parent, previous, NodeIndex::NONE);
        links.sequence = self.insertions;

        let y_sorted = self.flags(parent).contains(NodeFlags::Y_SORTS);
        self.headers[node.row()].flags.set(NodeFlags::Y_SORTED, y_sorted);
        self.mark(node, Dirty::SUBTREE);
        self.relink_lighting(parent, node, true);
        if self.flags(node).contains(NodeFlags::SHOWN) {
            let shown = &mut self.links[parent.row()].shown_children;
            *shown += 1;
            if *shown == 1 {
                self.refresh_shown(parent);
            }
        }
    }

    /// Takes `node`, which is not the root, out of its parent's children.
    pub(super) fn unlink(&mut self, node: NodeIndex) {
        let links = self.links[node.row()];
        match links.previous.get() {
            Some(previous) => self.links[previous.row()].next = links.next,
            None => self.links[links.parent.row()].first_child = links.next,
        }
        match links.next.get() {
            Some(next) => self.links[next.row()].previous = links.previous,
            None => self.links[links.parent.row()].last_child = links.previous,
        }
        self.relink_lighting(links.parent, node, false);
        if self.flags(node).contains(NodeFlags::SHOWN) {
            let shown = &mut self.links[links.parent.row()].shown_children;
            *shown -= 1;
            if *shown == 0 {
                self.refresh_shown(links.parent);
            }
        }
    }

    /// What `SHOWN` should be for `node`.
    #[inline]
    pub(super) fn should_show(&self, node: NodeIndex) -> bool {
        let flags = self.flags(node);
        flags.contains(NodeFlags::VISIBLE)
            && !self.modulate(node).is_transparent()
            && (flags.contains(NodeFlags::DRAWS) || self.shown_children(node) > 0)
    }

    /// Recomputes `SHOWN` for `node`, and then for each ancestor until one does not change.
    pub(super) fn refresh_shown(&mut self, mut node: NodeIndex) {
        loop {
            let shown = self.should_show(node);
            if shown == self.flags(node).contains(NodeFlags::SHOWN) {
                return;
            }
            self.headers[node.row()].flags.toggle(NodeFlags::SHOWN);
            self.mark(node, Dirty::VISIBILITY);
            let Some(parent) = self.parent(node) else { return };
            let count = &mut self.links[parent.row()].shown_children;
            *count = if shown { *count + 1 } else { *count - 1 };
            node = parent;
        }
    }
}
