//! Keeping the quads in the tree's paint order.
//!
//! Whatever is new or displaced becomes a *block*: a run of quads that belong together. All blocks
//! are lifted out of the [`pages`] first, so that what remains is in order, and then each block is
//! inserted at its [`placement`].

mod bulk_sort;
mod pages;
mod placement;
mod sort;
mod tiles;
mod walk;

use hitofude_scene::sync::{NodeIndex, SceneView};

use self::bulk_sort::BulkSort;
pub(crate) use self::pages::{EMPTY_SLOTS, GroupId, PageList};
use self::placement::Blocks;
pub(super) use self::walk::Walker;
use super::attachments::Attachments;
use super::geometry::{QuadChanges, Quads};
use super::lookahead::STRIDE;
use crate::layout::QuadId;

/// # Invariants
/// After an update, the pages hold every quad once, in the order that the tree defines.
#[derive(Debug, Default)]
pub(super) struct PaintOrder {
    pages: PageList,
    blocks: Blocks,
    bulk_sort: BulkSort,
    walker: Walker,
}

impl PaintOrder {
    #[inline]
    pub fn pages(&self) -> &PageList {
        &self.pages
    }

    #[inline]
    pub fn pages_mut(&mut self) -> &mut PageList {
        &mut self.pages
    }

    /// Queues the quads of a newly attached subtree. `drawn` has its nodes from back to front.
    #[inline]
    pub fn add_subtree(
        &mut self,
        scene: SceneView<'_>,
        top: NodeIndex,
        drawn: &[NodeIndex],
        quads: &Quads,
    ) {
        self.blocks.push_subtree(scene, top, drawn, quads, None);
    }

    /// Takes out of the order the run of quads around `id` that `belong`, if it is `len` long.
    pub fn lift_run(
        &mut self,
        id: QuadId,
        len: usize,
        belongs: impl Fn(QuadId) -> bool,
    ) -> Option<Vec<QuadId>> {
        let mut run = Vec::with_capacity(len);
        self.pages.run_around(id, belongs, &mut run);
        Some(run)
            .filter(|run| run.len() == len)
            .inspect(|run| run.iter().for_each(|&id| self.pages.lift(id)))
    }

    /// Queues all the quads of the subtree of `top`, which are given from back to front.
    pub fn add_run(&mut self, top: NodeIndex, run: &[QuadId]) {
        self.blocks.push_run(top, run);
    }

    /// Places what was queued, what `changes` lists, and the subtrees of `displaced`. Returns the
    /// number of nodes that it walked.
    pub fn update(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        quads: &Quads,
        changes: &QuadChanges,
        displaced: &mut Vec<NodeIndex>,
    ) -> u64 {
        self.pages.fit_quads(quads.rows());
        for (at, &id) in changes.released.iter().enumerate() {
            changes.released.get(at + 2 * STRIDE).inspect(|&&it| self.pages.prefetch_home(it));
            self.pages.lift(id);
        }
        for &id in &changes.rewritten {
            if let Some(page) = self.pages.page_of(id) {
                self.pages.mark_changed(page);
            }
        }
        let reallocated = changes.reallocated.iter().filter(|&&it| attachments.lot(it).is_none());
        reallocated.for_each(|&node| self.blocks.push_drawable(node, quads));
        changes.tile_runs.iter().for_each(|&run| self.blocks.push_tiles(run, quads));

        // Many edits deep in one tree would each pay for its depth. Once they have cost as much as a
        // few walks of the whole tree, the order is rebuilt instead, which keeps the total linear.
        let (budget, mut walked) = (4096 + 8 * scene.rows(), 0);
        self.bulk_sort.replace_with_parents(scene, displaced);
        for node in displaced.iter() {
            if walked <= budget {
                walked += self.lift_subtree(scene, quads, node);
            }
        }
        let is_done = walked <= budget
            && self.blocks.place_all(scene, attachments, quads, &mut self.pages, budget - walked);
        if !is_done {
            self.blocks.clear();
            walked += self.lift_subtree(scene, quads, &NodeIndex::ROOT);
            self.blocks.place_all(scene, attachments, quads, &mut self.pages, usize::MAX);
        }
        self.blocks.clear();
        walked as u64
    }

    /// Takes the quads of a subtree out of the pages and queues them. Returns its number of nodes.
    fn lift_subtree(&mut self, scene: SceneView<'_>, quads: &Quads, top: &NodeIndex) -> usize {
        let (nodes, drawn) = self.walker.walk(scene, top);
        let old_page = drawn.first().and_then(|&node| self.pages.page_of(quads.first(node)));
        let ids = self.blocks.push_subtree(scene, *top, drawn, quads, old_page);
        ids.iter().for_each(|&id| self.pages.lift(id));
        nodes.len()
    }

    #[cfg(test)]
    pub fn debug_validate(&self, scene: SceneView<'_>, quads: &Quads) {
        self.pages.debug_validate();
        let (mut walker, mut expected) = (Walker::default(), Vec::new());
        let drawn = walker.walk(scene, &NodeIndex::ROOT).1;
        tiles::Interleaver::default().append(scene, drawn, quads, &mut expected);
        let pages = self.pages.groups().iter().flat_map(|&group| self.pages.pages_of(group));
        assert!(pages.flat_map(|&page| self.pages.quads_of(page)).copied().eq(expected));
    }
}
