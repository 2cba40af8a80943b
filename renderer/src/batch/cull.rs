//! Listing the pages that a camera sees.
//!
//! A page is drawn whole when a good part of it is in view, and skipped when none is. Where paint
//! order is not spatial a page spans the world with only a few quads in view; those are gathered
//! into *loose* pages that belong to the camera. Every test errs towards drawing.

use glam::Vec2;
use hitofude_scene::raw::NodeIndex;
use hitofude_scene::{Camera, Culling, Rect};

use super::Batch;
use super::extents::{EVERYWHERE, NOWHERE};
use super::layout::{PAGE_SIZE, PageId, QuadId, Slots};
use super::mirrored::set_bits;
use super::order::{ChapterId, EMPTY_SLOTS, Extent};
use super::styles::StyleId;

/// A page with at least this many quads in view is drawn whole.
const WORTH_A_PAGE: u32 = PAGE_SIZE as u32 / 2;

/// Changed pages that a frame measures even though they pass [`Batch::probes_pass`].
const SPARE_MEASUREMENTS: u32 = 16;

/// Probing misses the cache, so in a scene of at least this many pages, one that passed is taken on
/// trust and probed again only every few frames.
const TRUSTING_PAGES: usize = 256;
const TRUSTED_FRAMES: usize = 8;

/// This many trusted pages failing in a row mean that the view has changed, and end all trust.
const MAX_LETDOWNS: u32 = 3;

/// The part of the world that must be drawn. It is endless along an axis that is not culled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sight {
    bounds: Rect,
    /// A quarter wider on each side. What lies within this is not worth splitting.
    near: Rect,
    /// What the camera really sees, whatever it culls.
    seen: Rect,
}

impl Sight {
    pub fn new(camera: &Camera, pixels_per_unit: f32) -> Self {
        let seen = camera.world_bounds();
        // A pixel for the rounded scissor, and a few ulps for the GPU's different order of sums.
        let margin = 2.0 / pixels_per_unit + seen.min.abs().max(seen.max.abs()) * 1e-6;
        let culled = match camera.culling() {
            Culling::None => glam::BVec2::FALSE,
            Culling::Both => glam::BVec2::TRUE,
            _ => glam::BVec2::new(true, false),
        };
        let grown = |by: Vec2| Rect {
            min: Vec2::select(culled, seen.min - by, EVERYWHERE.min),
            max: Vec2::select(culled, seen.max + by, EVERYWHERE.max),
        };
        Self { bounds: grown(margin), near: grown(margin + seen.size() * 0.25), seen }
    }

    #[inline]
    pub(super) fn misses(&self, world: Rect) -> bool {
        (world.max.cmplt(self.bounds.min) | world.min.cmpgt(self.bounds.max)).any()
    }

    /// Whether no pixel can show any of `world`, even if it is submitted.
    pub(super) fn hides(&self, world: Rect) -> bool {
        (world.max.cmplt(self.seen.min) | world.min.cmpgt(self.seen.max)).any()
    }

    #[inline]
    fn is_near(&self, world: Rect) -> bool {
        (world.min.cmpge(self.near.min) & world.max.cmple(self.near.max)).all()
    }
}

/// The start of a stretch of pages in another style than those before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// An index into [`DrawList::pages`].
    pub start: u32,
    pub style: StyleId,
    /// The first node that it draws.
    pub node: NodeIndex,
}

/// What one camera draws.
#[derive(Debug, Default)]
pub(crate) struct DrawList {
    /// The background, then pages from back to front.
    pub pages: Vec<PageId>,
    /// Where the style changes. The list starts in the plain one.
    pub runs: Vec<Run>,
    /// Quads in those pages.
    pub quads: u64,
    /// The loose pages of each chapter. They stay with it, so that an edit rewrites only its own.
    loose: Vec<Vec<PageId>>,
    allowance: Allowance,
    /// The sight and the batch's version that the list was made for.
    made_for: Option<(Sight, u64)>,
}

impl DrawList {
    fn style(&self) -> StyleId {
        self.runs.last().map_or(StyleId::PLAIN, |run| run.style)
    }

    pub fn was_made_for(&self, sight: &Sight) -> bool {
        self.made_for.is_some_and(|(earlier, _)| earlier == *sight)
    }
}

/// The shortcuts that one cull may take.
#[derive(Debug, Default)]
struct Allowance {
    measurements: u32,
    /// By page: whether it passed when it was last probed.
    trusted: Vec<bool>,
    letdowns: u32,
    turn: usize,
}

