//! Paint order as the GPU holds it: a list of small pages of quad ids.
//!
//! An insertion or a removal rewrites one page, however many quads there are. Pages are grouped
//! into chapters, so that the list itself is cheap to edit and most of a wide world can be culled
//! without looking at its pages. No page or chapter in the list is empty between updates.

use hitofude_scene::Rect;
use hitofude_scene::raw::prefetch;

use super::layout::{PAGE_SIZE, PageId, QuadId, Slots};
use super::mirrored::Mirrored;

const CHAPTER_SIZE: usize = 64;

/// Neighbours merge only if that leaves some room, or the next insertion would split them again.
const MERGED_PAGE_SIZE: usize = PAGE_SIZE * 7 / 8;
const MERGED_CHAPTER_SIZE: usize = CHAPTER_SIZE * 3 / 4;

/// Up to this many gaps in a page are closed one by one, which spares looking up its other quads.
const FEW_GAPS: u32 = 4;

pub(crate) const EMPTY_SLOTS: Slots = [QuadId::NONE; PAGE_SIZE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ChapterId(u32);

impl ChapterId {
    #[inline]
    pub fn row(self) -> usize {
        self.0 as usize
    }
}

/// What is known about where a page's quads are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    /// Nothing: its quads changed.
    Unknown,
    /// Its bounds under each matrix. Some of those matrices move.
    Live,
    /// That, and these bounds in the world.
    Still(Rect),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    pub len: u32,
    pub chapter: ChapterId,
    pub extent: Extent,
    /// Quads that were lifted and await [`Order::close_gaps`].
    gaps: u32,
}

#[derive(Debug)]
pub(crate) struct Chapter {
    pub pages: Vec<PageId>,
    /// World bounds, if all its pages are still.
    pub bounds: Option<Rect>,
}

/// The place before a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    page: PageId,
    slot: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Order {
    /// By page.
    pub slots: Mirrored<Slots>,
    pub pages: Vec<Page>,
    pub chapters: Vec<Chapter>,
    /// Chapters, back to front.
    pub sequence: Vec<ChapterId>,
    /// By quad: its page, or `NONE` while it is out of the order.
    homes: Vec<PageId>,
    free_pages: Vec<PageId>,
    free_chapters: Vec<ChapterId>,
    /// The first few quads lifted from each page that has gaps.
    thinned: Vec<(PageId, QuadId)>,
    spill: Vec<QuadId>,
}

impl Order {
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

    /// Call this before inserting quads from new rows.
    pub fn fit_quads(&mut self, rows: usize) {
        self.homes.resize(rows, PageId::NONE);
    }

    /// Records what is known about a page. Its chapter's bounds will be worked out again.
    #[inline]
    pub fn set_extent(&mut self, page: PageId, extent: Extent) {
        let page = &mut self.pages[page.row()];
        page.extent = extent;
        self.chapters[page.chapter.row()].bounds = None;
    }

    /// Takes a quad out of the order, if it is in it. Call [`Self::close_gaps`] before anything else
    /// reads the pages: lifting many quads then compacts each page only once.
    #[inline]
    pub fn lift(&mut self, id: QuadId) {
        if let Some(page) = self.page_of(id) {
            self.homes[id.row()] = PageId::NONE;
            let gaps = &mut self.pages[page.row()].gaps;
            if *gaps < FEW_GAPS {
                self.thinned.push((page, id));
            }
            *gaps += 1;
        }
    }

