//! Paint order as the GPU holds it: a list of small pages of quad ids.
//!
//! An insertion or a removal rewrites one page, however many quads there are. Pages are kept
//! in groups, so that the list itself is cheap to edit and most of a wide world can be culled without
//! looking at its pages.

use hitofude_scene::bytes_of;
use hitofude_scene::sync::prefetch;

use crate::dirty_table::DirtyTable;
use crate::layout::{PAGE_SIZE, PageId, QuadId, Slots};

/// The most pages in a group.
const GROUP_SIZE: usize = 64;

/// Neighbours merge only if that leaves some room. Otherwise the next insertion would split them again.
const MERGED_PAGE_SIZE: usize = PAGE_SIZE * 7 / 8;
const MERGED_GROUP_SIZE: usize = GROUP_SIZE * 3 / 4;

/// Up to this many gaps in a page are closed one by one. With more, each of its quads is looked up.
const FEW_GAPS: u32 = 4;

pub(crate) const EMPTY_SLOTS: Slots = [QuadId::NONE; PAGE_SIZE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GroupId(u32);

impl GroupId {
    #[inline]
    pub fn row(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Page {
    len: u32,
    group: GroupId,
    /// Quads that were lifted out, and whose slots wait for [`PageList::close_gaps`].
    gaps: u32,
    /// Whether it is in `changed_pages`.
    is_changed: bool,
    /// The quads that were lifted in this update and have not come back. It is far from 0 if the page has
    /// changed in any other way.
    absent: u32,
}

const ALTERED: u32 = u32::MAX / 2;

/// The place before a slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    page: PageId,
    slot: usize,
}

/// # Invariants
/// - Between updates, no page or group in the list is empty, and no page has gaps.
/// - A page's slots hold its quads and then `NONE`. `homes` gives the same page for those quads.
/// - A page that is not in the list is free, or lent to a view.
#[derive(Debug, Default)]
pub(crate) struct PageList {
    /// By page.
    slots: DirtyTable<Slots>,
    pages: Vec<Page>,
    /// By group: its pages, back to front.
    groups: Vec<Vec<PageId>>,
    /// The groups, back to front.
    sequence: Vec<GroupId>,
    /// By quad: its page, or `NONE` while it is out of the order.
    homes: Vec<PageId>,
    free_pages: Vec<PageId>,
    free_groups: Vec<GroupId>,
    /// The first few quads that were lifted from each page that has gaps.
    lifted: Vec<(PageId, QuadId)>,
    changed_pages: Vec<PageId>,
    changed_groups: Vec<GroupId>,
    /// The quads of a page that is being split.
    spill: Vec<QuadId>,
}

/// # Reading
impl PageList {
    pub fn bytes(&self) -> u64 {
        self.slots.bytes() + bytes_of!(self.pages, self.homes, self.lifted)
    }

    /// The number of pages, counting those that are free or lent.
    pub fn rows(&self) -> usize {
        self.pages.len()
    }

    /// The number of groups, counting free ones.
    pub fn group_rows(&self) -> usize {
        self.groups.len()
    }

    /// The groups in the list, back to front.
    #[inline]
    pub fn groups(&self) -> &[GroupId] {
        &self.sequence
    }

    /// The pages of a group, back to front.
    #[inline]
    pub fn pages_of(&self, group: GroupId) -> &[PageId] {
        &self.groups[group.row()]
    }

    #[inline]
    pub fn group_of(&self, page: PageId) -> GroupId {
        self.pages[page.row()].group
    }

    /// The number of quads in a page of the list. It is 0 for any other page.
    #[inline]
    pub fn len_of(&self, page: PageId) -> u32 {
        self.pages[page.row()].len
    }

    /// The slots of any page, a lent one included.
    #[inline]
    pub fn slots(&self, page: PageId) -> &Slots {
        &self.slots[page.row()]
    }

    /// The quads of a page in the list.
    #[inline]
    pub fn quads_of(&self, page: PageId) -> &[QuadId] {
        &self.slots[page.row()][..self.pages[page.row()].len as usize]
    }

    /// The page that holds a quad, if it is in the order.
    #[inline]
    pub fn page_of(&self, id: QuadId) -> Option<PageId> {
        self.homes.get(id.row())?.get()
    }

    #[inline]
    pub fn prefetch_home(&self, id: QuadId) {
        prefetch(&self.homes, id.row());
    }

    #[inline]
    pub fn prefetch_page(&self, page: PageId) {
        prefetch(&self.slots, page.row());
        prefetch(&self.pages, page.row());
    }
}

/// # Lending pages to views
impl PageList {
    /// An empty page that is not in the list.
    pub fn take_page(&mut self) -> PageId {
        let page = Page { len: 0, group: GroupId(0), gaps: 0, is_changed: false, absent: ALTERED };
        let id = self.free_pages.pop().unwrap_or_else(|| {
            self.pages.push(page);
            self.slots.push(EMPTY_SLOTS);
            self.free_pages.reserve(self.pages.len());
            PageId(self.pages.len() as u32 - 1)
        });
        self.pages[id.row()] = page;
        *self.slots.edit(id.row()) = EMPTY_SLOTS;
        id
    }

    /// Sets the slots of a page that was taken.
    #[inline]
    pub fn fill_taken_page(&mut self, page: PageId, slots: &Slots) {
        self.slots.update(page.row(), *slots);
    }

    /// Frees a page that is not in the list.
    pub fn return_page(&mut self, page: PageId) {
        self.pages[page.row()].len = 0;
        self.free_pages.push(page);
    }
}

/// # Editing
impl PageList {
    pub(in crate::retained) fn gpu_table(&mut self) -> &mut DirtyTable<Slots> {
        &mut self.slots
    }

    /// Moves what changed since the last call into empty lists: the pages, those of them that only have
    /// their quads in another order, and the groups.
    pub(in crate::retained) fn take_changes(
        &mut self,
        [altered, reordered]: [&mut Vec<PageId>; 2],
        groups: &mut Vec<GroupId>,
    ) {
        for id in self.changed_pages.drain(..) {
            let page = &mut self.pages[id.row()];
            if page.absent == 0 { &mut *reordered } else { &mut *altered }.push(id);
            (page.is_changed, page.absent) = (false, 0);
        }
        groups.append(&mut self.changed_groups);
    }

    /// Call this before inserting quads from new rows.
    pub(super) fn fit_quads(&mut self, rows: usize) {
        self.homes.resize(rows, PageId::NONE);
    }

    /// Records that the page has other quads, or that their bounds or batch keys have changed.
    #[inline]
    pub(super) fn mark_changed(&mut self, page: PageId) {
        self.pages[page.row()].absent = ALTERED;
        self.list_as_changed(page);
    }

    #[inline]
    fn list_as_changed(&mut self, page: PageId) {
        if !std::mem::replace(&mut self.pages[page.row()].is_changed, true) {
            self.changed_pages.push(page);
        }
    }

    /// Takes a quad out of the order, if it is in it. Call [`Self::close_gaps`] before anything else
    /// reads the pages: lifting many quads then compacts each page only once.
    #[inline]
    pub(super) fn lift(&mut self, id: QuadId) {
        if let Some(page) = self.page_of(id) {
            self.homes[id.row()] = PageId::NONE;
            let Page { gaps, absent, .. } = &mut self.pages[page.row()];
            *absent += 1;
            if *gaps < FEW_GAPS {
                self.lifted.push((page, id));
            }
            *gaps += 1;
        }
    }

    pub(super) fn close_gaps(&mut self) {
        while let Some((page, id)) = self.lifted.pop() {
            if let Some(&(later, _)) = self.lifted.iter().rev().nth(4) {
                self.prefetch_page(later);
            }
            let Page { len, gaps, .. } = self.pages[page.row()];
            let closed = if gaps > FEW_GAPS || gaps == len { gaps } else { gaps.min(1) };
            let (len, kept) = (len as usize, (len - closed) as usize);
            self.pages[page.row()].gaps -= closed;
            if closed == 0 {
                continue;
            } else if kept == 0 {
                self.drop_page(page);
                continue;
            }
            let gap = self.slot_of(page, id);
            let slots = self.slots.edit(page.row());
            if closed == 1 {
                slots.copy_within(gap + 1..len, gap);
            } else {
                let mut to = 0;
                for from in 0..len {
                    slots[to] = slots[from];
                    to += usize::from(self.homes[slots[from].row()] == page);
                }
            }
            slots[kept..len].fill(QuadId::NONE);
            self.pages[page.row()].len = kept as u32;
            self.list_as_changed(page);
            if kept <= PAGE_SIZE / 2 {
                self.merge_with_neighbour(page);
            }
        }
    }

    /// The place just after a quad that is in the order.
    #[inline]
    pub(super) fn after(&self, id: QuadId) -> Cursor {
        let page = self.homes[id.row()];
        Cursor { page, slot: self.slot_of(page, id) + 1 }
    }

    /// The place after the last quad that `is_before`, by binary search.
    pub(super) fn search(&mut self, mut is_before: impl FnMut(QuadId) -> bool) -> Cursor {
        if self.sequence.is_empty() {
            let (group, page) = (self.new_group(), self.take_page());
            self.sequence.push(group);
            self.groups[group.row()].push(page);
            self.pages[page.row()].group = group;
            return Cursor { page, slot: 0 };
        }
        let mut starts_before = |page: &PageId| is_before(self.slots[page.row()][0]);
        let pages_of = |group: &GroupId| &self.groups[group.row()];
        let group = self.sequence[1..].partition_point(|group| starts_before(&pages_of(group)[0]));
        let pages = pages_of(&self.sequence[group]);
        let page = pages[pages[1..].partition_point(starts_before)];
        Cursor { page, slot: self.quads_of(page).partition_point(|&id| is_before(id)) }
    }

    /// As [`Self::search`], if the place is in `page` or a neighbour. The page may have left the list.
    #[inline]
    pub(super) fn search_near(
        &self,
        page: PageId,
        mut is_before: impl FnMut(QuadId) -> bool,
    ) -> Option<Cursor> {
        let mut page = Some(page).filter(|&page| self.len_of(page) > 0)?;
        let mut slot = self.quads_of(page).partition_point(|&id| is_before(id));
        if slot == 0 {
            page = self.neighbours(page)[0]?;
            slot = Some(self.quads_of(page).partition_point(|&id| is_before(id)))
                .filter(|&it| it > 0)?;
        } else if slot == self.quads_of(page).len() {
            let ids = self.neighbours(page)[1].map(|next| (next, self.quads_of(next)));
            let (next, ids) = ids.filter(|(_, ids)| !is_before(ids[ids.len() - 1]))?;
            if let inside @ 1.. = ids.partition_point(|&id| is_before(id)) {
                (page, slot) = (next, inside);
            }
        }
        Some(Cursor { page, slot })
    }

    /// Appends to an empty list the longest run of quads around `id` that all `belong`.
    pub(super) fn run_around(
        &self,
        id: QuadId,
        belongs: impl Fn(QuadId) -> bool,
        run: &mut Vec<QuadId>,
    ) {
        let Cursor { page, slot } = self.after(id);
        let (group, position) = self.locate(page);
        let (back, front) = self.sequence.split_at(self.position_of(group));
        let pages =
            back.iter().flat_map(|&it| self.pages_of(it)).chain(&self.pages_of(group)[..position]);
        let earlier = pages.flat_map(|&it| self.quads_of(it)).chain(&self.quads_of(page)[..slot]);
        run.extend(earlier.rev().take_while(|&&id| belongs(id)));
        run.reverse();
        let pages = front.iter().flat_map(|&it| self.pages_of(it)).skip(position);
        for (at, &page) in pages.enumerate() {
            let ids = &self.quads_of(page)[if at == 0 { slot } else { 0 }..];
            let count = ids.iter().take_while(|&&id| belongs(id)).count();
            run.extend_from_slice(&ids[..count]);
            if count < ids.len() {
                break;
            }
        }
    }

    /// Puts one or more lifted quads at `cursor`. `old_page` is where all of them were lifted from.
    #[inline]
    pub(super) fn insert(&mut self, mut cursor: Cursor, ids: &[QuadId], old_page: Option<PageId>) {
        let fits = |page: PageId| self.pages[page.row()].len as usize + ids.len() <= PAGE_SIZE;
        if !fits(cursor.page) {
            let at_end = cursor.slot == self.pages[cursor.page.row()].len as usize;
            match self.neighbours(cursor.page)[1].filter(|&next| at_end && fits(next)) {
                Some(page) => cursor = Cursor { page, slot: 0 },
                None => return self.split(cursor, ids),
            }
        }
        let Cursor { page, slot } = cursor;
        let len = self.pages[page.row()].len as usize;
        let slots = self.slots.edit(page.row());
        slots.copy_within(slot..len, slot + ids.len());
        for (place, &id) in slots[slot..].iter_mut().zip(ids) {
            *place = id;
            self.homes[id.row()] = page;
        }
        self.pages[page.row()].len += ids.len() as u32;
        match old_page == Some(page) {
            true => self.pages[page.row()].absent -= ids.len() as u32,
            false => self.mark_changed(page),
        }
        self.list_as_changed(page);
    }

    /// The slot that holds `id`. It looks at every slot, because a loop with no early exit vectorises.
    #[inline]
    fn slot_of(&self, page: PageId, id: QuadId) -> usize {
        let slots = self.slots[page.row()].iter().zip(0..PAGE_SIZE as u32);
        slots.fold(0, |found, (&other, slot)| found | if other == id { slot } else { 0 }) as usize
    }

    fn split(&mut self, cursor: Cursor, ids: &[QuadId]) {
        let mut spill = std::mem::take(&mut self.spill);
        let (head, tail) = self.quads_of(cursor.page).split_at(cursor.slot);
        spill.extend(head.iter().chain(ids).chain(tail));
        // Appending leaves full pages behind; an insertion leaves room on both sides.
        let per_page = match tail {
            [] => PAGE_SIZE,
            _ => spill.len().div_ceil(spill.len().div_ceil(PAGE_SIZE)),
        };
        let mut page = cursor.page;
        for (index, chunk) in spill.chunks(per_page).enumerate() {
            if index > 0 {
                page = self.add_page_after(page);
            }
            self.pages[page.row()].len = 0;
            *self.slots.edit(page.row()) = EMPTY_SLOTS;
            self.insert(Cursor { page, slot: 0 }, chunk, None);
        }
        spill.clear();
        self.spill = spill;
    }

    fn merge_with_neighbour(&mut self, page: PageId) {
        let [previous, next] = self.neighbours(page);
        let pairs = [previous.map(|previous| (previous, page)), next.map(|next| (page, next))];
        // A neighbour that still has gaps will look for a merge in its own turn.
        let pair = pairs.into_iter().flatten().find(|(back, front)| {
            let (back, front) = (&self.pages[back.row()], &self.pages[front.row()]);
            back.gaps | front.gaps == 0 && (back.len + front.len) as usize <= MERGED_PAGE_SIZE
        });
        if let Some((back, front)) = pair {
            let (moved, len) = (self.slots[front.row()], self.pages[front.row()].len as usize);
            self.insert(
                Cursor { page: back, slot: self.pages[back.row()].len as usize },
                &moved[..len],
                None,
            );
            self.drop_page(front);
        }
    }

    /// The group of a page in the list, and the page's position in it.
    fn locate(&self, page: PageId) -> (GroupId, usize) {
        let group = self.pages[page.row()].group;
        let position = self.groups[group.row()].iter().rposition(|&other| other == page);
        (group, position.expect("a page is in its own group"))
    }

    fn position_of(&self, group: GroupId) -> usize {
        self.sequence
            .iter()
            .rposition(|&other| other == group)
            .expect("a group in use is in the sequence")
    }

    /// The pages before and after, within the group.
    fn neighbours(&self, page: PageId) -> [Option<PageId>; 2] {
        let (group, position) = self.locate(page);
        let pages = &self.groups[group.row()];
        [position.wrapping_sub(1), position + 1].map(|at| pages.get(at).copied())
    }

    fn add_page_after(&mut self, previous: PageId) -> PageId {
        let (group, position) = self.locate(previous);
        let page = self.take_page();
        self.pages[page.row()].group = group;
        let pages = &mut self.groups[group.row()];
        pages.insert(position + 1, page);
        if pages.len() > GROUP_SIZE {
            let later = self.new_group();
            self.sequence.insert(self.position_of(group) + 1, later);
            self.move_pages(group, (position + 1).max(GROUP_SIZE / 2), later);
        }
        page
    }

    fn drop_page(&mut self, page: PageId) {
        let (group, position) = self.locate(page);
        self.return_page(page);
        let pages = &mut self.groups[group.row()];
        pages.remove(position);
        self.changed_groups.push(group);
        let len = pages.len();
        if len > GROUP_SIZE / 4 {
            return;
        }
        let position = self.position_of(group);
        if len > 0 {
            let has_room =
                |back: &GroupId| self.groups[back.row()].len() + len <= MERGED_GROUP_SIZE;
            let Some(back) = self.sequence[..position].last().copied().filter(has_room) else {
                return;
            };
            self.move_pages(group, 0, back);
        }
        self.sequence.remove(position);
        self.free_groups.push(group);
    }

    /// Appends the pages of `from`, starting at position `start`, to `to`.
    fn move_pages(&mut self, from: GroupId, start: usize, to: GroupId) {
        let [source, destination] =
            self.groups.get_disjoint_mut([from.row(), to.row()]).expect("two groups");
        for page in source.drain(start..) {
            self.pages[page.row()].group = to;
            destination.push(page);
        }
        self.changed_groups.extend([from, to]);
    }

    fn new_group(&mut self) -> GroupId {
        self.free_groups.pop().unwrap_or_else(|| {
            self.groups.push(Vec::with_capacity(GROUP_SIZE + 1));
            self.free_groups.reserve(self.groups.len());
            GroupId(self.groups.len() as u32 - 1)
        })
    }
}

#[cfg(test)]
impl PageList {
    pub(super) fn debug_validate(&self) {
        assert!(self.lifted.is_empty() && self.changed_pages.is_empty());
        let mut listed = 0;
        for &group in &self.sequence {
            assert!((1..=GROUP_SIZE).contains(&self.pages_of(group).len()));
            for &page in self.pages_of(group) {
                let Page { len, group: own, gaps, .. } = self.pages[page.row()];
                assert!(len > 0 && gaps == 0 && own == group && !self.free_pages.contains(&page));
                assert!(self.quads_of(page).iter().all(|&id| self.page_of(id) == Some(page)));
                assert!(self.slots(page)[len as usize..].iter().all(|&id| id == QuadId::NONE));
                listed += len as usize;
            }
        }
        assert_eq!(self.homes.iter().filter_map(|page| page.get()).count(), listed);
        assert_eq!(self.sequence.len() + self.free_groups.len(), self.groups.len());
    }
}
