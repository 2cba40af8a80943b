//! Finding the place of a block of quads among those that are in order.

use std::ops::Range;

use hitofude_scene::sync::{NodeFlags, NodeIndex, SceneView, SortKey};

use super::pages::{Cursor, PageList};
use super::tiles::{self, Interleaver};
use crate::layout::{PageId, QuadId};
use crate::retained::attachments::Attachments;
use crate::retained::geometry::{Quads, TileRun};
use crate::retained::lookahead::STRIDE;

/// How many older siblings are tried as the block's predecessor, before the pages are searched.
const SIBLINGS_TO_TRY: usize = 8;

/// Once this many blocks in a row have not belonged near their old place, an update looks there only for
/// those that are ordered by y.
const MAX_FAR_MOVES: u32 = 8;

#[derive(Clone, Debug)]
struct Block {
    node: NodeIndex,
    /// False if it holds only the node's own drawable, or some of its tiles.
    is_subtree: bool,
    /// Its part of [`Blocks::ids`].
    ids: Range<usize>,
    /// The page that its first quad was lifted from.
    old_page: Option<PageId>,
}

/// An ancestor of a quad's node, and the [`SortKey::z_and_y`] of its child that leads to that node.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
struct Rank {
    parent: NodeIndex,
    key: u64,
}

const UNRANKED: Rank = Rank { parent: NodeIndex::NONE, key: 0 };

/// A block of more quads than this has all ranks forgotten, which is quicker than setting its own.
const MOST_RANKED: usize = 4096;

/// The blocks that wait for a place. A subtree's block must be queued before any block that holds
/// quads which are inside that subtree but not in its block.
#[derive(Debug, Default)]
pub(super) struct Blocks {
    ids: Vec<QuadId>,
    list: Vec<Block>,
    /// During a search: each ancestor of the block, with the key of its child that leads to the block.
    path: Vec<(NodeIndex, SortKey)>,
    /// By node: 1 + its position in `path`. All are 0 between searches.
    levels: Vec<u32>,
    /// By quad, or empty: what a search last found out about it. That holds until the quad is placed again,
    /// and spares the next search several cache misses.
    ranks: Vec<Rank>,
    /// How many of the latest searches near an old place have failed.
    far_moves: u32,
    interleaver: Interleaver,
}

impl Block {
    #[inline]
    fn rank(&self, scene: SceneView<'_>) -> Rank {
        let parent = scene.parent(self.node).filter(|_| self.is_subtree);
        parent.map_or(UNRANKED, |parent| Rank { parent, key: scene.sort_key(self.node).z_and_y })
    }
}

impl Blocks {
    /// Queues the quads of `drawn`, which are the nodes of the subtree of `top` from back to front.
    /// Returns those quads.
    #[inline]
    pub fn push_subtree(
        &mut self,
        scene: SceneView<'_>,
        top: NodeIndex,
        drawn: &[NodeIndex],
        quads: &Quads,
        old_page: Option<PageId>,
    ) -> &[QuadId] {
        let start = self.ids.len();
        self.interleaver.append(scene, drawn, quads, &mut self.ids);
        self.push(top, true, start, old_page);
        &self.ids[start..]
    }

    /// Queues the subtree of `top`, whose quads are given from back to front.
    pub fn push_run(&mut self, top: NodeIndex, run: &[QuadId]) {
        let ids = self.ids.len()..self.ids.len() + run.len();
        self.ids.extend_from_slice(run);
        self.list.push(Block { node: top, is_subtree: true, ids, old_page: None });
    }

    /// Queues the quads of one node, without those of its children.
    pub fn push_drawable(&mut self, node: NodeIndex, quads: &Quads) {
        let start = self.ids.len();
        self.ids.extend(quads.of_node(node));
        self.push(node, false, start, None);
    }

    pub fn push_tiles(&mut self, run: TileRun, quads: &Quads) {
        let start = self.ids.len();
        self.ids.extend(quads.chain(run.first).take(run.len));
        self.push(run.node, false, start, None);
    }

    pub fn clear(&mut self) {
        self.ids.clear();
        self.list.clear();
        self.far_moves = 0;
    }

    /// Inserts each block into `pages`. It gives up and returns false once its searches have visited
    /// more than `budget` nodes.
    pub fn place_all(
        &mut self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        quads: &Quads,
        pages: &mut PageList,
        budget: usize,
    ) -> bool {
        pages.close_gaps();
        let mut steps = 0;
        for at in 0..self.list.len() {
            if steps > budget {
                return false;
            }
            self.prefetch(scene, attachments, quads, pages, at);
            let block = self.list[at].clone();
            // Blocks can nest. An inner one is done if the outer one came first, and otherwise the
            // outer one takes the inner one's quads out again.
            let ids = &self.ids[block.ids.clone()];
            let placed = ids.iter().filter(|&&id| pages.page_of(id).is_some()).count();
            if placed == ids.len() {
                continue;
            } else if placed > 0 {
                ids.iter().for_each(|&id| pages.lift(id));
                pages.close_gaps();
            }
            let cursor = after_older_sibling(scene, attachments, quads, pages, &block)
                .unwrap_or_else(|| self.search(scene, quads, pages, &block, &mut steps));
            let only_page = block.old_page.filter(|_| block.ids.len() == 1);
            pages.insert(cursor, &self.ids[block.ids.clone()], only_page);
            if block.ids.len() > MOST_RANKED {
                self.ranks.clear();
            } else if !self.ranks.is_empty() {
                let rank = block.rank(scene);
                self.ranks.resize(quads.rows(), UNRANKED);
                self.ids[block.ids].iter().for_each(|id| self.ranks[id.row()] = rank);
            }
        }
        true
    }

