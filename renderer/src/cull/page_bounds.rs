//! Where each page's quads are, cached so that culling need not look at them.
//!
//! A page keeps one box for each matrix that it uses, in that matrix's space, so a moving character
//! costs one box. If none of those matrices is dynamic, the page keeps its bounds in the world too.

use crate::camera::Audience;
use hitofude_scene::Rect;
use hitofude_scene::bytes_of;

use crate::bounds::{EVERYWHERE, NOWHERE};
use crate::layout::{ClipIndex, PAGE_SIZE, PageId, ParallaxIndex};
use crate::retained::{BatchKeyId, GroupId, LocalBox, OutdatedBounds, Parts};

/// A page that uses more matrices than this keeps no boxes.
const MAX_BOXES: usize = 8;

/// Bounds in the world before any parallax shift, and the one parallax that shifts all within them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StaticBounds {
    pub rect: Rect,
    pub parallax: ParallaxIndex,
}

impl StaticBounds {
    /// `None` if the two have different parallaxes, and so no fixed box holds both.
    #[inline]
    pub fn union(self, other: Self) -> Option<Self> {
        (self.parallax == other.parallax)
            .then(|| Self { rect: self.rect.union(other.rect), ..self })
    }
}

/// What is known about where a page's quads are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Extent {
    /// Nothing is known, because its quads have changed since it was measured.
    Unknown,
    /// Its boxes are known, but they move in the world or relative to each other.
    Dynamic,
    /// Its boxes are known, and they stay within these bounds.
    Static(StaticBounds),
}

/// What measuring a page found.
#[derive(Clone, Copy, Debug)]
struct Measurement {
    /// How many of `boxes` are used. It is 0 if the page has too many matrices.
    len: u32,
    /// Whether the page's [`Spans`] are up to date.
    has_spans: bool,
    /// The batch key of all its quads; `None` if they differ.
    batch_key: Option<BatchKeyId>,
    /// The audience of all its quads; `None` if they differ.
    audience: Option<Audience>,
    /// The innermost clip that cuts all its quads.
    clip: ClipIndex,
    boxes: [LocalBox; MAX_BOXES],
}

/// The world X range of each quad of a static page, laid out so that testing them vectorises.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spans {
    pub left: [f32; PAGE_SIZE],
    pub right: [f32; PAGE_SIZE],
}

/// # Invariants
/// Whatever is cached for a page holds all its quads. A group has bounds only if all its pages are
/// static, and those bounds hold the pages' own.
#[derive(Debug, Default)]
pub(crate) struct PageBounds {
    /// By page.
    extents: Vec<Extent>,
    /// By page, up to the last that has been measured. A row means nothing while the extent is unknown.
    measurements: Vec<Measurement>,
    /// By page, up to the last that has needed them.
    spans: Vec<Spans>,
    /// By group.
    groups: Vec<Option<StaticBounds>>,
    /// By group: how many times it has been measured.
    group_versions: Vec<u64>,
}

impl PageBounds {
    pub fn bytes(&self) -> u64 {
        bytes_of!(self.extents, self.measurements, self.spans)
    }

    /// Forgets what an update has made wrong. Call it after every update.
    #[inline]
    pub fn invalidate(&mut self, parts: Parts<'_>, outdated: &OutdatedBounds) {
        self.extents.resize(parts.pages.rows(), Extent::Unknown);
        self.groups.resize(parts.pages.group_rows(), None);
        outdated.changed_groups.iter().for_each(|group| self.groups[group.row()] = None);
        for &page in &outdated.changed_pages {
            self.set_extent(parts, page, Extent::Unknown);
        }
        for &page in &outdated.reordered_pages {
            // Only a static page keeps anything for each slot.
            if let Extent::Static(_) = self.extent(page) {
                self.set_extent(parts, page, Extent::Unknown);
            }
        }
        for &page in &outdated.moving_pages {
            if let Extent::Static(_) = self.extent(page) {
                self.set_extent(parts, page, Extent::Dynamic);
            }
        }
        if outdated.review_all {
            for page in (0..parts.pages.rows() as u32).map(PageId) {
                if parts.pages.len_of(page) > 0 && self.extent(page) != Extent::Unknown {
                    self.classify(parts, page);
                }
            }
        }
    }

    #[inline]
    pub(super) fn extent(&self, page: PageId) -> Extent {
        self.extents[page.row()]
    }

