//! What the profiler reads. No frame calls any of it.

use hitofude_scene::Rect;
use hitofude_scene::raw::NodeIndex;

use super::layout::{PageId, QuadId};
use super::{Batch, DrawList};

impl Batch {
    /// Whether the node has a matrix of its own.
    pub fn has_matrix(&self, node: NodeIndex) -> bool {
        node.row() < self.nodes.len() && self.palette.entry_of(node).is_some()
    }

    /// The node's quads, each with the box in the world that it is culled by.
    pub fn quads_of(&self, node: NodeIndex) -> impl Iterator<Item = (QuadId, Rect)> {
        let first = self.nodes.get(node.row()).map_or(QuadId::NONE, |state| state.first_quad);
        self.quads.chain(first).map(|id| (id, self.quads[id].bounds.in_world(&self.palette)))
    }

    /// The quads in some pages of a list, in paint order, each with its node.
    pub fn quads_in(&self, pages: &[PageId]) -> impl Iterator<Item = (QuadId, NodeIndex)> {
        let slots =
            pages.iter().filter_map(|page| page.get()).map(|it| &self.order.slots[it.row()]);
        slots.flatten().filter_map(|id| id.get()).map(|id| (id, self.quads[id].node))
    }

    /// By quad: whether `list` draws it.
    pub fn listed(&self, list: &DrawList) -> Vec<bool> {
        let mut listed = vec![false; self.quads.rows()];
        self.quads_in(&list.pages).for_each(|(id, _)| listed[id.row()] = true);
        listed
    }

    /// Boxes that touch `area`, each around the neighbours in a page that share a matrix and a
    /// fate, and whether `list` draws those.
    #[cfg(feature = "window")]
    pub fn culling_boxes(&self, list: &DrawList, area: Rect) -> Vec<(Rect, bool)> {
        let touches = |bounds: Rect| !bounds.intersection(area).is_empty();
        let (listed, mut boxes) = (self.listed(list), Vec::new());
        let chapters = self.order.sequence.iter().map(|id| &self.order.chapters[id.row()]);
        for page in chapters.filter(|it| it.bounds.is_none_or(touches)).flat_map(|it| &it.pages) {
            let kind = |id: &QuadId| (self.quads[*id].bounds.matrix, listed[id.row()]);
            for run in self.order.quads_of(*page).chunk_by(|a, b| kind(a) == kind(b)) {
                let each = run.iter().map(|&id| self.quads[id].bounds.in_world(&self.palette));
                let bounds = each.reduce(Rect::union).filter(|&bounds| touches(bounds));
                boxes.extend(bounds.map(|bounds| (bounds, listed[run[0].row()])));
            }
        }
        boxes
    }
}
