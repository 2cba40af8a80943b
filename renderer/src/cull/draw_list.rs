//! Listing the pages that a camera sees.
//!
//! A page is drawn whole when a good part of it is in view, and skipped when none is. Where paint
//! order is not spatial, a page spans the world with only a few of its quads in view. Those quads
//! are gathered into pages that the view borrows for itself.

use hitofude_scene::sync::{DEFAULT_CAMERA_MASK, MaterialProgram, NodeIndex};

use super::page_bounds::{Extent, PageBounds};
use super::visibility::{PageCuller, Visibility, chosen_by_mask, unshifted_view};
use crate::SplitReason;
use crate::camera::CullRect;
use crate::dirty_table::set_bits;
use crate::layout::{ClipIndex, ListEntry, PAGE_SIZE, PageId, QuadId, Slots};
use crate::retained::{
    BatchKey, BatchKeyId, BatchKeys, EMPTY_SLOTS, GroupId, PageList, Parts, RetainedScene,
};

const BACKGROUND: ListEntry = ListEntry { page: PageId::NONE, first_quad: 0 };

/// The start of a run of pages whose batch key differs from that of the pages before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// An index into [`DrawList::pages`].
    pub start: u32,
    pub batch_key: BatchKeyId,
    /// The first node that it draws.
    pub node: NodeIndex,
}

/// What one camera draws.
#[derive(Debug, Default)]
pub(crate) struct DrawList {
    pages: Vec<ListEntry>,
    runs: Vec<Run>,
    quads: u32,
    /// By group: the pages that were borrowed to gather its quads. They stay with the group, so that
    /// an edit in one group rewrites no other group's pages.
    borrowed: Vec<Vec<PageId>>,
    /// The pages that this update has gathered, each with its position in `pages`. They are borrowed
    /// and filled at its end, so that culling itself only reads the retained scene.
    gathered: Vec<(usize, Gathering)>,
    /// By group.
    memos: Vec<Memo>,
    culler: PageCuller,
    /// Whether the camera's mask may leave out any quad.
    is_masked: bool,
    /// The view and the retained scene's version that the list was made for.
    made_for: Option<(CullRect, u64)>,
}

/// What culling a static group gave, so that an edit elsewhere does not cull it again.
#[derive(Debug, Default)]
struct Memo {
    /// The group's version, the view without the group's parallax, and the batch key of all its pages.
    made_for: Option<(u64, CullRect, BatchKeyId)>,
    /// Each page with its number of quads. `NONE` stands for the next of the group's borrowed pages.
    pages: Vec<(PageId, u32)>,
}

/// The borrowed page that is being filled for one group.
#[derive(Clone, Copy, Debug)]
struct Gathering {
    group: GroupId,
    /// How many of the group's borrowed pages are in the list already.
    used: usize,
    slots: Slots,
    len: usize,
}

impl DrawList {
    pub fn background_only() -> Self {
        Self { pages: vec![BACKGROUND], ..Self::default() }
    }

    /// The camera's background as `NONE`, then pages from back to front, and then any debug marks.
    pub fn pages(&self) -> &[ListEntry] {
        &self.pages
    }

    /// Where the batch key changes. The list starts with the plain one.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The number of quads in the pages.
    pub fn quad_count(&self) -> u64 {
        self.quads.into()
    }

    /// The number of quads before the page at `index`, the background included. The index may be the
    /// list's length.
    pub fn quads_before(&self, index: u32) -> u32 {
        self.pages.get(index as usize).map_or(self.quads + 1, |entry| entry.first_quad)
    }

    /// The node that is blamed for the draw call that starts at run `index`, and why.
    pub fn split_before(&self, keys: &BatchKeys, index: usize) -> (NodeIndex, SplitReason) {
        let (run, previous) = (self.runs[index], index.checked_sub(1).map(|at| self.runs[at]));
        let plain = BatchKey::default();
        let key = |run: Option<Run>| run.and_then(|run| keys.get(run.batch_key)).unwrap_or(&plain);
        // A return to the plain key is blamed on the run that left it.
        let blamed = previous.filter(|_| run.batch_key == BatchKeyId::PLAIN).unwrap_or(run);
        let same_material = key(previous).has_shader_of(key(Some(run)));
        (blamed.node, if same_material { SplitReason::Blend } else { SplitReason::Material })
    }

