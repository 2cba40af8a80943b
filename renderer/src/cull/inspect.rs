//! What the profiler reads of a draw list. No frame calls any of it.

use std::ops::Range;

use hitofude_scene::sync::NodeIndex;

use super::contents::Subject;
use super::draw_list::DrawList;
use super::listing::Listing;
use crate::layout::{ListEntry, PICTURE_TEXELS, PageId, QuadId};
use crate::retained::Parts;

/// What some quads of a list show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Painter {
    Background,
    Drawable(NodeIndex),
    Picture(Subject),
    DebugMarks,
}

/// Quads that follow each other in a list and have one painter.
pub(crate) type Stroke = (Painter, Range<u32>);

/// Joins quads, each after its place in the list, into strokes.
pub(crate) fn strokes(quads: impl Iterator<Item = (u32, Painter)>) -> Vec<Stroke> {
    let mut strokes = Vec::<Stroke>::new();
    for (index, painter) in quads {
        match strokes.last_mut().filter(|(known, _)| *known == painter) {
            Some((_, quads)) => quads.end = index + 1,
            None => strokes.push((painter, index..index + 1)),
        }
    }
    strokes
}

impl DrawList {
    /// The quads in some of the list's pages, in paint order.
    pub fn quads_in(parts: Parts<'_>, pages: &[ListEntry]) -> impl Iterator<Item = QuadId> {
        let slots = pages
            .iter()
            .filter(|entry| entry.page.is_row())
            .map(move |it| parts.pages.slots(it.page));
        slots.flatten().filter_map(|id| id.get())
    }

    /// Each quad of the first section in paint order: what it belongs to, and its row if it has one.
    pub fn painters<'a>(
        &'a self,
        parts: Parts<'a>,
        listing: Option<&'a Listing>,
    ) -> impl Iterator<Item = (Painter, Option<QuadId>)> {
        (0..).zip(self.pages()).flat_map(move |(index, &ListEntry { page, first_quad })| {
            let texel = page.0 & ((1 << PageId::PICTURE_COUNT_SHIFT) - 1);
            let mut shown = listing.into_iter().flat_map(|it| &it.shown);
            let other = match page {
                PageId::NONE => Painter::Background,
                _ if page.is_row() || page.0 & PageId::MARKS != 0 => Painter::DebugMarks,
                _ => shown
                    .find(|(_, it)| texel.wrapping_sub(it.rows.0) < it.rows.1 * PICTURE_TEXELS)
                    .map_or(Painter::Background, |(&subject, _)| Painter::Picture(subject)),
            };
            (0..(self.quads_before(index + 1) - first_quad) as usize).map(move |slot| {
                let id = page.is_row().then(|| parts.pages.slots(page)[slot]);
                (id.map_or(other, |id| Painter::Drawable(parts.quads.node(id))), id)
            })
        })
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
