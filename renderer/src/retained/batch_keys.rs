//! The materials and blendings that need a draw call of their own.

use hitofude_scene::sync::{NodeFlags, NodeIndex, SceneView};
use hitofude_scene::{Blend, Material};
use rustc_hash::FxHashMap;

/// What neighbours in paint order must have in common to share a draw call.
#[derive(Clone, Debug, Hash, PartialEq)]
pub(crate) struct BatchKey {
    pub blend: Blend,
    pub material: Option<Material>,
}

/// A scene holds no parameter that is NaN, so every key equals itself.
impl Eq for BatchKey {}

impl BatchKey {
    /// `None` if the node draws nothing, or the plain pipeline can draw it.
    fn of_node(scene: SceneView<'_>, node: NodeIndex) -> Option<Self> {
        Self::when_drawn(scene, node).filter(|_| scene.flags(node).contains(NodeFlags::DRAWS))
    }

    /// The key that a node has whenever it draws something; `None` for the plain one.
    #[inline]
    pub fn when_drawn(scene: SceneView<'_>, node: NodeIndex) -> Option<Self> {
        if !scene.flags(node).contains(NodeFlags::SPLITS_DRAW) {
            return None;
        }
        let extras = scene.extras(node);
        let blend = if scene.is_additive(node) { Blend::Add } else { extras.blend };
        let is_plain = blend == Blend::Add && extras.material.is_none();
        (!is_plain).then(|| Self { blend, material: extras.material.clone() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BatchKeyId(u32);

impl BatchKeyId {
    /// Normal or additive blending with no material.
    pub const PLAIN: Self = Self(u32::MAX);
}

/// The keys in use.
///
/// # Invariants
/// Equal keys have the same id. Only attached nodes have a key, and every key has a user.
#[derive(Debug, Default)]
pub(crate) struct BatchKeys {
    /// By id: the key, and the number of nodes that use it.
    rows: Vec<Option<(BatchKey, u32)>>,
    ids: FxHashMap<BatchKey, BatchKeyId>,
    /// By node, but only as far as the last row that has ever had a key.
    by_node: Vec<BatchKeyId>,
    free: Vec<BatchKeyId>,
}

impl BatchKeys {
    /// Whether any node needs more than the plain pipeline.
    #[inline]
    pub fn any(&self) -> bool {
        !self.ids.is_empty()
    }

    /// `None` for [`BatchKeyId::PLAIN`].
    pub fn get(&self, id: BatchKeyId) -> Option<&BatchKey> {
        self.rows.get(id.0 as usize)?.as_ref().map(|(key, _)| key)
    }

    #[inline]
    pub fn of_node(&self, node: NodeIndex) -> BatchKeyId {
        self.by_node.get(node.row()).copied().unwrap_or(BatchKeyId::PLAIN)
    }

    /// Brings the key of an attached node up to date, and returns whether its id changed.
    #[inline]
    pub(super) fn assign(&mut self, scene: SceneView<'_>, node: NodeIndex) -> bool {
        let may_split = scene.flags(node).contains(NodeFlags::SPLITS_DRAW);
        (may_split || self.of_node(node) != BatchKeyId::PLAIN)
            && self.replace(node, BatchKey::of_node(scene, node))
    }

    pub(super) fn release(&mut self, detached: &[NodeIndex]) {
        for &node in if self.any() { detached } else { &[] } {
            self.replace(node, None);
        }
    }

    /// Returns whether the node's id changed. A node that was the only user of its key keeps its id,
    /// so animating one material's parameters outdates no page.
    fn replace(&mut self, node: NodeIndex, key: Option<BatchKey>) -> bool {
        let before = self.of_node(node);
        if let Some(row) = self.rows.get_mut(before.0 as usize) {
            let unused = row.take_if(|(_, users)| {
                *users -= 1;
                *users == 0
            });
            self.free.extend(unused.and_then(|(key, _)| self.ids.remove(&key)));
        }
        let after = key.map_or(BatchKeyId::PLAIN, |key| {
            let id = *self.ids.entry(key.clone()).or_insert_with(|| {
                self.free.pop().unwrap_or_else(|| {
                    self.rows.push(None);
                    BatchKeyId(self.rows.len() as u32 - 1)
                })
            });
            self.rows[id.0 as usize].get_or_insert((key, 0)).1 += 1;
            id
        });
        if after != before {
            self.by_node.resize(self.by_node.len().max(node.row() + 1), BatchKeyId::PLAIN);
            self.by_node[node.row()] = after;
        }
        after != before
    }

    #[cfg(test)]
    pub(super) fn debug_validate(
        &self,
        scene: SceneView<'_>,
        attachments: &super::attachments::Attachments,
    ) {
        let mut users = vec![0; self.rows.len()];
        for node in (0..scene.rows() as u32).map(NodeIndex) {
            let (id, expected) = (self.of_node(node), BatchKey::of_node(scene, node));
            assert_eq!(self.get(id), expected.as_ref().filter(|_| attachments.contains(node)));
            users.get_mut(id.0 as usize).into_iter().for_each(|count| *count += 1);
        }
        for (id, row) in (0..).map(BatchKeyId).zip(&self.rows) {
            assert_eq!(users[id.0 as usize], row.as_ref().map_or(0, |(_, users)| *users));
            assert!(row.as_ref().is_none_or(|(key, _)| self.ids[key] == id));
        }
        assert_eq!(self.ids.len() + self.free.len(), self.rows.len());
    }
}
