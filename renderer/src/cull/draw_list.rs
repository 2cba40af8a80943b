//! Listing the pages that a camera sees.
//!
//! A page is drawn whole when a good part of it is in view, and skipped when none is. Where paint
//! order is not spatial, a page spans the world with only a few of its quads in view. Those quads
//! are gathered into pages that the view borrows for itself.
//!
//! The list's first *section* is the scene itself, in which a picture stands for each layer. Each picture that must be
//! drawn has a section after that.

use std::ops::Range;

use hitofude_scene::Rect;
use hitofude_scene::sync::{DEFAULT_CAMERA_MASK, MaterialProgram, NodeIndex};

use super::contents::{Item, LayerContents, Subject};
use super::listing::{Listing, Section};
use super::page_bounds::{Extent, PageBounds};
use super::visibility::{PageCuller, Visibility, chosen_by_mask, sees, unshifted_view};
use crate::SplitReason;
use crate::bounds::EVERYWHERE;
use crate::camera::CullRect;
use crate::dirty_table::set_bits;
use crate::layout::{ClipIndex, ListEntry, PAGE_SIZE, PICTURE_TEXELS, PageId, QuadId, Slots};
use crate::retained::{
    BatchKey, BatchKeyId, BatchKeys, EMPTY_SLOTS, GroupId, LayerId, PageList, Parts, RetainedScene,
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

/// What a list is made from besides the scene's pages, for a camera that shows pictures.
#[derive(Clone, Copy)]
pub(crate) struct Pictures<'a> {
    pub contents: &'a LayerContents,
    pub listing: &'a Listing,
    /// Whether the listing may differ from the last update's.
    pub is_new: bool,
}

/// What one camera draws.
#[derive(Debug, Default)]
pub(crate) struct DrawList {
    pages: Vec<ListEntry>,
    runs: Vec<Run>,
    quads: u32,
    /// For each section: the lengths of `pages` and of `runs` at its end.
    section_ends: Vec<[usize; 2]>,
    /// The scene's quads that the first section shows in pictures, less the quads of those pictures.
    pictured: i64,
    /// The pages that were borrowed to gather what is no whole group of the first section, and how many are in use.
    loose: (Vec<PageId>, usize),
    /// By group: the pages that were borrowed to gather its quads. They stay with the group, so that
    /// an edit in one group rewrites no other group's pages.
    borrowed: Vec<Vec<PageId>>,
    /// The pages that this update has gathered, each with its position in `pages`. They are borrowed
    /// and filled at its end, so that culling itself only reads the retained scene.
    gathered: Vec<(usize, Gathering)>,
    /// By group.
    memos: Vec<Memo>,
    /// For the first section, and for the others.
    cullers: [PageCuller; 2],
    /// Whether the camera's mask may leave out any quad.
    is_masked: bool,
    /// The view and the retained scene's version that the list was made for, and whether it had pictures.
    made_for: Option<(CullRect, u64, bool)>,
}

/// What culling a static group gave, so that an edit elsewhere does not cull it again.
#[derive(Debug, Default)]
struct Memo {
    /// The group's version, the view without the group's parallax, and the batch key of all its pages.
    made_for: Option<(u64, CullRect, BatchKeyId)>,
    /// Each page with its number of quads. `NONE` stands for the next of the group's borrowed pages.
    pages: Vec<(PageId, u32)>,
}

/// The borrowed page that is being filled.
#[derive(Clone, Copy, Debug)]
struct Gathering {
    /// `None` for a loose page.
    group: Option<GroupId>,
    /// How many of the group's borrowed pages are in the list already.
    used: usize,
    slots: Slots,
    len: usize,
}

impl DrawList {
    pub fn background_only() -> Self {
        Self { pages: vec![BACKGROUND], section_ends: vec![[1, 0]], ..Self::default() }
    }

    /// The first section: the camera's background as `NONE`, then pages and pictures from back to front, and then any
    /// debug marks.
    pub fn pages(&self) -> &[ListEntry] {
        &self.pages[..self.end_of(0)[0]]
    }

    /// All sections.
    pub fn entries(&self) -> &[ListEntry] {
        &self.pages
    }

    /// Where the batch key changes in the first section. It starts with the plain one.
    pub fn runs(&self) -> &[Run] {
        &self.runs[..self.end_of(0)[1]]
    }

    /// The number of quads in the first section, without the background.
    pub fn quad_count(&self) -> u64 {
        u64::from(self.quads_before(self.end_of(0)[0] as u32)) - 1
    }

    /// The number of the scene's quads that it shows, directly or in pictures.
    pub fn shown_quads(&self) -> u64 {
        self.quad_count().saturating_add_signed(self.pictured)
    }

