//! Deciding how much of one page is in view. Every test errs towards drawing.

use hitofude_scene::Rect;

use super::page_bounds::{Extent, PageBounds, Spans, StaticBounds, common_clip};
use crate::camera::CullRect;
use crate::dirty_table::set_bits;
use crate::layout::{ClipIndex, PAGE_SIZE, PageId, ParallaxIndex, QuadId};
use crate::retained::Parts;

/// A page with at least this many quads in view is drawn whole.
const WORTH_A_PAGE: u32 = PAGE_SIZE as u32 / 2;

/// How many changed pages a frame measures even though a sample of their quads is in view.
const SPARE_MEASUREMENTS: u32 = 2;

/// Sampling a page misses the cache. So in a scene with at least this many pages, a page that was in
/// view is predicted to stay there, and is sampled again only once in [`PREDICTED_FRAMES`].
const PREDICTING_PAGES: usize = 256;
const PREDICTED_FRAMES: usize = 32;

/// This many wrong predictions in a row mean that the view has changed. The rest of that frame then
/// samples every page.
const MAX_MISPREDICTIONS: u32 = 3;

/// How much of a page to draw.
pub(super) enum Visibility {
    Hidden,
    Whole,
    /// Only the slots whose bits are set.
    Partial(u64),
}

/// Culls pages for one view, and remembers from frame to frame which were in view.
#[derive(Debug, Default)]
pub(super) struct PageCuller {
    /// How many more pages this frame measures without sampling them first.
    measurements: u32,
    /// By page: whether it was in view when it was last sampled.
    was_in_view: Vec<bool>,
    mispredictions: u32,
    /// The pages whose row has this remainder are sampled in this frame.
    turn: usize,
    /// The clip of the latest page that had one in this frame, and the view through it.
    clipped_view: Option<(ClipIndex, CullRect)>,
}

impl PageCuller {
    /// Starts a frame. With `measure_all`, every changed page is measured.
    pub fn begin_frame(&mut self, pages: usize, measure_all: bool) {
        self.measurements = if measure_all { u32::MAX } else { SPARE_MEASUREMENTS };
        self.was_in_view.resize(pages, false);
        self.mispredictions = if pages < PREDICTING_PAGES { MAX_MISPREDICTIONS } else { 0 };
        self.clipped_view = None;
        self.turn = (self.turn + 1) % PREDICTED_FRAMES;
    }

    #[inline]
    pub fn cull_page(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        page: PageId,
        view: &CullRect,
    ) -> Visibility {
        // Most pages of a large world are settled here, with no view of their own to work out.
        if let Extent::Static(StaticBounds { rect, parallax: ParallaxIndex::NONE }) =
            bounds.extent(page)
        {
            if view.misses(rect) {
                return Visibility::Hidden;
            } else if view.is_near(rect) && !parts.clips.any() {
                return Visibility::Whole;
            }
        }
        self.examine_page(parts, bounds, page, view)
    }

    #[inline]
    fn examine_page(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        page: PageId,
        view: &CullRect,
    ) -> Visibility {
        let is_unknown = bounds.extent(page) == Extent::Unknown;
        let clip = || if is_unknown { common_clip(parts, page) } else { bounds.clip(page) };
        let clipped = parts.clips.any().then(|| self.view_through(parts, clip(), view));
        let view = clipped.as_ref().unwrap_or(view);
        if is_unknown {
            // A page that changes in every frame is not worth measuring while it is plainly in view.
            if self.measurements == 0 && self.seems_in_view(parts, page, |id| sees(parts, id, view))
            {
                return Visibility::Whole;
            }
            self.measurements = self.measurements.saturating_sub(1);
            bounds.measure(parts, page);
        }
        let all = u64::MAX >> (64 - parts.pages.len_of(page));
        let candidates = match bounds.extent(page) {
            Extent::Static(own) => {
                let view = &unshifted_view(parts, own, view);
                if view.misses(own.rect) {
                    return Visibility::Hidden;
                } else if view.is_near(own.rect) {
                    return Visibility::Whole;
                }
                let slots = slots_in_x_range(bounds.spans(parts, page), view.bounds()) & all;
                // Testing y is needless where the page lies within the view on that axis.
                if view.bounds().min.y <= own.rect.min.y && own.rect.max.y <= view.bounds().max.y {
                    return visibility(slots, all);
                }
                slots
            }
            _ => match self.cull_dynamic_page(parts, bounds, page, view) {
                Some(visibility) => return visibility,
                None => all,
            },
        };
        let ids = parts.pages.slots(page);
        let in_view = set_bits(candidates).filter(|&slot| sees(parts, ids[slot], view));
        visibility(in_view.fold(0, |slots, slot| slots | 1 << slot), all)
    }

