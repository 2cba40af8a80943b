//! What the CPU remembers about each quad. The vertices themselves live only on the GPU.

use hitofude_scene::bytes_of;
use hitofude_scene::sync::{NodeIndex, Overviews, TilePlace, prefetch};
use rustc_hash::FxHashMap;

use crate::layout::QuadId;
use crate::retained::lookahead::STRIDE;
use crate::retained::transforms::LocalBox;

#[derive(Clone, Copy, Debug)]
struct Quad {
    bounds: LocalBox,
    node: NodeIndex,
}

/// # Invariants
/// Each row is either free or in the chain of one node. A chain is in paint order.
#[derive(Debug, Default)]
pub(crate) struct Quads {
    rows: Vec<Quad>,
    /// By quad: the same node's next quad. It has an array of its own, so that it stays in the cache.
    next: Vec<QuadId>,
    /// By node: the start of its chain.
    first: Vec<QuadId>,
    free: Vec<QuadId>,
    /// By quad, but only as far as the last one that has ever shown a tile.
    tile_places: Vec<TilePlace>,
    overviews: FxHashMap<NodeIndex, Overviews>,
}

impl Quads {
    pub fn bytes(&self) -> u64 {
        bytes_of!(self.rows, self.next, self.first, self.free, self.tile_places)
    }

    /// The number of rows, free ones included.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The number of quads in use.
    pub fn count(&self) -> usize {
        self.rows.len() - self.free.len()
    }

    /// The box that a quad is culled by.
    #[inline]
    pub fn bounds(&self, id: QuadId) -> &LocalBox {
        &self.rows[id.row()].bounds
    }

    #[inline]
    pub fn node(&self, id: QuadId) -> NodeIndex {
        self.rows[id.row()].node
    }

    /// The first quad of `node`, or `NONE`. The node may be `NONE` too.
    #[inline]
    pub fn first(&self, node: NodeIndex) -> QuadId {
        self.first.get(node.row()).copied().unwrap_or(QuadId::NONE)
    }

    /// The quads of `node`, back to front.
    #[inline]
    pub fn of_node(&self, node: NodeIndex) -> impl Iterator<Item = QuadId> + '_ {
        self.chain(self.first(node))
    }

    /// Whether any quad has ever shown a tile.
    #[inline]
    pub fn any_tiles(&self) -> bool {
        !self.tile_places.is_empty()
    }

    /// Only for a quad of a tile layer.
    #[inline]
    pub fn tile_place(&self, id: QuadId) -> TilePlace {
        self.tile_places[id.row()]
    }

    /// For a tile layer that has quads of several levels: how each camera chooses among them.
    #[inline]
    pub fn overviews(&self, node: NodeIndex) -> Option<Overviews> {
        self.any_overviews().then(|| self.overviews.get(&node).copied())?
    }

    #[inline]
    pub fn any_overviews(&self) -> bool {
        !self.overviews.is_empty()
    }

    pub(super) fn set_overviews(&mut self, node: NodeIndex, overviews: Option<Overviews>) {
        match overviews {
            Some(overviews) => self.overviews.insert(node, overviews),
            None => self.overviews.remove(&node),
        };
    }

    #[inline]
    pub fn prefetch_bounds(&self, id: QuadId) {
        prefetch(&self.rows, id.row());
    }

    /// Starts loading where the chain of `later` starts, and the second link of the chain of `sooner`.
    #[inline]
    pub fn prefetch_chain(&self, later: NodeIndex, sooner: NodeIndex) {
        prefetch(&self.first, later.row());
        prefetch(&self.next, self.first(sooner).row());
    }

    /// Starts loading what `node` will need if it takes one quad a stride from now, and returns that
    /// quad or `NONE`.
    #[inline]
    pub fn prefetch_allocation(&self, node: NodeIndex) -> QuadId {
        let id = self.free.iter().rev().nth(STRIDE).copied().unwrap_or(QuadId::NONE);
        prefetch(&self.first, node.row());
        prefetch(&self.rows, id.row());
        prefetch(&self.next, id.row());
        id
    }

    /// `first` and the quads that follow it in the same node.
    #[inline]
    pub fn chain(&self, first: QuadId) -> impl Iterator<Item = QuadId> + '_ {
        std::iter::successors(first.get(), |&id| self.next(id).get())
    }

    /// The same node's next quad, or `NONE`.
    #[inline]
    pub(super) fn next(&self, id: QuadId) -> QuadId {
        self.next[id.row()]
    }

    pub(super) fn fit_rows(&mut self, nodes: usize) {
        self.first.resize(nodes, QuadId::NONE);
    }

    #[inline]
    pub(super) fn set_bounds(&mut self, id: QuadId, bounds: LocalBox) {
        self.rows[id.row()].bounds = bounds;
    }

    /// Gives `count` rows to a node that has none.
    #[inline]
    pub(super) fn allocate(&mut self, node: NodeIndex, count: usize) {
        (0..count).fold(QuadId::NONE, |last, _| self.insert(node, last, LocalBox::EMPTY));
    }

    /// Gives a tile layer one more row, which follows `after` or with `NONE` comes first.
    #[inline]
    pub(super) fn insert_tile(
        &mut self,
        node: NodeIndex,
        after: QuadId,
        place: TilePlace,
        bounds: LocalBox,
    ) -> QuadId {
        let id = self.insert(node, after, bounds);
        if self.tile_places.len() <= id.row() {
            self.tile_places.resize(id.row() + 1, place);
        }
        self.tile_places[id.row()] = place;
        id
    }

    /// Frees the rows of `node`, and appends them to `released`.
    #[inline]
    pub(super) fn release(&mut self, node: NodeIndex, released: &mut Vec<QuadId>) {
        self.release_some(node, QuadId::NONE, usize::MAX, released);
    }

    /// The same for at most `count` rows that follow `after`.
    #[inline]
    pub(super) fn release_some(
        &mut self,
        node: NodeIndex,
        after: QuadId,
        mut count: usize,
        released: &mut Vec<QuadId>,
    ) {
        let mut next = *self.link(node, after);
        while let Some(id) = next.get().filter(|_| count > 0) {
            (next, count) = (self.next(id), count - 1);
            self.free.push(id);
            released.push(id);
        }
        *self.link(node, after) = next;
    }

    #[inline]
    fn insert(&mut self, node: NodeIndex, after: QuadId, bounds: LocalBox) -> QuadId {
        let quad = Quad { bounds, node };
        let id = self.free.pop().unwrap_or_else(|| {
            self.rows.push(quad);
            self.next.push(QuadId::NONE);
            QuadId(self.rows.len() as u32 - 1)
        });
        let next = std::mem::replace(self.link(node, after), id);
        (self.rows[id.row()], self.next[id.row()]) = (quad, next);
        id
    }

    /// What leads on from `after`, or with `NONE` to the first quad of `node`.
    #[inline]
    fn link(&mut self, node: NodeIndex, after: QuadId) -> &mut QuadId {
        match after.get() {
            Some(after) => &mut self.next[after.row()],
            None => &mut self.first[node.row()],
        }
    }

    #[cfg(test)]
    pub(super) fn debug_validate(&self) {
        let mut owners = vec![0; self.rows()];
        for node in (0..self.first.len() as u32).map(NodeIndex) {
            for id in self.of_node(node) {
                assert_eq!(self.node(id), node);
                owners[id.row()] += 1;
            }
        }
        self.free.iter().for_each(|id| owners[id.row()] += 1);
        assert!(owners.iter().all(|&count| count == 1), "each row has one owner");
    }
}
