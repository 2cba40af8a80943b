//! Where nodes are, and which of them have a matrix of their own.
//!
//! A node that moves has an entry in the [`Palette`]. Any other node is *baked*: its quads are
//! written in the space of its nearest ancestor that has an entry. A node is *promoted* to an entry
//! when it first moves or fades, and *demoted* again when it has been idle for a while.

mod demotion;
mod palette;
mod promotion;
mod space;

use hitofude_scene::sync::{NodeIndex, SceneView};

use self::demotion::Demotion;
pub(super) use self::palette::PaletteTables;
pub(crate) use self::palette::{LocalBox, Palette};
use self::promotion::Promoter;
pub(super) use self::promotion::{MAX_BAKED_QUADS, Promotion};
pub(super) use self::space::{Space, SpaceCache};
use super::attachments::Attachments;
use crate::diagnostics::Diagnostics;

/// # Invariants
/// Only attached nodes have entries. Each entry's parent is the entry of its node's nearest ancestor
/// that has one. A node with a clip, a mask, a parallax, a material, a flash, a saturation, a layer or a backdrop always has an entry.
#[derive(Debug, Default)]
pub(super) struct Transforms {
    palette: Palette,
    promoter: Promoter,
    demotion: Demotion,
    spaces: SpaceCache,
    /// The nodes that gained or lost an entry in this update.
    rebased: Vec<NodeIndex>,
}

impl Transforms {
    #[inline]
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    #[inline]
    pub fn palette_mut(&mut self) -> &mut Palette {
        &mut self.palette
    }

    pub fn fit_rows(&mut self, rows: usize) {
        self.palette.fit_rows(rows);
        self.promoter.fit_rows(rows);
    }

    /// Counts a frame, and returns whether it is time to [demote](Self::demote_idle) entries.
    #[inline]
    pub fn count_frame(&mut self) -> bool {
        self.demotion.count_frame()
    }

    /// Frees the entries of `detached`, and forgets the history of the nodes that were in the rows
    /// `removed`.
    pub fn release(&mut self, detached: &[NodeIndex], removed: &[NodeIndex]) {
        self.promoter.release(&mut self.palette, detached, removed);
    }

    /// Gives an entry to each of these attached nodes that has none.
    pub fn promote(&mut self, nodes: &[(NodeIndex, Promotion)]) {
        for &(node, reason) in nodes {
            if self.palette.entry_of(node).is_none() {
                self.palette.create(node, reason.entry_flags());
                self.rebased.push(node);
            }
        }
    }

    /// Demotes some idle entries. Returns true when a pass over the palette ends in which entries
    /// came to rest, so that pages may cache their world bounds again.
    pub fn demote_idle(&mut self, scene: SceneView<'_>, attachments: &Attachments) -> bool {
        self.demotion.run(scene, attachments, &mut self.palette, &mut self.rebased)
    }

    /// Links the entries that were promoted, and those below a node that was promoted or demoted.
    /// Appends to `redrawn` the nodes whose quads now belong in another space.
    pub fn rebase(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        redrawn: &mut Vec<NodeIndex>,
    ) {
        self.spaces.clear();
        for top in self.rebased.drain(..) {
            let mut next = Some(top);
            while let Some(node) = next {
                let entry = self.palette.entry_of(node);
                if let Some(entry) = entry {
                    self.spaces.around(scene, &self.palette, node).link(
                        scene,
                        &mut self.palette,
                        entry,
                    );
                }
                let changes_space = attachments.contains(node) && (node == top || entry.is_none());
                redrawn.extend(changes_space.then_some(node));
                next = scene.next_in_subtree(node, top, changes_space);
            }
        }
    }

    /// Gives entries to those nodes of a newly attached subtree that need one from the start.
    /// `nodes` has parents before their children.
    #[inline]
    pub fn attach(&mut self, scene: SceneView<'_>, attachments: &Attachments, nodes: &[NodeIndex]) {
        self.promoter.attach(scene, attachments, &mut self.palette, &mut self.spaces, nodes);
    }

    /// Brings every entry's world transform and tint up to date.
    pub fn propagate(&mut self, diagnostics: &mut Diagnostics) {
        if let Some(node) = self.palette.propagate() {
            diagnostics.warn_of_overflow(node);
        }
    }

    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>, attachments: &Attachments) {
        self.palette.debug_validate(scene);
        for node in (0..scene.rows() as u32).map(NodeIndex) {
            let has_entry = self.palette.entry_of(node).is_some();
            match attachments.contains(node) {
                true => assert!(has_entry || !promotion::needs_entry(scene, node)),
                false => assert!(!has_entry),
            }
        }
    }
}