    /// The quads of each draw call of a section, after the run that it starts with. The first has the plain batch key
    /// and no run, and may have no quads.
    #[inline]
    pub fn calls(&self, section: usize) -> impl Iterator<Item = (Option<&Run>, Range<u32>)> {
        let (start, end) =
            (section.checked_sub(1).map_or([0; 2], |it| self.end_of(it)), self.end_of(section));
        let runs = &self.runs[start[1]..end[1]];
        let ends = runs.iter().map(|run| run.start).chain([end[0] as u32]);
        [None].into_iter().chain(runs.iter().map(Some)).zip(ends).map(move |(run, end)| {
            (
                run,
                self.quads_before(run.map_or(start[0] as u32, |it| it.start))
                    ..self.quads_before(end),
            )
        })
    }

    #[inline]
    fn end_of(&self, section: usize) -> [usize; 2] {
        self.section_ends.get(section).copied().unwrap_or_default()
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

    /// The materials of the runs of all its sections.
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
        pictures: Option<Pictures<'_>>,
    ) -> bool {
        let purpose = (*view, retained.version(), pictures.is_some());
        let earlier = self.made_for.replace(purpose);
        if earlier == Some(purpose) && !pictures.is_some_and(|it| it.is_new) {
            return false;
        }
        let is_still = earlier.is_some_and(|(earlier, ..)| earlier == *view);
        self.pages.clear();
        self.pages.push(BACKGROUND);
        self.runs.clear();
        self.section_ends.clear();
        (self.quads, self.pictured, self.loose.1) = (0, 0, 0);
        let parts = retained.parts();
        self.borrowed.resize_with(parts.pages.group_rows(), Vec::new);
        self.memos.resize_with(parts.pages.group_rows(), Memo::default);
        self.is_masked = parts.any_audiences() || !view.chooses_mask(DEFAULT_CAMERA_MASK);
        self.begin_section(parts);
        match pictures.filter(|_| parts.layers.any()) {
            None => parts
                .pages
                .groups()
                .iter()
                .for_each(|&it| self.list_group(parts, bounds, view, (it, is_still))),
            Some(pictures) => {
                let items = pictures.contents.items(LayerId::NONE);
                self.list_items(parts, bounds, (view, EVERYWHERE, is_still), (pictures, items));
            }
        }
        if parts.marks.count() > 0 && view.chooses_mask(DEFAULT_CAMERA_MASK) {
            self.start_run(BatchKeyId::PLAIN, NodeIndex::ROOT);
            parts.marks.pages().for_each(|(page, marks)| self.push(page, marks));
        }
        self.section_ends.push([self.pages.len(), self.runs.len()]);
        pictures.into_iter().for_each(|it| self.list_sections(parts, bounds, it));
        self.fill_borrowed_pages(retained.pages_mut());
        true
    }

    /// Gives back the pages that the list has borrowed.
    pub(super) fn release(self, pages: &mut PageList) {
        self.borrowed
            .into_iter()
            .flatten()
            .chain(self.loose.0)
            .for_each(|page| pages.return_page(page));
    }

    #[inline]
    fn push(&mut self, page: PageId, quads: u32) {
        self.pages.push(ListEntry { page, first_quad: self.quads + 1 });
        self.quads += quads;
    }

    fn begin_section(&mut self, parts: Parts<'_>) {
        // A page's batch key and camera mask are known only once the page has been measured.
        let measure_all = parts.batch_keys.any() || self.is_masked;
        self.culler().begin_frame(parts.pages.rows(), measure_all);
    }

    #[inline]
    fn culler(&mut self) -> &mut PageCuller {
        &mut self.cullers[self.section_ends.len().min(1)]
    }

    #[inline(never)]
    fn list_sections(&mut self, parts: Parts<'_>, bounds: &mut PageBounds, pictures: Pictures<'_>) {
        for section in &pictures.listing.sections {
            match *section {
                Section::Picture(row) => self.push(PageId::of_pictures(row, 1), 1),
                Section::Contents { layer, items, area, ref view, has_background } => {
                    if has_background {
                        self.push(PageId::NONE, 1);
                    }
                    self.begin_section(parts);
                    let items = &pictures.contents.items(layer)[..items];
                    self.list_items(parts, bounds, (view, area, false), (pictures, items));
                }
            }
            self.section_ends.push([self.pages.len(), self.runs.len()]);
        }
    }

