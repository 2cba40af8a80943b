//! Checking the store's invariants, for tests.

use super::flags::NodeFlags;
use super::ids::NodeIndex;
use super::store::NodeStore;
use crate::Drawable;

impl NodeStore {
    /// Panics if a flag, a count or a list disagrees with the fields that it follows from.
    pub fn debug_validate(&self) {
        let root = NodeIndex::ROOT;
        let walk = std::iter::successors(Some(root), |&at| self.next_in_subtree(at, root, true));
        assert_eq!(walk.inspect(|&node| self.validate_node(node)).count(), self.node_count);

        let dirty = self.headers.iter().filter(|header| !header.dirty.is_empty()).count();
        assert_eq!(self.changed.len(), dirty, "each dirty row is listed once");
        assert!(self.changed.iter().all(|&node| !self.header(node).dirty.is_empty()));
        assert!(self.extras.keys().all(|&node| self.flags(node).intersects(NodeFlags::EXTRAS)));
        self.flipbooks.debug_validate();
    }

    fn validate_node(&self, node: NodeIndex) {
        let has = |node, flag| self.flags(node).contains(flag);
        let children_with = |flag| self.children(node).filter(move |&child| has(child, flag));
        assert!(self.children(node).all(|child| self.parent(child) == Some(node)));
        assert_eq!(self.shown_children(node) as usize, children_with(NodeFlags::SHOWN).count());
        assert_eq!(has(node, NodeFlags::SHOWN), self.should_show(node));
        let y_sorted = self.parent(node).is_some_and(|parent| has(parent, NodeFlags::Y_SORTS));
        assert_eq!(has(node, NodeFlags::Y_SORTED), y_sorted);
        assert_eq!(self.flags(node) & NodeFlags::EXTRAS, self.extras(node).flags());

        let drawable = self.drawable(node);
        assert_eq!(has(node, NodeFlags::DRAWS), self.draws(node, drawable));
        assert_eq!(has(node, NodeFlags::FLIPBOOK), self.flipbooks.of_node(node).is_some());
        assert!(drawable.is_none_or(|it| it.reach() <= self.links[node.row()].reach));
        assert_eq!(self.animated.contains(&node.0), drawable.is_some_and(Drawable::is_animated));

        let branches = children_with(NodeFlags::SUBTREE_LIGHTING).count();
        assert_eq!(self.lighting_children(node).count(), branches);
        let any_lighting = branches > 0 || has(node, NodeFlags::LIGHTING);
        assert_eq!(has(node, NodeFlags::SUBTREE_LIGHTING), any_lighting);
    }
}
