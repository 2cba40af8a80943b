//! Deciding how much of one page is in view. Every test errs towards drawing.

use super::layout::{PAGE_SIZE, PageId, QuadId};
use super::mirrored::set_bits;
use super::order::Extent;
use super::{Batch, Sight};

/// A page with at least this many quads in view is drawn whole.
const WORTH_A_PAGE: u32 = PAGE_SIZE as u32 / 2;

/// Changed pages that a frame measures even though they pass [`Batch::probes_pass`].
const SPARE_MEASUREMENTS: u32 = 2;

/// Probing misses the cache, so in a scene of at least this many pages, one that passed is taken on
/// trust and probed again only every few frames.
const TRUSTING_PAGES: usize = 256;
const TRUSTED_FRAMES: usize = 32;

/// This many trusted pages failing in a row mean that the view has changed, and end all trust.
const MAX_LETDOWNS: u32 = 3;

/// The shortcuts that one cull may take.
#[derive(Debug, Default)]
pub(super) struct Allowance {
    measurements: u32,
    /// By page: whether it passed when it was last probed.
    trusted: Vec<bool>,
    letdowns: u32,
    turn: usize,
}

impl Allowance {
    /// With `measure_all`, no page goes unmeasured.
    pub fn renew(&mut self, pages: usize, measure_all: bool) {
        self.measurements = if measure_all { u32::MAX } else { SPARE_MEASUREMENTS };
        self.trusted.resize(pages, false);
        self.letdowns = if pages < TRUSTING_PAGES { MAX_LETDOWNS } else { 0 };
        self.turn = (self.turn + 1) % TRUSTED_FRAMES;
    }
}

/// How much of a page to draw.
pub(super) enum Verdict {
    Nothing,
    Whole,
    /// The slots whose bits are set.
    Some(u64),
}

impl Batch {
    #[inline]
    pub(super) fn judge(
        &mut self,
        page: PageId,
        sight: &Sight,
        allowance: &mut Allowance,
    ) -> Verdict {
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
