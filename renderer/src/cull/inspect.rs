//! What the profiler reads of a draw list. No frame calls any of it.

use super::draw_list::DrawList;
use crate::layout::{ListEntry, QuadId};
use crate::retained::Parts;

impl DrawList {
    /// The quads in some of the list's pages, in paint order.
    pub fn quads_in(parts: Parts<'_>, pages: &[ListEntry]) -> impl Iterator<Item = QuadId> {
        let slots = pages
            .iter()
            .filter(|entry| entry.page.is_row())
            .map(move |it| parts.pages.slots(it.page));
        slots.flatten().filter_map(|id| id.get())
    }

    /// By quad: whether the list draws it.
    pub fn listed_quads(&self, parts: Parts<'_>) -> Vec<bool> {
        let mut listed = vec![false; parts.quads.rows()];
        Self::quads_in(parts, self.pages()).for_each(|id| listed[id.row()] = true);
        listed
    }

    /// The boxes that the profiler's overlay draws to explain culling, within what `area` sees. Each
    /// surrounds neighbours in a page that share a matrix and are all drawn or all culled, and comes
    /// with whether they are drawn.
    #[cfg(feature = "window")]
    pub fn culling_boxes(
        &self,
        parts: Parts<'_>,
        bounds: &super::PageBounds,
        area: &crate::camera::CullRect,
    ) -> Vec<(hitofude_scene::Rect, bool)> {
        let (listed, mut boxes) = (self.listed_quads(parts), Vec::new());
        let is_hidden = |it| super::visibility::unshifted_view(parts, it, area).hides(it.rect);
        let groups = parts.pages.groups().iter().copied();
        let groups = groups.filter(|&group| !bounds.of_group(group).is_some_and(is_hidden));
        for &page in groups.flat_map(|group| parts.pages.pages_of(group)) {
            let kind = |id: &QuadId| (parts.quads.bounds(*id).matrix, listed[id.row()]);
            for run in parts.pages.quads_of(page).chunk_by(|a, b| kind(a) == kind(b)) {
                let each = run.iter().map(|&id| parts.quads.bounds(id));
                let each = each.map(|local| parts.palette.apparent_bounds(local, area.center()));
                let all = each.reduce(hitofude_scene::Rect::union).filter(|&it| !area.hides(it));
                boxes.extend(all.map(|all| (all, listed[run[0].row()])));
            }
        }
        boxes
    }
}
