//! Letting go of what has stopped moving.
//!
//! A hand sweeps the palette like a clock's. An entry whose node was not edited since the hand last
//! passed is baked back into its parent; one that must stay lets its pages cache world bounds again.

use hitofude_scene::raw::{NodeIndex, Tables};

use super::Batch;
use super::bake::{MAX_BAKED, is_far_parent, is_landing};
use super::layout::MatrixIndex;
use super::palette::Status;

/// Frames between the end of one sweep and the start of the next: 4 s at 60 frames a second.
pub(crate) const REST_FRAMES: u32 = 240;

/// The most entries that one frame looks at, and roughly the most nodes that it bakes back.
const ENTRIES_A_FRAME: usize = 1024;
const NODES_A_FRAME: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Settler {
    frames_since_sweep: u32,
    hand: usize,
    /// Whether this sweep has found an entry that came to rest.
    calmed: bool,
}

impl Settler {
    /// Counts a frame, and says whether a sweep is due.
    pub fn tick(&mut self) -> bool {
        self.frames_since_sweep = self.frames_since_sweep.saturating_add(1);
        self.frames_since_sweep > REST_FRAMES
    }
}

impl Batch {
    pub(super) fn settle(&mut self, tables: &Tables) {
        let end = self.palette.rows().min(self.settler.hand + ENTRIES_A_FRAME);
        let mut nodes = 0;
        while self.settler.hand < end && nodes < NODES_A_FRAME {
            let entry = MatrixIndex(self.settler.hand as u32);
            self.settler.hand += 1;
            if let Some(node) = self.palette.node_of(entry) {
                nodes += self.settle_entry(tables, entry, node);
            }
        }
        if self.settler.hand == self.palette.rows() {
            self.extents.review_all |= self.settler.calmed;
            self.settler = Settler::default();
        }
    }

    /// Returns the number of nodes that it looked at.
    fn settle_entry(&mut self, tables: &Tables, entry: MatrixIndex, node: NodeIndex) -> usize {
        let status = self.palette.status_mut(entry);
        let was = *status;
        *status -= Status::EDITED | Status::CARRIED;
        if was & (Status::RESTLESS | Status::CARRIED | Status::EDITED) == Status::RESTLESS {
            *status -= Status::RESTLESS;
            self.settler.calmed = true;
        }
        if was.intersects(Status::EDITED | Status::PINNED) {
            return 0;
        }
        let weights = self.region(tables, node).map(|node| tables.weight(node).max(1) as usize);
        let nodes: usize = weights.take(MAX_BAKED as usize + 1).sum();
        self.baker.spaces.forget();
        let around = self.baker.spaces.around(tables, &self.palette, node);
        if nodes > MAX_BAKED as usize
            || is_landing(self.nodes[node.row()].depth)
            || is_far_parent(tables, node, &around)
        {
            *self.palette.status_mut(entry) |= Status::PINNED;
        } else {
            self.palette.release(entry);
            self.work.rebased.push(node);
        }
        nodes
    }

    /// `top`, and the descendants that are baked into the same entry as it.
    pub(super) fn region<'a>(
        &'a self,
        tables: &'a Tables,
        top: NodeIndex,
    ) -> impl Iterator<Item = NodeIndex> + 'a {
        let inside = move |node: NodeIndex| {
            node == top || self.nodes[node.row()].attached && self.palette.entry_of(node).is_none()
        };
        std::iter::successors(Some(top), move |&node| tables.step(node, top, inside(node)))
            .filter(move |&node| inside(node))
    }
}
