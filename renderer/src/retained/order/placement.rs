//! Finding the place of a block of quads among those that are in order.

use std::ops::Range;

use hitofude_scene::sync::{NodeFlags, NodeIndex, SceneView, SortKey};

use super::pages::{Cursor, PageList};
use crate::layout::QuadId;
use crate::retained::attachments::Attachments;
use crate::retained::geometry::Quads;
use crate::retained::lookahead::STRIDE;

/// How many older siblings are tried as the block's predecessor, before the pages are searched.
const SIBLINGS_TO_TRY: usize = 8;

#[derive(Clone, Debug)]
struct Block {
    node: NodeIndex,
    /// False if it holds only the node's own drawable.
    is_subtree: bool,
    /// Its part of [`Blocks::ids`].
    ids: Range<usize>,
}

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
}

impl Blocks {
    /// Queues the quads of `drawn`, which are the nodes of the subtree of `top` from back to front.
    /// Returns those quads.
    #[inline]
    pub fn push_subtree(
        &mut self,
        top: NodeIndex,
        drawn: &[NodeIndex],
        quads: &Quads,
    ) -> &[QuadId] {
        self.push(top, true, drawn, quads)
    }

    /// Queues the quads of one node, without those of its children.
    pub fn push_drawable(&mut self, node: NodeIndex, quads: &Quads) {
        self.push(node, false, &[node], quads);
    }

    pub fn clear(&mut self) {
        self.ids.clear();
        self.list.clear();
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
            pages.insert(cursor, &self.ids[block.ids]);
        }
        true
    }

    #[inline]
    fn push(
        &mut self,
        node: NodeIndex,
        is_subtree: bool,
        drawn: &[NodeIndex],
        quads: &Quads,
    ) -> &[QuadId] {
        let start = self.ids.len();
        for &node in drawn {
            quads.of_node(node).for_each(|id| self.ids.push(id));
        }
        if self.ids.len() > start {
            self.list.push(Block { node, is_subtree, ids: start..self.ids.len() });
        }
        &self.ids[start..]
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
        let Self { path, levels, .. } = self;
        levels.resize(scene.rows(), 0);
        path.extend((!block.is_subtree).then_some((block.node, SortKey::OWN)));
        let pairs = scene.ancestors(block.node).skip(1).zip(scene.ancestors(block.node));
        path.extend(pairs.map(|(parent, child)| (parent, scene.sort_key(child))));
        for (level, &(node, _)) in (1..).zip(path.iter()) {
            levels[node.row()] = level;
        }
        *steps += path.len();
        let cursor = pages.search(|id| {
            let mut child = None;
            for node in scene.ancestors(quads.node(id)) {
                *steps += 1;
                if let level @ 1.. = levels[node.row()] {
                    let key = child.map_or(SortKey::OWN, |child| scene.sort_key(child));
                    return key < path[level as usize - 1].1;
                }
                child = Some(node);
            }
            false
        });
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
        if scene.shown_children(sibling) > 0 {
            return None;
        }
        if let Some(last) = quads.of_node(sibling).last().filter(|&id| pages.page_of(id).is_some())
        {
            return Some(pages.after(last));
        }
    }
    None
}
