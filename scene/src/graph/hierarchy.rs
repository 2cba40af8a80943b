//! Linking nodes to parents, and keeping the subtree-drawable flags true.

use super::tables::{Flags, NodeIndex, Tables};

impl Tables {
    /// Makes `node` the newest child of `parent`.
    pub(crate) fn link(&mut self, node: NodeIndex, parent: NodeIndex, arrival: u64) {
        let previous = std::mem::replace(&mut self.links[parent.row()].last_child, node);
        match previous.get() {
            Some(previous) => self.links[previous.row()].next = node,
            None => self.links[parent.row()].first_child = node,
        }
        let links = &mut self.links[node.row()];
        (links.parent, links.previous, links.next) = (parent, previous, NodeIndex::NONE);
        links.arrival = arrival;

        let y_sorted = self.flags(parent).contains(Flags::Y_SORTS);
        self.heads[node.row()].flags.set(Flags::Y_SORTED, y_sorted);
        self.mark(node, Flags::PLACED);
        self.carry_optics(parent, node, true);
        if self.flags(node).contains(Flags::SHOWN) {
            let shown = &mut self.links[parent.row()].shown_children;
            *shown += 1;
            if *shown == 1 {
                self.refresh_shown(parent);
            }
        }
    }

    /// Takes `node`, which is not the root, out of its parent's children.
    pub(crate) fn unlink(&mut self, node: NodeIndex) {
        let links = self.links[node.row()];
        match links.previous.get() {
            Some(previous) => self.links[previous.row()].next = links.next,
            None => self.links[links.parent.row()].first_child = links.next,
        }
        match links.next.get() {
            Some(next) => self.links[next.row()].previous = links.previous,
            None => self.links[links.parent.row()].last_child = links.previous,
        }
        self.carry_optics(links.parent, node, false);
        if self.flags(node).contains(Flags::SHOWN) {
            let shown = &mut self.links[links.parent.row()].shown_children;
            *shown -= 1;
            if *shown == 0 {
                self.refresh_shown(links.parent);
            }
        }
    }

    /// What `SHOWN` should be for `node`.
    #[inline]
    pub(crate) fn shows(&self, node: NodeIndex) -> bool {
        let (flags, paint) = (self.flags(node), &self.paints[node.row()]);
        flags.contains(Flags::VISIBLE)
            && paint.opacity > 0.0
            && paint.tint.alpha() > 0
            && (flags.contains(Flags::DRAWS) || self.links[node.row()].shown_children > 0)
    }

    /// Recomputes `SHOWN` for `node`, and for its ancestors only as far as it flips.
    pub(crate) fn refresh_shown(&mut self, mut node: NodeIndex) {
        loop {
            let shown = self.shows(node);
            if shown == self.flags(node).contains(Flags::SHOWN) {
                return;
            }
            self.heads[node.row()].flags.toggle(Flags::SHOWN);
            self.mark(node, Flags::TOGGLED);
            let Some(parent) = self.links[node.row()].parent.get() else { return };
            let count = &mut self.links[parent.row()].shown_children;
            *count = if shown { *count + 1 } else { *count - 1 };
            node = parent;
        }
    }
}
