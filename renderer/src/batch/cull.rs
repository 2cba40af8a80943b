//! Listing the pages that a camera sees.
//!
//! A page is drawn whole when a good part of it is in view, and skipped when none is. Where paint
//! order is not spatial a page spans the world with only a few quads in view; those are gathered
//! into *loose* pages that belong to the camera.

use hitofude_scene::raw::NodeIndex;

use super::extents::NOWHERE;
use super::judge::{Allowance, Verdict};
use super::layout::{PAGE_SIZE, PageId, QuadId, Slots};
use super::mirrored::set_bits;
use super::order::{ChapterId, EMPTY_SLOTS, Extent};
use super::styles::StyleId;
use super::{Batch, Sight};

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
        // Only measuring tells a page's style.
        list.allowance.renew(self.order.pages.len(), self.styles.any());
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
}
