//! Finding the nodes under a point or a polygon.

use glam::Vec2;

use super::flags::NodeFlags;
use super::ids::{NodeId, NodeIndex};
use super::ledger::Activity;
use super::probe::Probe;
use super::sort_key::SortKey;
use super::store::NodeStore;
use crate::Rect;

impl NodeStore {
    /// The nodes that show something under `probe`, which is in the world, from front to back. The camera
    /// is centred on `camera`.
    pub fn pick_all<P: Probe>(
        &self,
        probe: Option<P>,
        camera: Option<Vec2>,
    ) -> impl Iterator<Item = NodeId> {
        // An entry with the key `OWN` stands for the node's drawable, and has the probe in the
        // node's space. Any other entry stands for its subtree, and has the probe in its parent's.
        let mut stack = Vec::from_iter(probe.map(|probe| (SortKey::FIRST, NodeIndex::ROOT, probe)));
        let mut next = move || {
            while let Some((key, node, probe)) = stack.pop() {
                if key == SortKey::OWN {
                    if self.drawable(node).is_some_and(|drawable| probe.hits(drawable)) {
                        return Some(node);
                    }
                    continue;
                }
                let (flags, local) = (self.flags(node), self.apparent_matrix(node, camera));
                let is_pickable =
                    flags & (NodeFlags::SHOWN | NodeFlags::UNPICKABLE) == NodeFlags::SHOWN;
                if !is_pickable || local.matrix2.determinant() == 0.0 {
                    continue;
                }
                let Some(probe) = probe.inside(local).cut(self.extras(node)) else { continue };
                let (start, area) = (stack.len(), probe.bounds());
                let own = flags.contains(NodeFlags::DRAWS).then_some((SortKey::OWN, node));
                let near = self.children(node).filter(|&child| !self.is_leaf_beyond(child, area));
                let entries =
                    own.into_iter().chain(near.map(|child| (self.sort_key(child), child)));
                stack.extend(entries.map(|(key, it)| (key, it, probe.clone())));
                stack[start..].sort_unstable_by_key(|&(key, ..)| key);
            }
            None
        };
        std::iter::from_fn(move || Some(self.id(self.time_search(Activity::Picks, &mut next)?)))
    }

    /// Whether `node` is a leaf that cannot touch `area` of its parent's space, however it is turned. This
    /// spares most of a crowd their matrices, their drawables and the sort.
    #[inline]
    fn is_leaf_beyond(&self, node: NodeIndex, area: Rect) -> bool {
        let (header, links, linear) =
            (self.header(node), &self.links[node.row()], self.linear(node));
        let gap = (area.min - header.position).max(header.position - area.max).max_element();
        gap > links.reach * linear.scale.abs().max_element()
            && links.shown_children == 0
            && linear.skew == Vec2::ZERO
            && !header.flags.contains(NodeFlags::PARALLAX)
    }
}
