//! Where the quads of a layer lie.

use hitofude_scene::Rect;

use super::contents::Item;
use super::page_bounds::{Extent, PageBounds};
use crate::bounds::{EVERYWHERE, NOWHERE, translated};
use crate::camera::CullRect;
use crate::dirty_table::set_bits;
use crate::layout::{ClipIndex, PageId};
use crate::retained::Parts;

impl PageBounds {
    /// A box in the world around the quads of `item` that the camera of `view` chooses, as far as their clips let them
    /// show. Unless it must be `exact`, it is quicker and may be larger.
    pub fn around(&mut self, parts: Parts<'_>, item: Item, view: &CullRect, exact: bool) -> Rect {
        let is_plain = !exact
            && !parts.any_audiences()
            && !parts.clips.any()
            && view.chooses_mask(hitofude_scene::sync::DEFAULT_CAMERA_MASK);
        match item {
            Item::Group(group) => match self.of_group(group).filter(|_| is_plain) {
                Some(all) => {
                    translated(all.rect, parts.palette.parallax_shift(all.parallax, view.center()))
                }
                None => {
                    let pages = parts.pages.pages_of(group).iter();
                    pages.fold(NOWHERE, |all, &page| {
                        all.union(self.around_page(parts, page, view, exact))
                    })
                }
            },
            Item::Page(page) => self.around_page(parts, page, view, exact),
            Item::Slots(page, slots) => around_slots(parts, page, slots, view),
            Item::Picture(_) => NOWHERE,
        }
    }

    fn around_page(
        &mut self,
        parts: Parts<'_>,
        page: PageId,
        view: &CullRect,
        exact: bool,
    ) -> Rect {
        // A page that changes in every frame is as quickly gone through as measured.
        let is_known =
            !exact && self.extent(page) != Extent::Unknown && !self.boxes(page).is_empty();
        if !is_known || !self.audience(page).is_some_and(|mask| view.chooses(mask)) {
            return around_slots(parts, page, u64::MAX >> (64 - parts.pages.len_of(page)), view);
        }
        let boxes = self
            .boxes(page)
            .iter()
            .map(|local| parts.palette.apparent_bounds(local, view.center()));
        clipped(parts, boxes.fold(NOWHERE, Rect::union), self.clip(page), view)
    }
}

fn around_slots(parts: Parts<'_>, page: PageId, slots: u64, view: &CullRect) -> Rect {
    let ids = set_bits(slots).map(|slot| parts.pages.slots(page)[slot]);
    ids.filter(|&id| view.chooses(parts.audience_of(id))).fold(NOWHERE, |all, id| {
        let own = parts.palette.apparent_bounds(parts.quads.bounds(id), view.center());
        all.union(clipped(parts, own, parts.clip_of(id), view))
    })
}

/// It is `NOWHERE` for what has no area, or no finite place.
#[inline]
fn clipped(parts: Parts<'_>, bounds: Rect, clip: ClipIndex, view: &CullRect) -> Rect {
    let window = match clip == ClipIndex::default() {
        true => EVERYWHERE,
        false => parts.clips.apparent_bounds(clip, parts.palette, view.center()),
    };
    let shown = bounds.intersection(window);
    if bounds.size().is_finite() && shown.size().min_element() >= 0.0 && shown.min != shown.max {
        shown
    } else {
        NOWHERE
    }
}