    #[inline]
    pub(super) fn of_group(&self, group: GroupId) -> Option<StaticBounds> {
        self.groups[group.row()]
    }

    /// Gives a group bounds, if all its pages are static and have the same parallax.
    pub(super) fn measure_group(&mut self, parts: Parts<'_>, group: GroupId) {
        let pages = parts.pages.pages_of(group).iter().map(|&page| match self.extent(page) {
            Extent::Static(bounds) => Some(bounds),
            _ => None,
        });
        self.groups[group.row()] = pages.reduce(|all, own| all?.union(own?)).flatten();
        self.group_versions.resize(self.groups.len(), 0);
        self.group_versions[group.row()] += 1;
    }

    /// For a group that has bounds: a number that stays the same only while all its quads do.
    #[inline]
    pub(super) fn group_version(&self, group: GroupId) -> u64 {
        self.group_versions[group.row()]
    }

    /// The innermost clip that cuts all the quads of a measured page.
    #[inline]
    pub(super) fn clip(&self, page: PageId) -> ClipIndex {
        self.measurements[page.row()].clip
    }

    /// The batch key of all the quads of a measured page; `None` if they differ.
    pub(super) fn batch_key(&self, page: PageId) -> Option<BatchKeyId> {
        self.measurements[page.row()].batch_key
    }

    /// The audience of all the quads of a measured page; `None` if they differ.
    pub(super) fn audience(&self, page: PageId) -> Option<Audience> {
        self.measurements[page.row()].audience
    }

    /// The boxes of a measured page. There are none if it uses too many matrices.
    #[inline]
    pub(super) fn boxes(&self, page: PageId) -> &[LocalBox] {
        let measurement = &self.measurements[page.row()];
        &measurement.boxes[..measurement.len as usize]
    }

    /// Works out the extent of a page from its quads.
    pub(super) fn measure(&mut self, parts: Parts<'_>, page: PageId) {
        let ids = parts.pages.quads_of(page);
        ids.iter().for_each(|&id| parts.quads.prefetch_bounds(id));
        let (batch_key, boxes) = (common_batch_key(parts, page), [LocalBox::EMPTY; MAX_BOXES]);
        let mut found = Measurement {
            len: 0,
            has_spans: false,
            batch_key,
            audience: common_audience(parts, page),
            clip: common_clip(parts, page),
            boxes,
        };
        let mut rects = [NOWHERE; MAX_BOXES];
        for &id in ids {
            let (bounds, known) = (parts.quads.bounds(id), &found.boxes[..found.len as usize]);
            let index =
                known.iter().rposition(|it| it.matrix == bounds.matrix).unwrap_or(known.len());
            if index == MAX_BOXES {
                found.len = 0;
                break;
            }
            found.len = found.len.max(index as u32 + 1);
            found.boxes[index].matrix = bounds.matrix;
            rects[index] = rects[index].union(bounds.rect());
        }
        for (local, rect) in found.boxes.iter_mut().zip(rects) {
            *local = LocalBox::new(local.matrix, rect);
        }
        if self.measurements.len() <= page.row() {
            self.measurements.resize(parts.pages.rows(), found);
        }
        self.measurements[page.row()] = found;
        self.classify(parts, page);
    }

    /// The spans of a static page, before any parallax shift.
    pub(super) fn spans(&mut self, parts: Parts<'_>, page: PageId) -> &Spans {
        if !std::mem::replace(&mut self.measurements[page.row()].has_spans, true) {
            let empty =
                Spans { left: [f32::INFINITY; PAGE_SIZE], right: [f32::NEG_INFINITY; PAGE_SIZE] };
            self.spans.resize(self.spans.len().max(page.row() + 1), empty);
            let spans = &mut self.spans[page.row()];
            *spans = empty;
            for (slot, &id) in parts.pages.quads_of(page).iter().enumerate() {
                let world = parts.palette.world_bounds(parts.quads.bounds(id));
                (spans.left[slot], spans.right[slot]) = (world.min.x, world.max.x);
            }
        }
        &self.spans[page.row()]
    }