    pub fn close_gaps(&mut self) {
        while let Some((page, lifted)) = self.thinned.pop() {
            if let Some(&(later, _)) = self.thinned.iter().rev().nth(4) {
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
            let gap = self.slot_of(page, lifted);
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
            self.set_extent(page, Extent::Unknown);
            if kept <= PAGE_SIZE / 2 {
                self.merge_with_neighbour(page);
            }
        }
    }

    /// The place just after a quad that is in the order.
    #[inline]
    pub fn after(&self, id: QuadId) -> Cursor {
        let page = self.homes[id.row()];
        Cursor { page, slot: self.slot_of(page, id) + 1 }
    }

    /// The place after the last quad that `is_before`, by binary search.
    pub fn search(&mut self, mut is_before: impl FnMut(QuadId) -> bool) -> Cursor {
        if self.sequence.is_empty() {
            let (chapter, page) = (self.new_chapter(), self.take_page());
            self.sequence.push(chapter);
            self.chapters[chapter.row()].pages.push(page);
            self.pages[page.row()].chapter = chapter;
            return Cursor { page, slot: 0 };
        }
        let mut starts_before = |page: &PageId| is_before(self.slots[page.row()][0]);
        let pages_of = |chapter: &ChapterId| &self.chapters[chapter.row()].pages;
        let chapter =
            self.sequence[1..].partition_point(|chapter| starts_before(&pages_of(chapter)[0]));
        let pages = pages_of(&self.sequence[chapter]);
        let page = pages[pages[1..].partition_point(starts_before)];
        Cursor { page, slot: self.quads_of(page).partition_point(|&id| is_before(id)) }
    }

    /// Puts one or more lifted quads at `cursor`.
    #[inline]
    pub fn insert(&mut self, mut cursor: Cursor, ids: &[QuadId]) {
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
        self.set_extent(page, Extent::Unknown);
    }

    /// An empty page that is not in the list.
    pub fn take_page(&mut self) -> PageId {
        let page = Page { len: 0, chapter: ChapterId(0), extent: Extent::Unknown, gaps: 0 };
        let id = self.free_pages.pop().unwrap_or_else(|| {
            self.pages.push(page);
            self.slots.push(EMPTY_SLOTS);
            PageId(self.pages.len() as u32 - 1)
        });
        self.pages[id.row()] = page;
        *self.slots.edit(id.row()) = EMPTY_SLOTS;
        id
    }

    /// Frees a page that is not in the list.
    pub fn return_page(&mut self, page: PageId) {
        self.pages[page.row()].len = 0;
        self.free_pages.push(page);
    }

    /// A sum in place of a search, since that vectorises.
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
            self.insert(Cursor { page, slot: 0 }, chunk);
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
            );
            self.drop_page(front);
        }
    }

    /// The chapter of a page in the list, and the page's position in it.
    fn locate(&self, page: PageId) -> (ChapterId, usize) {
        let chapter = self.pages[page.row()].chapter;
        let position = self.chapters[chapter.row()].pages.iter().rposition(|&other| other == page);
        (chapter, position.expect("a page is in its own chapter"))
    }

    fn position_of(&self, chapter: ChapterId) -> usize {
        self.sequence
            .iter()
            .rposition(|&other| other == chapter)
            .expect("a chapter in use is in the sequence")
    }

    /// The pages before and after, within the chapter.
    fn neighbours(&self, page: PageId) -> [Option<PageId>; 2] {
        let (chapter, position) = self.locate(page);
        let pages = &self.chapters[chapter.row()].pages;
        [position.wrapping_sub(1), position + 1].map(|at| pages.get(at).copied())
    }

    fn add_page_after(&mut self, previous: PageId) -> PageId {
        let (chapter, position) = self.locate(previous);
        let page = self.take_page();
        self.pages[page.row()].chapter = chapter;
        let pages = &mut self.chapters[chapter.row()].pages;
        pages.insert(position + 1, page);
        if pages.len() > CHAPTER_SIZE {
            let later = self.new_chapter();
            self.sequence.insert(self.position_of(chapter) + 1, later);
            self.move_pages(chapter, (position + 1).max(CHAPTER_SIZE / 2), later);
        }
        page
    }

    fn drop_page(&mut self, page: PageId) {
        let (chapter, position) = self.locate(page);
        self.return_page(page);
        let Chapter { pages, bounds } = &mut self.chapters[chapter.row()];
        pages.remove(position);
        *bounds = None;
        let len = pages.len();
        if len > CHAPTER_SIZE / 4 {
            return;
        }
        let position = self.position_of(chapter);
        if len > 0 {
            let has_room = |back: &ChapterId| {
                self.chapters[back.row()].pages.len() + len <= MERGED_CHAPTER_SIZE
            };
            let Some(back) = self.sequence[..position].last().copied().filter(has_room) else {
                return;
            };
            self.move_pages(chapter, 0, back);
        }
        self.sequence.remove(position);
        self.free_chapters.push(chapter);
    }

    /// Appends the pages of `from`, starting at position `start`, to `to`.
    fn move_pages(&mut self, from: ChapterId, start: usize, to: ChapterId) {
        let [source, destination] =
            self.chapters.get_disjoint_mut([from.row(), to.row()]).expect("two chapters");
        for page in source.pages.drain(start..) {
            self.pages[page.row()].chapter = to;
            destination.pages.push(page);
        }
        (source.bounds, destination.bounds) = (None, None);
    }

    fn new_chapter(&mut self) -> ChapterId {
        self.free_chapters.pop().unwrap_or_else(|| {
            self.chapters
                .push(Chapter { pages: Vec::with_capacity(CHAPTER_SIZE + 1), bounds: None });
            ChapterId(self.chapters.len() as u32 - 1)
        })
    }
}
