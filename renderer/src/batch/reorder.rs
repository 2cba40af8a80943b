//! Keeping the pages in the tree's paint order.
//!
//! Whatever is new or displaced becomes a *block*: a run of quads that belong together. All blocks
//! are lifted out first, so what remains is in order, and each then finds its place in that.

use std::ops::Range;

use hitofude_scene::raw::{Flags, NodeIndex, Rank, Tables};

use super::Batch;
use super::ahead::nodes_past;
use super::layout::QuadId;
use super::order::Cursor;

/// A parent is sorted afresh when this many of its children, and at least one in
/// [`BULK_SHARE`], were displaced.
const BULK_COUNT: u32 = 32;
const BULK_SHARE: u32 = 16;

/// Older siblings that are tried as a landmark before searching.
const LANDMARKS: usize = 8;

#[derive(Clone, Debug)]
struct Block {
    node: NodeIndex,
    /// False if it holds only the node's own drawable.
    subtree: bool,
    ids: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Blocks {
    /// The quads of every block. Append to this, then close the block.
    pub ids: Vec<QuadId>,
    list: Vec<Block>,
    /// For each ancestor of the block being placed, the rank of its child that leads there.
    route: Vec<(NodeIndex, Rank)>,
    /// Each run of siblings among the displaced nodes, with their parent.
    runs: Vec<(NodeIndex, Range<usize>)>,
    /// Nodes touched in this update, to notice when rebuilding the order would be cheaper.
    steps: usize,
}

impl Blocks {
    #[inline]
    pub fn close_subtree(&mut self, node: NodeIndex) {
        self.close(node, true);
    }

    pub fn close_drawable(&mut self, node: NodeIndex) {
        self.close(node, false);
    }

    #[inline]
    fn close(&mut self, node: NodeIndex, subtree: bool) {
        let ids = self.list.last().map_or(0, |block| block.ids.end)..self.ids.len();
        if !ids.is_empty() {
            self.list.push(Block { node, subtree, ids });
        }
    }

    fn clear(&mut self) {
        self.ids.clear();
        self.list.clear();
        self.steps = 0;
    }
}

impl Batch {
    pub(super) fn reorder(&mut self, tables: &Tables) {
        // Many edits deep in one tree would each pay for its depth. This keeps the total linear.
        let budget = 4096 + 8 * self.nodes.len();
        self.order.fit_quads(self.quads.rows());
        let mut displaced = std::mem::take(&mut self.work.displaced);
        self.prefer_parents(tables, &mut displaced);
        for node in displaced.drain(..) {
            if self.blocks.steps <= budget {
                self.lift_subtree(tables, node);
            }
        }
        self.work.displaced = displaced;
        self.order.close_gaps();

        for index in 0..self.blocks.list.len() {
            if self.blocks.steps <= budget {
                self.before_placing(tables, nodes_past(&self.blocks.list, index, |it| it.node));
                self.place(tables, index);
            }
        }
        if self.blocks.steps > budget {
            self.blocks.clear();
            self.lift_subtree(tables, NodeIndex::ROOT);
            self.order.close_gaps();
            (0..self.blocks.list.len()).for_each(|index| self.place(tables, index));
        }
        self.blocks.clear();
    }

    /// Replaces a crowd of displaced siblings with their parent: one sort beats many searches.
    fn prefer_parents(&mut self, tables: &Tables, displaced: &mut Vec<NodeIndex>) {
        const TAKEN: u32 = u32::MAX;
        if displaced.len() < BULK_COUNT as usize {
            return;
        }
        let parent_of = |node: NodeIndex| tables.links[node.row()].parent.get().unwrap_or(node);
        let (runs, count) = (&mut self.blocks.runs, displaced.len());
        for (at, &node) in displaced.iter().enumerate() {
            match runs.last_mut() {
                Some((parent, run)) if *parent == parent_of(node) => run.end = at + 1,
                _ => runs.push((parent_of(node), at..at + 1)),
            }
        }
        for (parent, run) in runs.iter() {
            self.scratch[parent.row()] += run.len() as u32;
        }
        for (parent, run) in runs.iter() {
            let siblings = &mut self.scratch[parent.row()];
            if *siblings < BULK_COUNT.max(tables.links[parent.row()].shown_children / BULK_SHARE) {
                displaced.extend_from_within(run.clone());
            } else if std::mem::replace(siblings, TAKEN) != TAKEN {
                displaced.push(*parent);
            }
        }
        for (parent, _) in runs.drain(..) {
            self.scratch[parent.row()] = 0;
        }
        displaced.drain(..count);
    }