    /// Decides whether a measured page is dynamic or static.
    fn classify(&mut self, parts: Parts<'_>, page: PageId) {
        let (palette, ids) = (parts.palette, parts.pages.quads_of(page));
        let add = |total: StaticBounds, local: &LocalBox| {
            if palette.is_dynamic(local.matrix) {
                return None;
            }
            let world = palette.world_bounds(local);
            // A NaN would drop the earlier boxes from the union.
            let rect = if world.size().is_nan() { EVERYWHERE } else { world };
            total.union(StaticBounds { rect, parallax: palette.parallax_of(local.matrix) })
        };
        let parallax = palette.parallax_of(parts.quads.bounds(ids[0]).matrix);
        let empty = StaticBounds { rect: NOWHERE, parallax };
        let bounds = match self.boxes(page) {
            [] => ids.iter().map(|&id| parts.quads.bounds(id)).try_fold(empty, add),
            boxes => boxes.iter().try_fold(empty, add),
        };
        self.measurements[page.row()].has_spans = false;
        self.set_extent(parts, page, bounds.map_or(Extent::Dynamic, Extent::Static));
    }

    /// The bounds of the page's group are worked out again when that is next culled.
    #[inline]
    fn set_extent(&mut self, parts: Parts<'_>, page: PageId, extent: Extent) {
        self.extents[page.row()] = extent;
        self.groups[parts.pages.group_of(page).row()] = None;
    }

    #[cfg(test)]
    pub fn debug_validate(&self, parts: Parts<'_>) {
        let holds = |outer: Rect, inner: Rect| {
            let slack = 1e-3 + 1e-5 * outer.min.abs().max(outer.max.abs()).max_element();
            (outer.min - slack).cmple(inner.min).all() && (outer.max + slack).cmpge(inner.max).all()
        };
        for &group in parts.pages.groups() {
            for &page in parts.pages.pages_of(group) {
                let extent = self.extent(page);
                if let Some(all) = self.of_group(group) {
                    assert!(matches!(extent, Extent::Static(own) if all.union(own) == Some(all)));
                }
                if extent == Extent::Unknown {
                    continue;
                }
                assert_eq!(self.batch_key(page), common_batch_key(parts, page));
                assert_eq!(self.audience(page), common_audience(parts, page));
                let clips = parts.pages.quads_of(page).iter().map(|&id| parts.clip_of(id));
                assert_eq!(
                    Some(self.clip(page)),
                    clips.reduce(|a, b| parts.clips.around_both(a, b))
                );
                for local in parts.pages.quads_of(page).iter().map(|&id| parts.quads.bounds(id)) {
                    let boxes = self.boxes(page);
                    let own = boxes.iter().find(|it| it.matrix == local.matrix);
                    assert!(
                        boxes.is_empty() || own.is_some_and(|it| holds(it.rect(), local.rect()))
                    );
                    if let Extent::Static(StaticBounds { rect, parallax }) = extent {
                        assert!(!parts.palette.is_dynamic(local.matrix));
                        assert_eq!(parts.palette.parallax_of(local.matrix), parallax);
                        assert!(holds(rect, parts.palette.world_bounds(local)));
                    }
                }
            }
        }
    }
}

/// The batch key of all the quads of a page; `None` if they differ.
#[inline]
fn common_batch_key(parts: Parts<'_>, page: PageId) -> Option<BatchKeyId> {
    if !parts.batch_keys.any() {
        return Some(BatchKeyId::PLAIN);
    }
    let ids = parts.pages.quads_of(page).iter();
    let mut keys = ids.map(|&id| parts.batch_keys.of_node(parts.quads.node(id)));
    keys.next().filter(|&first| keys.all(|key| key == first))
}

#[inline]
fn common_audience(parts: Parts<'_>, page: PageId) -> Option<Audience> {
    if !parts.any_audiences() {
        return Some(Audience::DEFAULT);
    }
    let mut masks = parts.pages.quads_of(page).iter().map(|&id| parts.audience_of(id));
    masks.next().filter(|&first| masks.all(|mask| mask == first))
}

/// The innermost clip that cuts all the quads of a page. What a clip cuts is one run in paint order, so
/// the first quad and the last decide it.
#[inline]
pub(super) fn common_clip(parts: Parts<'_>, page: PageId) -> ClipIndex {
    if !parts.clips.any() {
        return ClipIndex::default();
    }
    let ids = parts.pages.quads_of(page);
    parts.clips.around_both(parts.clip_of(ids[0]), parts.clip_of(ids[ids.len() - 1]))
}
