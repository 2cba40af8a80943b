//! Which nodes the retained scene holds, and what each inherits from its ancestors.

use hitofude_scene::Material;
use hitofude_scene::bytes_of;
use hitofude_scene::sync::{DEFAULT_CAMERA_MASK, NodeFlags, NodeIndex, SceneView, prefetch};

use crate::layout::{ClipIndex, Inherited};

#[derive(Clone, Copy, Debug, Default)]
struct Attachment {
    is_attached: bool,
    /// The node's depth in the tree, modulo 256.
    depth: u8,
    /// Where its subtree is parked, plus one; or 0.
    lot: u8,
    inherited: Inherited,
}

/// A row of the [layers](super::layers).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LayerId(pub u32);

impl LayerId {
    /// It stands for the camera's own picture, which holds whatever is in no layer.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn row(self) -> usize {
        self.0 as usize
    }
}

/// What a node inherits besides its clip and its lighting. Most scenes use none of it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Passed {
    /// The node whose material it inherits, or `NONE`.
    material: NodeIndex,
    camera_mask: u32,
    /// The innermost layer that it is in, which may be its own.
    layer: LayerId,
    /// These two are not inherited.
    has_layer: bool,
    has_backdrop: bool,
}

impl Passed {
    const NOTHING: Self = Self {
        material: NodeIndex::NONE,
        camera_mask: DEFAULT_CAMERA_MASK,
        layer: LayerId::NONE,
        has_layer: false,
        has_backdrop: false,
    };

    /// What `node` has, if its parent has this.
    fn enter(self, scene: SceneView<'_>, node: NodeIndex) -> Self {
        let extras = scene.extras(node);
        let own = |material: &Material| if material.inherited() { node } else { NodeIndex::NONE };
        Self {
            material: extras.material.as_ref().map_or(self.material, own),
            camera_mask: extras.camera_mask.unwrap_or(self.camera_mask),
            layer: self.layer,
            ..Self::NOTHING
        }
    }
}

/// A node is *attached* while the other parts hold its quads, its palette entry and so on.
///
/// # Invariants
/// After an update, a node is attached exactly if it and all its ancestors are `SHOWN`, or it is parked.
/// What it inherits cannot change while it is attached, since such an edit rebuilds the subtree.
#[derive(Debug, Default)]
pub(super) struct Attachments {
    rows: Vec<Attachment>,
    /// By node, but only as far as the last row that has ever had anything passed to it.
    passed: Vec<Passed>,
    any_camera_masks: bool,
}

impl Attachments {
    pub fn bytes(&self) -> u64 {
        bytes_of!(self.rows, self.passed)
    }

    pub fn fit_rows(&mut self, rows: usize) {
        self.rows.resize(rows, Attachment::default());
    }

    #[inline]
    pub fn contains(&self, node: NodeIndex) -> bool {
        self.rows[node.row()].is_attached
    }

    /// The depth of an attached node, modulo 256.
    #[inline]
    pub fn depth(&self, node: NodeIndex) -> u8 {
        self.rows[node.row()].depth
    }

    /// The innermost clip of an attached node, and whether it is lit.
    #[inline]
    pub fn inherited(&self, node: NodeIndex) -> Inherited {
        self.rows[node.row()].inherited
    }