impl Allowance {
    fn renew(&mut self, pages: usize) {
        self.measurements = SPARE_MEASUREMENTS;
        self.trusted.resize(pages, false);
        self.letdowns = if pages < TRUSTING_PAGES { MAX_LETDOWNS } else { 0 };
        self.turn = (self.turn + 1) % TRUSTED_FRAMES;
    }
}

/// How much of a page to draw.
enum Verdict {
    Nothing,
    Whole,
    /// The slots whose bits are set.
    Some(u64),
}

/// The loose page being filled for one chapter.
struct Gathering {
    chapter: ChapterId,
    /// How many of the chapter's loose pages are in the list.
    used: usize,
    slots: Slots,
    len: usize,
}

impl Batch {
    /// Brings `list` up to date. Returns false if it already was.
    pub fn cull(&mut self, list: &mut DrawList, sight: &Sight) -> bool {
        if list.made_for.replace((*sight, self.version)) == Some((*sight, self.version)) {
            return false;
        }
        list.pages.clear();
        list.runs.clear();
        list.pages.push(PageId::NONE);
        list.quads = 0;
        list.loose.resize_with(self.order.chapters.len(), Vec::new);
        list.allowance.renew(self.order.pages.len());
        if self.styles.any() {
            // Only measuring tells a page's style.
            list.allowance.measurements = u32::MAX;
        }
        for position in 0..self.order.sequence.len() {
            let chapter = self.order.sequence[position];
            if !self.order.chapters[chapter.row()].bounds.is_some_and(|bounds| sight.misses(bounds))
            {
                self.cull_chapter(list, sight, chapter);
            }
        }
        true
    }

    /// Takes back the pages of a list that is no longer used.
    pub fn retire(&mut self, list: &mut DrawList) {
        for page in std::mem::take(list).loose.into_iter().flatten() {
            self.order.return_page(page);
        }
    }

    fn cull_chapter(&mut self, list: &mut DrawList, sight: &Sight, chapter: ChapterId) {
        let mut gathering = Gathering { chapter, used: 0, slots: EMPTY_SLOTS, len: 0 };
        let mut bounds = Some(NOWHERE);
        for position in 0..self.order.chapters[chapter.row()].pages.len() {
            let page = self.order.chapters[chapter.row()].pages[position];
            let verdict = self.judge(page, sight, &mut list.allowance);
            let styled = self.styles.any() && self.extents.style(page) != Some(list.style());
            match verdict {
                Verdict::Nothing => {}
                Verdict::Whole if styled && self.extents.style(page).is_none() => {
                    let all = u64::MAX >> (64 - self.order.pages[page.row()].len);
                    self.gather(list, &mut gathering, page, all, true);
                }
                Verdict::Whole => {
                    if styled {
                        self.enter_style(list, &mut gathering, self.order.slots[page.row()][0]);
                    }
                    if gathering.len > 0 {
                        self.finish_loose_page(list, &mut gathering);
                    }
                    list.pages.push(page);
                    list.quads += u64::from(self.order.pages[page.row()].len);
                }
                Verdict::Some(slots) => self.gather(list, &mut gathering, page, slots, styled),
            }
            bounds = match self.order.pages[page.row()].extent {
                Extent::Still(own) => bounds.map(|total| total.union(own)),
                _ => None,
            };
        }
        if gathering.len > 0 {
            self.finish_loose_page(list, &mut gathering);
        }
        self.order.chapters[chapter.row()].bounds = bounds;
    }

    /// Adds some slots of a page to the loose pages. With `styled`, the style may change among them.
    #[inline]
    fn gather(
        &mut self,
        list: &mut DrawList,
        gathering: &mut Gathering,
        page: PageId,
        slots: u64,
        styled: bool,
    ) {
        for slot in set_bits(slots) {
            let id = self.order.slots[page.row()][slot];
            if styled {
                self.enter_style(list, gathering, id);
            }
            gathering.slots[gathering.len] = id;
            gathering.len += 1;
            if gathering.len == PAGE_SIZE {
                self.finish_loose_page(list, gathering);
            }
        }
    }

    /// Starts a run if the quad that comes next needs one.
    fn enter_style(&mut self, list: &mut DrawList, gathering: &mut Gathering, next: QuadId) {
        let style = self.style_of(next);
        if style != list.style() {
            if gathering.len > 0 {
                self.finish_loose_page(list, gathering);
            }
            list.runs.push(Run {
                start: list.pages.len() as u32,
                style,
                node: self.quads[next].node,
            });
        }
    }