    /// The materials of its runs.
    #[inline]
    pub fn materials<'a>(&self, keys: &'a BatchKeys) -> impl Iterator<Item = &'a MaterialProgram> {
        self.runs.iter().filter_map(|run| keys.get(run.batch_key)?.material.as_ref())
    }

    /// Brings the list up to date. Returns false if it already was.
    pub fn update(
        &mut self,
        retained: &mut RetainedScene,
        bounds: &mut PageBounds,
        view: &CullRect,
    ) -> bool {
        let purpose = (*view, retained.version());
        let earlier = self.made_for.replace(purpose);
        if earlier == Some(purpose) {
            return false;
        }
        let is_still = earlier.is_some_and(|(earlier, _)| earlier == *view);
        self.pages.clear();
        self.pages.push(BACKGROUND);
        self.runs.clear();
        self.quads = 0;
        let parts = retained.parts();
        self.borrowed.resize_with(parts.pages.group_rows(), Vec::new);
        self.memos.resize_with(parts.pages.group_rows(), Memo::default);
        // A page's batch key and camera mask are known only once the page has been measured.
        self.is_masked = parts.any_camera_masks() || !view.chooses(DEFAULT_CAMERA_MASK);
        self.culler.begin_frame(parts.pages.rows(), parts.batch_keys.any() || self.is_masked);
        for &group in parts.pages.groups() {
            let is_hidden = |it| unshifted_view(parts, it, view).misses(it.rect);
            if bounds.of_group(group).is_some_and(is_hidden) {
                continue;
            } else if is_still {
                self.recall_group(parts, bounds, view, group);
            } else {
                self.cull_group(parts, bounds, view, group);
            }
        }
        if parts.marks.count() > 0 && view.chooses(DEFAULT_CAMERA_MASK) {
            self.list_marks(parts);
        }
        self.fill_borrowed_pages(retained.pages_mut());
        true
    }

    /// Gives back the pages that the list has borrowed.
    pub(super) fn release(self, pages: &mut PageList) {
        self.borrowed.into_iter().flatten().for_each(|page| pages.return_page(page));
    }

    #[inline]
    fn push(&mut self, page: PageId, quads: u32) {
        self.pages.push(ListEntry { page, first_quad: self.quads + 1 });
        self.quads += quads;
    }

    fn list_marks(&mut self, parts: Parts<'_>) {
        if self.batch_key() != BatchKeyId::PLAIN {
            let start = self.pages.len() as u32;
            self.runs.push(Run { start, batch_key: BatchKeyId::PLAIN, node: NodeIndex::ROOT });
        }
        parts.marks.pages().for_each(|(page, marks)| self.push(page, marks));
    }

    fn batch_key(&self) -> BatchKeyId {
        self.runs.last().map_or(BatchKeyId::PLAIN, |run| run.batch_key)
    }

    /// Lists a group as before if it has not changed. Otherwise it culls it, and remembers the result.
    fn recall_group(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        view: &CullRect,
        group: GroupId,
    ) {
        let batch_key = self.batch_key();
        let purpose = |bounds: &PageBounds| {
            let view = unshifted_view(parts, bounds.of_group(group)?, view);
            Some((bounds.group_version(group), view, batch_key))
        };
        let mut memo = std::mem::take(&mut self.memos[group.row()]);
        if memo.made_for.is_some() && memo.made_for == purpose(bounds) {
            let mut used = 0;
            for &(page, quads) in &memo.pages {
                let borrowed = || self.borrowed[group.row()][used];
                self.push(page.get().unwrap_or_else(borrowed), quads);
                used += usize::from(page == PageId::NONE);
            }
        } else {
            let (start, runs) = (self.pages.len() as u32, self.runs.len());
            self.cull_group(parts, bounds, view, group);
            // A clip can move while what it cuts stands still.
            let is_unclipped = |&page: &PageId| bounds.clip(page) == ClipIndex::default();
            memo.made_for = purpose(bounds).filter(|_| {
                runs == self.runs.len() && parts.pages.pages_of(group).iter().all(is_unclipped)
            });
            memo.pages.clear();
            let listed = (start..self.pages.len() as u32).filter(|_| memo.made_for.is_some());
            let quads = |at| self.quads_before(at + 1) - self.quads_before(at);
            memo.pages.extend(listed.map(|at| (self.pages[at as usize].page, quads(at))));
        }
        self.memos[group.row()] = memo;
    }

    fn cull_group(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        view: &CullRect,
        group: GroupId,
    ) {
        let mut gathering = Gathering { group, used: 0, slots: EMPTY_SLOTS, len: 0 };
        let mut is_static = true;
        self.memos[group.row()].made_for = None;
        for &page in parts.pages.pages_of(group) {
            let mut visibility = self.culler.cull_page(parts, bounds, page, view);
            if self.is_masked {
                visibility = chosen_by_mask(parts, bounds, (page, visibility), view);
            }
            let key_changes =
                parts.batch_keys.any() && bounds.batch_key(page) != Some(self.batch_key());
            let len = parts.pages.len_of(page);
            match visibility {
                Visibility::Hidden => {}
                Visibility::Whole if key_changes && bounds.batch_key(page).is_none() => {
                    self.gather(parts, &mut gathering, page, u64::MAX >> (64 - len), true);
                }
                Visibility::Whole => {
                    if key_changes {
                        let first = parts.pages.slots(page)[0];
                        self.start_run_for(parts, &mut gathering, first);
                    }
                    self.finish_page(&mut gathering);
                    self.push(page, len);
                }
                Visibility::Partial(slots) => {
                    self.gather(parts, &mut gathering, page, slots, key_changes);
                }
            }
            is_static &= matches!(bounds.extent(page), Extent::Static(_));
        }
        self.finish_page(&mut gathering);
        if is_static && bounds.of_group(group).is_none() {
            bounds.measure_group(parts, group);
        }
    }

    /// Gathers some slots of a page. With `key_changes`, their batch keys may differ from the list's.
    #[inline]
    fn gather(
        &mut self,
        parts: Parts<'_>,
        gathering: &mut Gathering,
        page: PageId,
        slots: u64,
        key_changes: bool,
    ) {
        for slot in set_bits(slots) {
            let id = parts.pages.slots(page)[slot];
            if key_changes {
                self.start_run_for(parts, gathering, id);
            }
            gathering.slots[gathering.len] = id;
            gathering.len += 1;
            if gathering.len == PAGE_SIZE {
                self.finish_page(gathering);
            }
        }
    }

    /// Starts a run if the quad `next` has another batch key than the list has reached.
    fn start_run_for(&mut self, parts: Parts<'_>, gathering: &mut Gathering, next: QuadId) {
        let node = parts.quads.node(next);
        let batch_key = parts.batch_keys.of_node(node);
        if batch_key != self.batch_key() {
            self.finish_page(gathering);
            self.runs.push(Run { start: self.pages.len() as u32, batch_key, node });
        }
    }

    /// Lists the page that is being gathered, unless it is empty.
    #[inline]
    fn finish_page(&mut self, gathering: &mut Gathering) {
        if gathering.len > 0 {
            gathering.slots[gathering.len..].fill(QuadId::NONE);
            self.gathered.push((self.pages.len(), *gathering));
            self.push(PageId::NONE, gathering.len as u32);
            (gathering.used, gathering.len) = (gathering.used + 1, 0);
        }
    }

    fn fill_borrowed_pages(&mut self, pages: &mut PageList) {
        for (position, Gathering { group, used, slots, .. }) in &self.gathered {
            let borrowed = &mut self.borrowed[group.row()];
            if *used == borrowed.len() {
                borrowed.push(pages.take_page());
            }
            pages.fill_taken_page(borrowed[*used], slots);
            self.pages[*position].page = borrowed[*used];
        }
        self.gathered.clear();
    }
}
