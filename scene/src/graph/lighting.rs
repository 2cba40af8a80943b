//! The branches of the tree that lead to lights and occluders.
//!
//! When a node moves, a renderer follows these branches to the lights and occluders below it, and
//! never looks at its other descendants.

use super::flags::NodeFlags;
use super::ids::NodeIndex;
use super::store::NodeStore;

impl NodeStore {
    /// The children of `node` that have [`NodeFlags::SUBTREE_LIGHTING`], in no order.
    pub fn lighting_children(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.lighting_children.get(&node).into_iter().flatten().copied()
    }

    /// Recomputes `SUBTREE_LIGHTING` for `node`, and then for each ancestor until one does not change.
    pub(super) fn refresh_lighting(&mut self, mut node: NodeIndex) {
        loop {
            let flags = self.flags(node);
            let any =
                flags.contains(NodeFlags::LIGHTING) || self.lighting_children.contains_key(&node);
            if any == flags.contains(NodeFlags::SUBTREE_LIGHTING) {
                return;
            }
            self.headers[node.row()].flags.toggle(NodeFlags::SUBTREE_LIGHTING);
            let Some(parent) = self.parent(node) else { return };
            self.list_lighting_child(parent, node, any);
            node = parent;
        }
    }

    /// Updates the branches after `child` has joined `parent`, or left it.
    #[inline]
    pub(super) fn relink_lighting(&mut self, parent: NodeIndex, child: NodeIndex, joined: bool) {
        if self.flags(child).contains(NodeFlags::SUBTREE_LIGHTING) {
            self.list_lighting_child(parent, child, joined);
            self.refresh_lighting(parent);
        }
    }

    #[cold]
    fn list_lighting_child(&mut self, parent: NodeIndex, child: NodeIndex, listed: bool) {
        let children = self.lighting_children.entry(parent).or_default();
        if listed {
            children.insert(child);
        } else if children.remove(&child) && children.is_empty() {
            self.lighting_children.remove(&parent);
        }
    }
}