    fn view_through(&mut self, parts: Parts<'_>, clip: ClipIndex, view: &CullRect) -> CullRect {
        if clip == ClipIndex::default() {
            return *view;
        }
        self.clipped_view.take_if(|(known, _)| *known != clip);
        let window = || parts.clips.apparent_bounds(clip, parts.palette, view.center());
        self.clipped_view.get_or_insert_with(|| (clip, view.through(window()))).1
    }

    /// `None` if the page's quads must be tested one by one.
    #[inline]
    fn cull_dynamic_page(
        &mut self,
        parts: Parts<'_>,
        bounds: &PageBounds,
        page: PageId,
        view: &CullRect,
    ) -> Option<Visibility> {
        let boxes = bounds.boxes(page);
        if boxes.is_empty() {
            // Being near will do, since testing such a page's quads in every frame costs more than drawing them.
            let world = |id| parts.palette.apparent_bounds(parts.quads.bounds(id), view.center());
            return self
                .seems_in_view(parts, page, |id| view.approaches(world(id)))
                .then_some(Visibility::Whole);
        }
        if self.is_predicted(page) {
            return Some(Visibility::Whole);
        }
        let (mut all_miss, mut all_near) = (true, true);
        for local in boxes {
            let world = parts.palette.apparent_bounds(local, view.center());
            all_miss &= view.misses(world);
            all_near &= view.is_near(world);
        }
        self.record(page, all_near && !all_miss);
        all_miss.then_some(Visibility::Hidden).or(all_near.then_some(Visibility::Whole))
    }

    /// Whether the page is well filled and a sample of four of its quads is seen, in which case
    /// most of them probably are. The four are unevenly spaced, so that they do not all fall in one
    /// column of a grid.
    #[inline]
    fn seems_in_view(
        &mut self,
        parts: Parts<'_>,
        page: PageId,
        is_seen: impl Fn(QuadId) -> bool,
    ) -> bool {
        self.is_predicted(page) || {
            let ids = parts.pages.quads_of(page);
            let in_view = ids.len() >= WORTH_A_PAGE as usize
                && [0, 11, 24, ids.len() - 1].iter().all(|&slot| is_seen(ids[slot]));
            self.record(page, in_view);
            in_view
        }
    }

    /// Whether the page is taken to be in view without a look at it.
    #[inline]
    fn is_predicted(&self, page: PageId) -> bool {
        self.was_in_view[page.row()]
            && self.mispredictions < MAX_MISPREDICTIONS
            && page.row() % PREDICTED_FRAMES != self.turn
    }

    #[inline]
    fn record(&mut self, page: PageId, in_view: bool) {
        let was_in_view = std::mem::replace(&mut self.was_in_view[page.row()], in_view);
        if was_in_view && self.mispredictions < MAX_MISPREDICTIONS {
            self.mispredictions = if in_view { 0 } else { self.mispredictions + 1 };
        }
    }
}

/// What is left of a measured page's `visibility` once the camera's mask has chosen among its quads.
#[inline(never)]
pub(super) fn chosen_by_mask(
    parts: Parts<'_>,
    bounds: &PageBounds,
    (page, visibility): (PageId, Visibility),
    view: &CullRect,
) -> Visibility {
    let slots = match visibility {
        Visibility::Hidden => return visibility,
        Visibility::Whole => u64::MAX >> (64 - parts.pages.len_of(page)),
        Visibility::Partial(slots) => slots,
    };
    let is_chosen = |&slot: &usize| view.chooses(parts.audience_of(parts.pages.slots(page)[slot]));
    match bounds.audience(page) {
        Some(mask) if view.chooses(mask) => visibility,
        Some(_) => Visibility::Hidden,
        None => Visibility::Partial(
            set_bits(slots).filter(is_chosen).fold(0, |all, slot| all | 1 << slot),
        ),
    }
}

/// The view to test `bounds` against. Moving the view the other way stands in for their parallax shift.
#[inline]
pub(super) fn unshifted_view(parts: Parts<'_>, bounds: StaticBounds, view: &CullRect) -> CullRect {
    match bounds.parallax {
        ParallaxIndex::NONE => *view,
        row => view.translated(-parts.palette.parallax_shift(row, view.center())),
    }
}

#[inline(always)]
pub(super) fn sees(parts: Parts<'_>, id: QuadId, view: &CullRect) -> bool {
    !view.misses(parts.palette.apparent_bounds(parts.quads.bounds(id), view.center()))
}

fn slots_in_x_range(spans: &Spans, range: Rect) -> u64 {
    let misses: [u8; PAGE_SIZE] = std::array::from_fn(|slot| {
        u8::from((spans.right[slot] < range.min.x) | (spans.left[slot] > range.max.x))
    });
    // The product moves the low bit of each of eight bytes into the top byte.
    let bits =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    !misses.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | bits(bytes))
}

#[inline]
fn visibility(in_view: u64, all: u64) -> Visibility {
    match in_view {
        0 => Visibility::Hidden,
        _ if in_view == all || in_view.count_ones() >= WORTH_A_PAGE => Visibility::Whole,
        _ => Visibility::Partial(in_view),
    }
}