    /// Lists what some items of a layer show in `view`, which is `area` on the target.
    #[inline(never)]
    fn list_items(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        (view, area, is_still): (&CullRect, Rect, bool),
        (pictures, items): (Pictures<'_>, &[Item]),
    ) {
        let is_first = self.section_ends.is_empty();
        let mut loose = Gathering { group: None, used: self.loose.1, slots: EMPTY_SLOTS, len: 0 };
        for &item in items {
            match item {
                Item::Group(group) if is_first => {
                    self.finish_page(&mut loose);
                    self.list_group(parts, bounds, view, (group, is_still));
                }
                Item::Group(group) if is_hidden(parts, bounds, view, group) => {}
                Item::Group(group) => self.cull_pages(parts, bounds, view, group, &mut loose),
                Item::Page(page) => self.cull_page(parts, bounds, view, page, &mut loose),
                Item::Slots(page, slots) => {
                    let ids = parts.pages.slots(page);
                    let shows = |&slot: &usize| {
                        sees(parts, ids[slot], view) && view.chooses(parts.audience_of(ids[slot]))
                    };
                    let slots = set_bits(slots).filter(shows).fold(0, |all, slot| all | 1 << slot);
                    self.gather(parts, &mut loose, page, slots, parts.batch_keys.any());
                }
                Item::Picture(subject) => {
                    let shown = pictures.listing.shown.get(&subject);
                    let Some(shown) = shown.filter(|it| !it.area.intersection(area).is_empty())
                    else {
                        continue;
                    };
                    self.finish_page(&mut loose);
                    self.start_run(shown.batch_key, subject.node());
                    let (first, count) = shown.rows;
                    for start in (0..count).step_by(PAGE_SIZE) {
                        let count = (count - start).min(PAGE_SIZE as u32);
                        self.push(
                            PageId::of_pictures(first + start * PICTURE_TEXELS, count),
                            count,
                        );
                    }
                    let held = match subject {
                        Subject::Layer(node) => pictures.contents.quads(parts.layer_of(node)),
                        _ => 0,
                    };
                    self.pictured += if is_first { held as i64 - i64::from(count) } else { 0 };
                }
            }
        }
        self.finish_page(&mut loose);
        self.loose.1 = loose.used;
    }

    /// Lists a whole group in the first section.
    #[inline]
    fn list_group(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        view: &CullRect,
        (group, is_still): (GroupId, bool),
    ) {
        match is_hidden(parts, bounds, view, group) {
            true => {}
            false if is_still => self.recall_group(parts, bounds, view, group),
            false => self.cull_group(parts, bounds, view, group),
        }
    }

    /// That of the section so far.
    fn batch_key(&self) -> BatchKeyId {
        let earlier = self.section_ends.last().map_or(0, |end| end[1]);
        self.runs[earlier..].last().map_or(BatchKeyId::PLAIN, |run| run.batch_key)
    }

    fn start_run(&mut self, batch_key: BatchKeyId, node: NodeIndex) {
        if batch_key != self.batch_key() {
            self.runs.push(Run { start: self.pages.len() as u32, batch_key, node });
        }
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
        let mut gathering = Gathering { group: Some(group), used: 0, slots: EMPTY_SLOTS, len: 0 };
        self.memos[group.row()].made_for = None;
        self.cull_pages(parts, bounds, view, group, &mut gathering);
        self.finish_page(&mut gathering);
    }

    fn cull_pages(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        view: &CullRect,
        group: GroupId,
        gathering: &mut Gathering,
    ) {
        let mut is_static = true;
        for &page in parts.pages.pages_of(group) {
            self.cull_page(parts, bounds, view, page, gathering);
            is_static &= matches!(bounds.extent(page), Extent::Static(_));
        }
        if is_static && bounds.of_group(group).is_none() {
            bounds.measure_group(parts, group);
        }
    }

    #[inline(always)]
    fn cull_page(
        &mut self,
        parts: Parts<'_>,
        bounds: &mut PageBounds,
        view: &CullRect,
        page: PageId,
        gathering: &mut Gathering,
    ) {
        let mut visibility = self.culler().cull_page(parts, bounds, page, view);
        if self.is_masked {
            visibility = chosen_by_mask(parts, bounds, (page, visibility), view);
        }
        let key_changes =
            parts.batch_keys.any() && bounds.batch_key(page) != Some(self.batch_key());
        let len = parts.pages.len_of(page);
        match visibility {
            Visibility::Hidden => {}
            Visibility::Whole if key_changes && bounds.batch_key(page).is_none() => {
                self.gather(parts, gathering, page, u64::MAX >> (64 - len), true);
            }
            Visibility::Whole => {
                if key_changes {
                    self.start_run_for(parts, gathering, parts.pages.slots(page)[0]);
                }
                self.finish_page(gathering);
                self.push(page, len);
            }
            Visibility::Partial(slots) => self.gather(parts, gathering, page, slots, key_changes),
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
            self.start_run(batch_key, node);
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
            let borrowed = group.map_or(&mut self.loose.0, |it| &mut self.borrowed[it.row()]);
            if *used == borrowed.len() {
                borrowed.push(pages.take_page());
            }
            pages.fill_taken_page(borrowed[*used], slots);
            self.pages[*position].page = borrowed[*used];
        }
        self.gathered.clear();
    }
}

#[inline]
fn is_hidden(parts: Parts<'_>, bounds: &PageBounds, view: &CullRect, group: GroupId) -> bool {
    bounds.of_group(group).is_some_and(|it| unshifted_view(parts, it, view).misses(it.rect))
}