    fn finish_loose_page(&mut self, list: &mut DrawList, gathering: &mut Gathering) {
        let owned = &mut list.loose[gathering.chapter.row()];
        if gathering.used == owned.len() {
            owned.push(self.order.take_page());
        }
        let page = owned[gathering.used];
        gathering.slots[gathering.len..].fill(QuadId::NONE);
        self.order.slots.update(page.row(), gathering.slots);
        list.pages.push(page);
        list.quads += gathering.len as u64;
        (gathering.used, gathering.len) = (gathering.used + 1, 0);
    }

    #[inline]
    fn judge(&mut self, page: PageId, sight: &Sight, allowance: &mut Allowance) -> Verdict {
        if self.order.pages[page.row()].extent == Extent::Unknown {
            // A page that changes every frame is not worth measuring while it is plainly in view.
            if allowance.measurements == 0 && self.probes_pass(page, sight, allowance) {
                return Verdict::Whole;
            }
            allowance.measurements = allowance.measurements.saturating_sub(1);
            self.measure(page);
        }
        let len = self.order.pages[page.row()].len;
        let all = u64::MAX >> (64 - len);
        let candidates = match self.order.pages[page.row()].extent {
            Extent::Still(bounds) if sight.misses(bounds) => return Verdict::Nothing,
            Extent::Still(bounds) if sight.is_near(bounds) => return Verdict::Whole,
            Extent::Still(_) => match self.slots_in_x_range(page, sight) & all {
                slots if sight.bounds.min.y == f32::NEG_INFINITY => return verdict(slots, all),
                slots => slots,
            },
            _ => match self.judge_moving(page, sight, allowance) {
                Some(verdict) => return verdict,
                None => all,
            },
        };
        let in_view = set_bits(candidates)
            .filter(|&slot| self.sees(self.order.slots[page.row()][slot], sight));
        verdict(in_view.fold(0, |slots, slot| slots | 1 << slot), all)
    }

    /// A verdict on a live page, if one can be had without testing each quad.
    #[inline]
    fn judge_moving(
        &self,
        page: PageId,
        sight: &Sight,
        allowance: &mut Allowance,
    ) -> Option<Verdict> {
        let boxes = self.extents.boxes(page);
        if boxes.is_empty() {
            return self.probes_pass(page, sight, allowance).then_some(Verdict::Whole);
        }
        let (mut all_miss, mut all_near) = (true, true);
        for local in boxes {
            let world = local.in_world(&self.palette);
            all_miss &= sight.misses(world);
            all_near &= sight.is_near(world);
        }
        all_miss.then_some(Verdict::Nothing).or(all_near.then_some(Verdict::Whole))
    }

    /// Whether four quads of a well-filled page are all in view, which means that most are.
    /// They are unevenly spaced, so that they do not all fall in one column of a grid.
    #[inline]
    fn probes_pass(&self, page: PageId, sight: &Sight, allowance: &mut Allowance) -> bool {
        let trusted = &mut allowance.trusted[page.row()];
        let trusting = *trusted && allowance.letdowns < MAX_LETDOWNS;
        if trusting && page.row() % TRUSTED_FRAMES != allowance.turn {
            return true;
        }
        let ids = self.order.quads_of(page);
        *trusted = ids.len() >= WORTH_A_PAGE as usize
            && [0, 11, 24, ids.len() - 1].iter().all(|&slot| self.sees(ids[slot], sight));
        if trusting {
            allowance.letdowns = if *trusted { 0 } else { allowance.letdowns + 1 };
        }
        *trusted
    }

    #[inline]
    fn sees(&self, id: QuadId, sight: &Sight) -> bool {
        !sight.misses(self.quads[id].bounds.in_world(&self.palette))
    }

    fn slots_in_x_range(&mut self, page: PageId, sight: &Sight) -> u64 {
        let (spans, range) = (self.spans(page), sight.bounds);
        let misses: [u8; PAGE_SIZE] = std::array::from_fn(|slot| {
            u8::from((spans.right[slot] < range.min.x) | (spans.left[slot] > range.max.x))
        });
        // The product moves the low bit of each of eight bytes into the top byte.
        let bits =
            |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        !misses.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | bits(bytes))
    }
}

#[inline]
fn verdict(in_view: u64, all: u64) -> Verdict {
    match in_view {
        0 => Verdict::Nothing,
        _ if in_view == all || in_view.count_ones() >= WORTH_A_PAGE => Verdict::Whole,
        _ => Verdict::Some(in_view),
    }
}
