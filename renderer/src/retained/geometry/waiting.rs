//! The list of drawables that have changed, and wait until a camera sees them.

use hitofude_scene::sync::NodeIndex;

#[derive(Debug, Default)]
pub(super) struct Waiting {
    nodes: Vec<NodeIndex>,
    /// By node. An entry of `nodes` counts only if this is set.
    is_listed: Vec<bool>,
}

impl Waiting {
    #[inline]
    pub fn any(&self) -> bool {
        !self.nodes.is_empty()
    }

    #[inline]
    pub fn add(&mut self, node: NodeIndex) {
        if self.is_listed.len() <= node.row() {
            self.is_listed.resize(node.row() + 1, false);
        }
        if !std::mem::replace(&mut self.is_listed[node.row()], true) {
            self.nodes.push(node);
        }
    }

    #[inline]
    pub fn remove(&mut self, node: NodeIndex) {
        self.is_listed.get_mut(node.row()).map(std::mem::take);
    }

    /// Visits each node once, and keeps those for which `goes_on_waiting` says so.
    #[inline]
    pub fn retain(&mut self, mut goes_on_waiting: impl FnMut(NodeIndex) -> bool) {
        self.nodes.retain(|&node| {
            std::mem::take(&mut self.is_listed[node.row()]) && goes_on_waiting(node)
        });
        self.nodes.iter().for_each(|node| self.is_listed[node.row()] = true);
    }

    #[cfg(test)]
    pub fn nodes(&self) -> &[NodeIndex] {
        &self.nodes
    }
}
