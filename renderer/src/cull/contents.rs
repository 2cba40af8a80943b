//! What each layer holds, as stretches of the one paint order.

use hitofude_scene::sync::NodeIndex;

use crate::layout::{PageId, QuadId};
use crate::retained::{GroupId, LayerId, OutdatedBounds, Parts};

/// What a picture is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Layer(NodeIndex),
    Backdrop(NodeIndex),
    /// All that a camera with effects sees.
    Camera,
}

impl Subject {
    pub fn node(self) -> NodeIndex {
        match self {
            Self::Layer(node) | Self::Backdrop(node) => node,
            Self::Camera => NodeIndex::ROOT,
        }
    }
}

/// A part of a layer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Group(GroupId),
    Page(PageId),
    /// The slots whose bits are set, of a page that other items have the rest of. Such a page is never measured.
    Slots(PageId, u64),
    Picture(Subject),
}

#[derive(Debug, Default)]
struct Held {
    /// From back to front.
    items: Vec<Item>,
    /// With those of the layers in it.
    quads: u64,
}

/// It is empty while the scene has no layer or backdrop.
#[derive(Debug, Default)]
pub(crate) struct LayerContents {
    /// By layer.
    layers: Vec<Held>,
    /// By page, once that is known: the layer that all its quads are in, if one is and none has a backdrop.
    owners: Vec<Option<Option<LayerId>>>,
}

impl LayerContents {
    pub fn items(&self, layer: LayerId) -> &[Item] {
        self.layers.get(layer.row()).map_or(&[], |it| &it.items)
    }

    /// The number of quads in a layer, and in those within it.
    pub fn quads(&self, layer: LayerId) -> u64 {
        self.layers[layer.row()].quads
    }

    /// Call it after every update.
    #[inline]
    pub fn update(&mut self, parts: Parts<'_>, outdated: &OutdatedBounds) {
        if !parts.layers.any() {
            if !self.layers.is_empty() {
                *self = Self::default();
            }
            return;
        }
        let OutdatedBounds { changed_pages, reordered_pages, changed_groups, .. } = outdated;
        self.owners.resize(parts.pages.rows(), None);
        changed_pages.iter().for_each(|page| self.owners[page.row()] = None);
        let is_same =
            changed_pages.is_empty() && reordered_pages.is_empty() && changed_groups.is_empty();
        if !is_same || self.layers.len() != parts.layers.rows() {
            self.rebuild(parts);
        }
    }

    fn rebuild(&mut self, parts: Parts<'_>) {
        self.layers.resize_with(parts.layers.rows(), Held::default);
        for held in &mut self.layers {
            held.items.clear();
            held.quads = 0;
        }
        for &group in parts.pages.groups() {
            let pages = parts.pages.pages_of(group);
            let first = self.owner(parts, pages[0]);
            if let Some(layer) =
                first.filter(|_| pages.iter().all(|&it| self.owner(parts, it) == first))
            {
                let quads = pages.iter().map(|&it| parts.pages.len_of(it)).sum();
                self.push(parts, layer, Item::Group(group), quads);
                continue;
            }
            for &page in pages {
                match self.owner(parts, page) {
                    Some(layer) => {
                        self.push(parts, layer, Item::Page(page), parts.pages.len_of(page))
                    }
                    None => self.split_page(parts, page),
                }
            }
        }
    }

    #[inline]
    fn owner(&mut self, parts: Parts<'_>, page: PageId) -> Option<LayerId> {
        *self.owners[page.row()].get_or_insert_with(|| {
            let mut places = parts.pages.quads_of(page).iter().map(|&id| place_of(parts, id));
            let first = places.next().filter(|&(_, starts_backdrop)| !starts_backdrop)?;
            places.all(|place| place == first).then_some(first.0)
        })
    }

    fn split_page(&mut self, parts: Parts<'_>, page: PageId) {
        let mut start = 0;
        let continues =
            |&a: &QuadId, &b: &QuadId| (place_of(parts, a).0, false) == place_of(parts, b);
        for run in parts.pages.quads_of(page).chunk_by(continues) {
            let ((layer, starts_backdrop), len) = (place_of(parts, run[0]), run.len() as u32);
            if starts_backdrop {
                self.push(
                    parts,
                    layer,
                    Item::Picture(Subject::Backdrop(parts.quads.node(run[0]))),
                    0,
                );
            }
            self.push(parts, layer, Item::Slots(page, u64::MAX >> (64 - len) << start), len);
            start += len;
        }
    }

    /// A layer's first item puts its picture in the layer around it. It recurses as deep as layers nest.
    fn push(&mut self, parts: Parts<'_>, id: LayerId, item: Item, quads: u32) {
        let layer = parts.layers.get(id);
        if id != LayerId::NONE && self.layers[id.row()].items.is_empty() {
            if let [_, true] = parts.pictures_of(layer.node) {
                self.push(parts, layer.outer, Item::Picture(Subject::Backdrop(layer.node)), 0);
            }
            self.push(parts, layer.outer, Item::Picture(Subject::Layer(layer.node)), 0);
        }
        self.layers[id.row()].items.push(item);
        let outer = |&it: &LayerId| (it != LayerId::NONE).then(|| parts.layers.get(it).outer);
        std::iter::successors(Some(id), outer)
            .for_each(|it| self.layers[it.row()].quads += u64::from(quads));
    }
}

/// The layer of a quad, and whether a backdrop in that layer comes just before it.
#[inline]
fn place_of(parts: Parts<'_>, id: QuadId) -> (LayerId, bool) {
    let node = parts.quads.node(id);
    (
        parts.layer_of(node),
        parts.pictures_of(node) == [false, true] && parts.quads.first(node) == id,
    )
}
