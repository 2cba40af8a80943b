//! Finding the nodes under a point.

use glam::Vec2;

use super::flags::NodeFlags;
use super::ids::{NodeId, NodeIndex};
use super::sort_key::SortKey;
use super::store::NodeStore;

impl NodeStore {
    /// The nodes that show something at a world point, from front to back, for a camera centred on
    /// `camera`.
    pub fn pick_all(&self, point: Vec2, camera: Option<Vec2>) -> impl Iterator<Item = NodeId> {
        // An entry with the key `OWN` stands for the node's drawable, and has the point in the
        // node's space. Any other entry stands for its subtree, and has the point in its parent's.
        let mut stack = vec![(SortKey::FIRST, NodeIndex::ROOT, point)];
        std::iter::from_fn(move || {
            while let Some((key, node, point)) = stack.pop() {
                if key == SortKey::OWN {
                    if self.drawable(node).is_some_and(|drawable| drawable.is_hit(point)) {
                        return Some(self.id(node));
                    }
                    continue;
                }
                let (flags, local) = (self.flags(node), self.apparent_matrix(node, camera));
                if !flags.contains(NodeFlags::SHOWN) || local.matrix2.determinant() == 0.0 {
                    continue;
                }
                let point = local.matrix2.inverse() * (point - local.translation);
                let extras = self.extras(node);
                if extras.clip.is_none_or(|clip| clip.contains(point))
                    && extras.mask.as_ref().is_none_or(|mask| mask.primitive().is_solid_at(point))
                {
                    let start = stack.len();
                    let own = flags.contains(NodeFlags::DRAWS).then_some((SortKey::OWN, node));
                    let children = self.children(node).map(|child| (self.sort_key(child), child));
                    stack.extend(own.into_iter().chain(children).map(|(key, it)| (key, it, point)));
                    stack[start..].sort_unstable_by_key(|&(key, ..)| key);
                }
            }
            None
        })
    }
}