    /// Makes a block of the ids from `start` on.
    #[inline]
    fn push(&mut self, node: NodeIndex, is_subtree: bool, start: usize, old_page: Option<PageId>) {
        if self.ids.len() > start {
            self.list.push(Block { node, is_subtree, ids: start..self.ids.len(), old_page });
        }
    }

    /// A block usually goes after the first quad of its node's previous sibling. This follows the
    /// rows that lead there for the blocks after `at`, one row further for each stride that a block
    /// is nearer.
    #[inline(always)]
    fn prefetch(
        &self,
        scene: SceneView<'_>,
        attachments: &Attachments,
        quads: &Quads,
        pages: &PageList,
        at: usize,
    ) {
        if let Some(page) = self.list.get(at + STRIDE).and_then(|it| it.old_page) {
            pages.prefetch_page(page);
        }
        let node = |strides: usize| {
            self.list.get(at + strides * STRIDE).map_or(NodeIndex::NONE, |it| it.node)
        };
        let sibling = |strides| scene.previous_sibling(node(strides)).unwrap_or(NodeIndex::NONE);
        scene.prefetch_links(node(4));
        scene.prefetch_links(sibling(3));
        attachments.prefetch(sibling(3));
        quads.prefetch_chain(sibling(3), sibling(2));
        pages.prefetch_home(quads.first(sibling(2)));
        if let Some(page) = pages.page_of(quads.first(sibling(1))) {
            pages.prefetch_page(page);
        }
    }

    /// A binary search of the pages. A quad is compared with the block at their nearest common
    /// ancestor. It adds the nodes that it visits to `steps`.
    fn search(
        &mut self,
        scene: SceneView<'_>,
        quads: &Quads,
        pages: &mut PageList,
        block: &Block,
        steps: &mut usize,
    ) -> Cursor {
        let Self { ids, path, levels, ranks, far_moves, .. } = self;
        let first = ids[block.ids.start];
        ranks.resize(quads.rows(), UNRANKED);
        let own = block.rank(scene);
        let mut compare_in_tree = |id: QuadId, rank: &mut Rank| {
            // Only a tile layer has quads in the pages while others of its own wait.
            if quads.node(id) == block.node && !block.is_subtree {
                return quads.tile_place(id) < quads.tile_place(first);
            }
            if path.is_empty() {
                levels.resize(scene.rows(), 0);
                path.extend(
                    (!block.is_subtree).then(|| (block.node, tiles::own_key(scene, quads, first))),
                );
                let pairs = scene.ancestors(block.node).skip(1).zip(scene.ancestors(block.node));
                path.extend(pairs.map(|(parent, child)| (parent, scene.sort_key(child))));
                (1..).zip(path.iter()).for_each(|(level, (node, _))| levels[node.row()] = level);
                *steps += path.len();
            }
            let mut child = None;
            for node in scene.ancestors(quads.node(id)) {
                *steps += 1;
                if let level @ 1.. = levels[node.row()] {
                    let key = child.map_or_else(
                        || tiles::own_key(scene, quads, id),
                        |child| scene.sort_key(child),
                    );
                    // A tile is not placed again when its key changes, so it gets no rank within its layer.
                    if child.is_some() || !tiles::has_tiles(scene, quads, node) {
                        *rank = Rank { parent: node, key: key.z_and_y };
                    }
                    return key < path[level as usize - 1].1;
                }
                child = Some(node);
            }
            false
        };
        let mut is_before = |id: QuadId| {
            let (rank, own_key) = (&mut ranks[id.row()], own.key);
            let Rank { parent, key } = *rank;
            if parent == own.parent && key != own_key {
                key < own_key
            } else {
                compare_in_tree(id, rank)
            }
        };
        let old_page = block.old_page.filter(|_| {
            *far_moves < MAX_FAR_MOVES || scene.flags(block.node).contains(NodeFlags::Y_SORTED)
        });
        let near = old_page.and_then(|page| pages.search_near(page, &mut is_before));
        *far_moves = if near.is_some() { 0 } else { *far_moves + u32::from(old_page.is_some()) };
        let cursor = near.unwrap_or_else(|| pages.search(is_before));
        path.drain(..).for_each(|(node, _)| levels[node.row()] = 0);
        cursor
    }
}

/// The common case, which needs no search: the block follows an older leaf of the same z.
#[inline]
fn after_older_sibling(
    scene: SceneView<'_>,
    attachments: &Attachments,
    quads: &Quads,
    pages: &PageList,
    block: &Block,
) -> Option<Cursor> {
    if !block.is_subtree || scene.flags(block.node).contains(NodeFlags::Y_SORTED) {
        return None;
    }
    let (z, mut sibling) = (scene.z(block.node), block.node);
    for _ in 0..SIBLINGS_TO_TRY {
        sibling = scene.previous_sibling(sibling)?;
        if !attachments.contains(sibling) || scene.z(sibling) != z {
            continue;
        }
        if scene.shown_children(sibling) > 0 || tiles::has_tiles(scene, quads, sibling) {
            return None;
        }
        if let Some(last) = quads.of_node(sibling).last().filter(|&id| pages.page_of(id).is_some())
        {
            return Some(pages.after(last));
        }
    }
    None
}
