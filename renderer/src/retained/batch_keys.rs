//! The materials and blendings that need a draw call of their own.

use std::hash::{Hash, Hasher};

use hitofude_scene::sync::{MaterialData, MaterialProgram, NodeFlags, NodeIndex, SceneView};
use hitofude_scene::{Blend, Material};
use rustc_hash::FxHashMap;

use super::attachments::Attachments;

/// What neighbours in paint order must have in common to share a draw call.
#[derive(Clone, Debug, Default)]
pub(crate) struct BatchKey {
    /// It is `Normal` for every blending that the shader can do by itself.
    pub blend: Blend,
    pub material: Option<MaterialProgram>,
}

/// `blend` if the shader cannot do it by itself, and otherwise `Normal`.
fn splitting(blend: Blend, has_dual_source: bool) -> Blend {
    if has_dual_source || blend == Blend::Add { Blend::Normal } else { blend }
}

impl PartialEq for BatchKey {
    fn eq(&self, other: &Self) -> bool {
        self.blend == other.blend && self.has_shader_of(other)
    }
}

impl Eq for BatchKey {}

impl Hash for BatchKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.blend, self.material.as_ref().map(MaterialProgram::text_hash)).hash(state);
    }
}

impl BatchKey {
    /// The key of a node that is drawn with `material`; `None` for the plain one.
    pub fn new(
        scene: SceneView<'_>,
        node: NodeIndex,
        material: Option<&Material>,
        has_dual_source: bool,
    ) -> Option<Self> {
        let blend = splitting(scene.drawable_blend(node), has_dual_source);
        let material = material.map(|it| MaterialData(it).program().clone());
        (blend != Blend::Normal || material.is_some()).then_some(Self { blend, material })
    }

    /// The key of the picture of a layer that has `blend`.
    pub fn for_layer(blend: Blend, has_dual_source: bool) -> Self {
        Self { blend: splitting(blend, has_dual_source), material: None }
    }

    pub fn has_shader_of(&self, other: &Self) -> bool {
        match (&self.material, &other.material) {
            (Some(own), Some(other)) => own.is_same(other),
            (own, other) => own.is_none() && other.is_none(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BatchKeyId(u32);

impl BatchKeyId {
    /// No material, and a blending that shares the draw.
    pub const PLAIN: Self = Self(u32::MAX);

    /// These two are for the pictures of layers.
    const MULTIPLY: Self = Self(u32::MAX - 1);
    const SCREEN: Self = Self(u32::MAX - 2);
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
    /// Whether the device has dual-source blending, so that no blending splits the draw.
    has_dual_source: bool,
    /// Whether any layer has ever had a blending that splits it.
    any_for_layers: bool,
}

impl BatchKeys {
    pub(super) fn new(has_dual_source: bool) -> Self {
        Self { has_dual_source, ..Self::default() }
    }

    pub fn has_dual_source(&self) -> bool {
        self.has_dual_source
    }

    /// Whether any node needs more than the plain pipeline.
    #[inline]
    pub fn any(&self) -> bool {
        !self.ids.is_empty() || self.any_for_layers
    }

    /// `None` for [`BatchKeyId::PLAIN`].
    pub fn get(&self, id: BatchKeyId) -> Option<&BatchKey> {
        match id {
            BatchKeyId::MULTIPLY => Some(&BatchKey { blend: Blend::Multiply, material: None }),
            BatchKeyId::SCREEN => Some(&BatchKey { blend: Blend::Screen, material: None }),
            _ => self.rows.get(id.0 as usize)?.as_ref().map(|(key, _)| key),
        }
    }

    /// Whether any node's material reads the scene's time.
    pub fn any_reads_time(&self) -> bool {
        self.ids.keys().any(|key| key.material.as_ref().is_some_and(MaterialProgram::reads_time))
    }

    /// The key for the picture of a layer that has `blend`.
    pub(super) fn for_layer(&mut self, blend: Blend) -> BatchKeyId {
        let id = match splitting(blend, self.has_dual_source) {
            Blend::Multiply => BatchKeyId::MULTIPLY,
            Blend::Screen => BatchKeyId::SCREEN,
            _ => BatchKeyId::PLAIN,
        };
        self.any_for_layers |= id != BatchKeyId::PLAIN;
        id
    }

    #[inline]
    pub fn of_node(&self, node: NodeIndex) -> BatchKeyId {
        self.by_node.get(node.row()).copied().unwrap_or(BatchKeyId::PLAIN)
    }

    /// Brings the key of an attached node up to date, and returns whether its id changed.
    #[inline]
    pub(super) fn assign(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        node: NodeIndex,
    ) -> bool {
        let may_split = scene.flags(node).contains(NodeFlags::SPLITS_DRAW)
            || attachments.material(scene, node).is_some();
        (may_split || self.of_node(node) != BatchKeyId::PLAIN) && {
            let key = self.key_for(scene, attachments, node);
            key.as_ref() != self.get(self.of_node(node)) && self.replace(node, key)
        }
    }

    /// `None` if the node draws nothing, or the plain pipeline can draw it.
    fn key_for(
        &self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        node: NodeIndex,
    ) -> Option<BatchKey> {
        BatchKey::new(scene, node, attachments.material(scene, node), self.has_dual_source)
            .filter(|_| scene.flags(node).contains(NodeFlags::DRAWS))
    }

    pub(super) fn release(&mut self, detached: &[NodeIndex]) {
        for &node in if self.any() { detached } else { &[] } {
            self.replace(node, None);
        }
    }

    /// Returns whether the node's id changed.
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
    pub(super) fn debug_validate(&self, scene: SceneView<'_>, attachments: &Attachments) {
        let mut users = vec![0; self.rows.len()];
        for node in (0..scene.rows() as u32).map(NodeIndex) {
            let id = self.of_node(node);
            let expected =
                attachments.contains(node).then(|| self.key_for(scene, attachments, node));
            assert_eq!(self.get(id), expected.flatten().as_ref());
            users.get_mut(id.0 as usize).into_iter().for_each(|count| *count += 1);
        }
        for (id, row) in (0..).map(BatchKeyId).zip(&self.rows) {
            assert_eq!(users[id.0 as usize], row.as_ref().map_or(0, |(_, users)| *users));
            assert!(row.as_ref().is_none_or(|(key, _)| self.ids[key] == id));
        }
        assert_eq!(self.ids.len() + self.free.len(), self.rows.len());
    }
}
