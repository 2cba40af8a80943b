//! Which nodes the retained scene holds, and what each inherits from its ancestors.

use hitofude_scene::sync::{NodeFlags, NodeIndex, SceneView, prefetch};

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

/// A node is *attached* while the other parts hold its quads, its palette entry and so on.
///
/// # Invariants
/// After an update, a node is attached exactly if it and all its ancestors are `SHOWN`, or it is parked.
/// What it inherits cannot change while it is attached, since such an edit rebuilds the subtree.
#[derive(Debug, Default)]
pub(super) struct Attachments(Vec<Attachment>);

impl Attachments {
    pub fn fit_rows(&mut self, rows: usize) {
        self.0.resize(rows, Attachment::default());
    }

    #[inline]
    pub fn contains(&self, node: NodeIndex) -> bool {
        self.0[node.row()].is_attached
    }

    /// The depth of an attached node, modulo 256.
    #[inline]
    pub fn depth(&self, node: NodeIndex) -> u8 {
        self.0[node.row()].depth
    }

    /// The innermost clip of an attached node, and whether it is lit.
    #[inline]
    pub fn inherited(&self, node: NodeIndex) -> Inherited {
        self.0[node.row()].inherited
    }

    /// Which [parked](super::parking) subtree it is in.
    #[inline]
    pub fn lot(&self, node: NodeIndex) -> Option<usize> {
        usize::from(self.0[node.row()].lot).checked_sub(1)
    }

    #[inline]
    pub fn set_lot(&mut self, node: NodeIndex, lot: Option<usize>) {
        self.0[node.row()].lot = lot.map_or(0, |lot| lot as u8 + 1);
    }

    #[inline]
    pub fn prefetch(&self, node: NodeIndex) {
        prefetch(&self.0, node.row());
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
        let parent = scene.parent(node).map(|parent| self.0[parent.row()]);
        let depth = parent.map_or(0, |parent| parent.depth.wrapping_add(1));
        let mut inherited = parent.map(|parent| parent.inherited).unwrap_or_default();
        if scene.flags(node).contains(NodeFlags::SETS_LIT) {
            inherited.set_lit(scene.extras(node).lit != Some(false));
        }
        if scene.flags(node).contains(NodeFlags::CLIPS) {
            inherited.set_clip(open_clip(inherited.clip()));
        }
        self.0[node.row()] = Attachment { is_attached: true, depth, lot: 0, inherited };
    }

    /// Detaches one node, and returns whether it was attached.
    #[inline]
    pub fn detach(&mut self, node: NodeIndex) -> bool {
        self.0[node.row()].lot = 0;
        std::mem::take(&mut self.0[node.row()].is_attached)
    }

    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>) {
        for node in (0..scene.rows() as u32).map(NodeIndex) {
            let is_shown = scene.flags(node).contains(NodeFlags::SHOWN) || self.lot(node).is_some();
            let parent = scene.parent(node).filter(|_| is_shown).map(|it| self.0[it.row()]);
            assert_eq!(self.contains(node), is_shown && parent.is_none_or(|it| it.is_attached));
            if self.contains(node) {
                assert_eq!(self.depth(node), parent.map_or(0, |it| it.depth.wrapping_add(1)));
                let lit_above = parent.is_none_or(|it| it.inherited.is_lit());
                assert_eq!(
                    self.inherited(node).is_lit(),
                    scene.extras(node).lit.unwrap_or(lit_above)
                );
            }
        }
    }
}
