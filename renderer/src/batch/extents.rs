//! Where each page's quads are, cached so that culling need not look at them.
//!
//! A page keeps one box for each matrix that it uses, in that matrix's space, so a moving rig costs
//! one box. If none of those matrices is restless the page is *still*, and keeps world bounds too.

use glam::Vec2;
use hitofude_scene::Rect;
use hitofude_scene::raw::Tables;

use super::Batch;
use super::layout::{PAGE_SIZE, PageId};
use super::order::Extent;
use super::palette::Status;
use super::quads::LocalBox;
use super::styles::StyleId;

/// A page that uses more matrices than this is *mixed*, and keeps no boxes.
const MAX_BOXES: usize = 8;

pub(super) const NOWHERE: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
pub(super) const EVERYWHERE: Rect = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

#[derive(Clone, Copy, Debug)]
struct Boxes {
    /// 0 for a mixed page.
    len: u32,
    /// Whether the page's [`Spans`] are current.
    has_spans: bool,
    /// The style of all its quads; `None` if they differ.
    style: Option<StyleId>,
    boxes: [LocalBox; MAX_BOXES],
}

/// The world X range of each quad of a still page, laid out so that testing them vectorises.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spans {
    pub left: [f32; PAGE_SIZE],
    pub right: [f32; PAGE_SIZE],
}

#[derive(Debug, Default)]
pub(super) struct Extents {
    /// By page; meaningless while its extent is unknown.
    boxes: Vec<Boxes>,
    /// By page, up to the last that has needed them.
    spans: Vec<Spans>,
    /// Matrices woke or came to rest, and it is not known in which pages.
    pub review_all: bool,
    waking: Vec<PageId>,
}

impl Extents {
    /// The style of all the quads of a page whose extent is known; `None` if they differ.
    pub fn style(&self, page: PageId) -> Option<StyleId> {
        self.boxes[page.row()].style
    }

    /// The boxes of a page whose extent is known; none if it is mixed.
    #[inline]
    pub fn boxes(&self, page: PageId) -> &[LocalBox] {
        let boxes = &self.boxes[page.row()];
        &boxes.boxes[..boxes.len as usize]
    }
}

impl Batch {
    /// Works out the extent of a page from its quads.
    pub(super) fn measure(&mut self, page: PageId) {
        let style = self.common_style(page);
        let mut found =
            Boxes { len: 0, has_spans: false, style, boxes: [LocalBox::EMPTY; MAX_BOXES] };
        let mut rects = [NOWHERE; MAX_BOXES];
        self.order.quads_of(page).iter().for_each(|&id| self.quads.prefetch_bounds(id));
        for &id in self.order.quads_of(page) {
            let bounds = &self.quads[id].bounds;
            let known =
                found.boxes[..found.len as usize].iter().rposition(|b| b.matrix == bounds.matrix);
            let index = known.unwrap_or(found.len as usize);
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
        if self.extents.boxes.len() <= page.row() {
            self.extents.boxes.resize(self.order.pages.len(), found);
        }
        self.extents.boxes[page.row()] = found;
        self.classify(page);
    }

    /// The spans of a still page.
    pub(super) fn spans(&mut self, page: PageId) -> &Spans {
        let Extents { boxes, spans, .. } = &mut self.extents;
        if !std::mem::replace(&mut boxes[page.row()].has_spans, true) {
            let empty =
                Spans { left: [f32::INFINITY; PAGE_SIZE], right: [f32::NEG_INFINITY; PAGE_SIZE] };
            spans.resize(spans.len().max(page.row() + 1), empty);
            let spans = &mut spans[page.row()];
            *spans = empty;
            for (slot, &id) in self.order.quads_of(page).iter().enumerate() {
                let world = self.quads[id].bounds.in_world(&self.palette);
                (spans.left[slot], spans.right[slot]) = (world.min.x, world.max.x);
            }
        }
        &spans[page.row()]
    }

    /// Stops pages from trusting world bounds that a newly restless matrix has outdated.
    pub(super) fn wake_pages(&mut self, tables: &Tables) {
        let mut waking = std::mem::take(&mut self.extents.waking);
        // Past this many nodes it is quicker to ask every page than to find the right ones.
        let mut budget = self.order.pages.len() + PAGE_SIZE;
        'finding: for &top in &self.palette.woken {
            for node in self.region(tables, top) {
                if budget == 0 {
                    break 'finding;
                }
                budget -= 1;
                waking.extend(
                    self.quads
                        .chain(self.nodes[node.row()].first_quad)
                        .filter_map(|id| self.order.page_of(id)),
                );
            }
        }
        self.palette.woken.clear();
        for page in waking.drain(..) {
            if let Extent::Still(_) = self.order.pages[page.row()].extent {
                self.order.set_extent(page, Extent::Live);
            }
        }
        self.extents.waking = waking;

        if std::mem::take(&mut self.extents.review_all) || budget == 0 {
            for row in 0..self.order.pages.len() {
                let (page, state) = (PageId(row as u32), &self.order.pages[row]);
                if state.len > 0 && state.extent != Extent::Unknown {
                    self.classify(page);
                }
            }
        }
    }

    /// Decides whether a measured page is live or still.
    fn classify(&mut self, page: PageId) {
        let add = |total: Rect, local: &LocalBox| {
            (!self.palette.status(local.matrix).contains(Status::RESTLESS)).then(|| {
                let world = local.in_world(&self.palette);
                // A NaN would drop earlier boxes from the union.
                total.union(if world.size().is_nan() { EVERYWHERE } else { world })
            })
        };
        let bounds = match self.extents.boxes(page) {
            [] => self
                .order
                .quads_of(page)
                .iter()
                .map(|&id| &self.quads[id].bounds)
                .try_fold(NOWHERE, add),
            boxes => boxes.iter().try_fold(NOWHERE, add),
        };
        self.extents.boxes[page.row()].has_spans = false;
        self.order.set_extent(page, bounds.map_or(Extent::Live, Extent::Still));
    }
}