    /// The material that colours the drawable of an attached node: its own, or one that it inherits.
    #[inline]
    pub fn material<'a>(&self, scene: SceneView<'a>, node: NodeIndex) -> Option<&'a Material> {
        scene.material(self.material_owner(node).unwrap_or(node))
    }

    /// The node whose material it inherits.
    #[inline]
    pub fn material_owner(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.passed(node).material.get()
    }

    #[inline]
    pub fn camera_mask(&self, node: NodeIndex) -> u32 {
        self.passed(node).camera_mask
    }

    /// The innermost layer that an attached node is in, which may be its own.
    #[inline]
    pub fn layer(&self, node: NodeIndex) -> LayerId {
        self.passed(node).layer
    }

    #[inline]
    pub fn has_layer(&self, node: NodeIndex) -> bool {
        self.passed(node).has_layer
    }

    #[inline]
    pub fn has_backdrop(&self, node: NodeIndex) -> bool {
        self.passed(node).has_backdrop
    }

    /// Gives a layer to a node that has just been attached. Its clips cut the finished picture, and not what goes
    /// into it.
    pub fn open_layer(&mut self, node: NodeIndex, layer: LayerId) {
        self.set_passed(node, Passed { layer, has_layer: true, ..self.passed(node) });
        self.rows[node.row()].inherited.set_clip(ClipIndex::default());
    }

    pub fn add_backdrop(&mut self, node: NodeIndex) {
        self.set_passed(node, Passed { has_backdrop: true, ..self.passed(node) });
    }

    /// Whether any node has ever had a camera mask other than the default.
    #[inline]
    pub fn any_camera_masks(&self) -> bool {
        self.any_camera_masks
    }

    #[inline]
    fn passed(&self, node: NodeIndex) -> Passed {
        self.passed.get(node.row()).copied().unwrap_or(Passed::NOTHING)
    }

    #[inline(never)]
    fn pass_down(&mut self, scene: SceneView<'_>, node: NodeIndex) {
        let passed = self.passed(scene.parent(node).unwrap_or(NodeIndex::NONE)).enter(scene, node);
        self.set_passed(node, passed);
    }

    fn set_passed(&mut self, node: NodeIndex, passed: Passed) {
        if passed != self.passed(node) {
            self.passed.resize(self.passed.len().max(node.row() + 1), Passed::NOTHING);
            self.passed[node.row()] = passed;
            self.any_camera_masks |= passed.camera_mask != DEFAULT_CAMERA_MASK;
        }
    }

    /// Which [parked](super::parking) subtree it is in.
    #[inline]
    pub fn lot(&self, node: NodeIndex) -> Option<usize> {
        usize::from(self.rows[node.row()].lot).checked_sub(1)
    }

    #[inline]
    pub fn set_lot(&mut self, node: NodeIndex, lot: Option<usize>) {
        self.rows[node.row()].lot = lot.map_or(0, |lot| lot as u8 + 1);
    }

    #[inline]
    pub fn prefetch(&self, node: NodeIndex) {
        prefetch(&self.rows, node.row());
    }

    /// Attaches a node whose parent is attached. If the node clips, `open_clip` is given the clip
    /// around it and returns the clip for its subtree.
    #[inline]
    pub fn attach(
        &mut self,
        scene: SceneView<'_>,
        node: NodeIndex,
        open_clip: impl FnOnce(ClipIndex) -> ClipIndex,
    ) {
        let parent = scene.parent(node).map(|parent| self.rows[parent.row()]);
        let depth = parent.map_or(0, |parent| parent.depth.wrapping_add(1));
        let mut inherited = parent.map(|parent| parent.inherited).unwrap_or_default();
        if scene.flags(node).contains(NodeFlags::PASSES_DOWN) || !self.passed.is_empty() {
            scene.extras(node).lit.into_iter().for_each(|lit| inherited.set_lit(lit));
            self.pass_down(scene, node);
        }
        if scene.flags(node).contains(NodeFlags::CLIPS) {
            inherited.set_clip(open_clip(inherited.clip()));
        }
        self.rows[node.row()] = Attachment { is_attached: true, depth, lot: 0, inherited };
    }

    /// Detaches one node, and returns whether it was attached.
    #[inline]
    pub fn detach(&mut self, node: NodeIndex) -> bool {
        self.rows[node.row()].lot = 0;
        std::mem::take(&mut self.rows[node.row()].is_attached)
    }

    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>) {
        for node in (0..scene.rows() as u32).map(NodeIndex) {
            let is_shown = scene.flags(node).contains(NodeFlags::SHOWN) || self.lot(node).is_some();
            let parent = scene.parent(node).filter(|_| is_shown).map(|it| self.rows[it.row()]);
            assert_eq!(self.contains(node), is_shown && parent.is_none_or(|it| it.is_attached));
            if self.contains(node) {
                assert_eq!(self.depth(node), parent.map_or(0, |it| it.depth.wrapping_add(1)));
                let above = self.passed(scene.parent(node).unwrap_or(NodeIndex::NONE));
                let (own, entered) = (self.passed(node), above.enter(scene, node));
                let layer = if own.has_layer { own.layer } else { entered.layer };
                assert_eq!(
                    own,
                    Passed {
                        layer,
                        has_layer: own.has_layer,
                        has_backdrop: own.has_backdrop,
                        ..entered
                    }
                );
                let lit_above = parent.is_none_or(|it| it.inherited.is_lit());
                assert_eq!(
                    self.inherited(node).is_lit(),
                    scene.extras(node).lit.unwrap_or(lit_above)
                );
            }
        }
    }
}
