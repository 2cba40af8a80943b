//! The list that an update hands to culling: which cached bounds it has made wrong.

use hitofude_scene::sync::SceneView;

use super::attachments::Attachments;
use super::geometry::Quads;
use super::order::{GroupId, PageList};
use super::transforms::Transforms;
use crate::layout::{PAGE_SIZE, PageId};

#[derive(Debug, Default)]
pub(crate) struct OutdatedBounds {
    /// Pages whose quads changed.
    pub changed_pages: Vec<PageId>,
    /// Pages that have the same quads in another order.
    pub reordered_pages: Vec<PageId>,
    /// Groups that gained or lost a page.
    pub changed_groups: Vec<GroupId>,
    /// Pages that use a matrix which was at rest and has started to move. A page may be listed twice.
    pub moving_pages: Vec<PageId>,
    /// Whether matrices have started or stopped moving in pages that are not listed.
    pub review_all: bool,
}

impl OutdatedBounds {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.changed_pages.clear();
        self.reordered_pages.clear();
        self.changed_groups.clear();
        self.moving_pages.clear();
        self.review_all = false;
    }

    pub(super) fn collect(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        transforms: &mut Transforms,
        quads: &Quads,
        pages: &mut PageList,
    ) {
        pages.take_changes(
            [&mut self.changed_pages, &mut self.reordered_pages],
            &mut self.changed_groups,
        );
        // Past this many nodes, reviewing every page is quicker than finding the right ones.
        let budget = pages.rows() + PAGE_SIZE;
        let palette = transforms.palette();
        let tops = palette.started_moving().iter();
        let mut nodes = tops.flat_map(|&top| palette.baked_nodes(scene, attachments, top));
        let ids = nodes.by_ref().take(budget).flat_map(|node| quads.of_node(node));
        self.moving_pages.extend(ids.filter_map(|id| pages.page_of(id)));
        self.review_all |= nodes.next().is_some();
        drop(nodes);
        transforms.palette_mut().clear_started_moving();
    }
}