    fn lift_subtree(&mut self, tables: &Tables, top: NodeIndex) {
        self.walker.walk(tables, top);
        self.visited += self.walker.entered.len() as u64;
        self.blocks.steps += self.walker.entered.len();
        for node in &self.walker.drawn {
            let mut next = self.nodes[node.row()].first_quad;
            while let Some(id) = next.get() {
                self.order.lift(id);
                self.blocks.ids.push(id);
                next = self.quads.next(id);
            }
        }
        self.blocks.close_subtree(top);
    }

    #[inline]
    fn place(&mut self, tables: &Tables, index: usize) {
        let block = self.blocks.list[index].clone();
        // Blocks can nest. One that an outer block has placed is done; an outer one takes back
        // the inner ones.
        let ids = &self.blocks.ids[block.ids.clone()];
        let placed = ids.iter().filter(|&&id| self.order.page_of(id).is_some()).count();
        if placed == ids.len() {
            return;
        } else if placed > 0 {
            ids.iter().for_each(|&id| self.order.lift(id));
            self.order.close_gaps();
        }
        let cursor =
            self.after_sibling(tables, &block).unwrap_or_else(|| self.search(tables, &block));
        self.order.insert(cursor, &self.blocks.ids[block.ids]);
    }

    /// The common case, with no search: the block follows an older leaf of the same z.
    #[inline]
    fn after_sibling(&self, tables: &Tables, block: &Block) -> Option<Cursor> {
        if !block.subtree || tables.flags(block.node).contains(Flags::Y_SORTED) {
            return None;
        }
        let mut links = &tables.links[block.node.row()];
        let z = links.z;
        for _ in 0..LANDMARKS {
            let sibling = links.previous.get()?;
            links = &tables.links[sibling.row()];
            let state = &self.nodes[sibling.row()];
            if !state.attached || links.z != z {
                continue;
            }
            if links.shown_children > 0 {
                return None;
            }
            let last = self.quads.chain(state.first_quad).last();
            if let Some(last) = last.filter(|&id| self.order.page_of(id).is_some()) {
                return Some(self.order.after(last));
            }
        }
        None
    }

    /// Searches the pages. A quad is compared with the block at their nearest common ancestor.
    fn search(&mut self, tables: &Tables, block: &Block) -> Cursor {
        let Blocks { route, steps, .. } = &mut self.blocks;
        if !block.subtree {
            route.push((block.node, Rank::OWN));
        }
        let parents = tables.lineage(block.node).skip(1);
        route.extend(
            parents
                .zip(tables.lineage(block.node))
                .map(|(parent, child)| (parent, Rank::of(tables, child))),
        );
        for (level, &(node, _)) in (1..).zip(route.iter()) {
            self.scratch[node.row()] = level;
        }
        *steps += route.len();
        let cursor = self.order.search(|id| {
            let mut child = None;
            for node in tables.lineage(self.quads[id].node) {
                *steps += 1;
                if let level @ 1.. = self.scratch[node.row()] {
                    return child.map_or(Rank::OWN, |child| Rank::of(tables, child))
                        < route[level as usize - 1].1;
                }
                child = Some(node);
            }
            false
        });
        for (node, _) in route.drain(..) {
            self.scratch[node.row()] = 0;
        }
        cursor
    }
}
