//! Deciding what to write: for subtrees that arrive, that change space, and for changed drawables.

use hitofude_scene::raw::{Flags, NodeIndex, Tables};
use rustc_hash::FxHashMap;

use super::Batch;
use super::ahead::nodes_past;
use super::geometry::{Cuttings, Images};
use super::palette::Status;
use super::quads::QuadSink;
use super::space::{Space, Spaces};
use super::write::AnimatedTile;

/// A node that would bake more quads than this owns an entry from the start, which bounds
/// the cost of its first move.
pub(super) const MAX_BAKED: u32 = 256;

/// So does a parent that would bake a longer offset, which keeps its children's positions exact.
const MAX_OFFSET: f32 = 4096.0;

/// And so does every node at a multiple of this depth, which bounds the climb to an entry.
const MAX_CLIMB: u8 = 64;

/// Problems beyond this many in one update are not reported.
const MAX_PROBLEMS: usize = 32;

pub(super) const OVERFLOWS: &str = "it is not drawn: its transform overflows";

#[derive(Debug, Default)]
pub(super) struct Baker {
    pub spaces: Spaces,
    pub cuttings: Cuttings,
    /// By tile layer.
    pub animated: FxHashMap<NodeIndex, Vec<AnimatedTile>>,
    problems: Vec<(NodeIndex, String)>,
}

impl Baker {
    #[cold]
    pub fn report(&mut self, node: NodeIndex, message: impl FnOnce() -> String) {
        if self.problems.len() < MAX_PROBLEMS {
            self.problems.push((node, message()));
        }
    }
}

/// Whether `node`, whose parent's space is `around`, is a parent too far out to be baked.
pub(super) fn is_far_parent(tables: &Tables, node: NodeIndex, around: &Space) -> bool {
    let offset = around.transform.transform_point2(tables.heads[node.row()].position);
    tables.links[node.row()].shown_children > 0 && offset.abs().max_element() > MAX_OFFSET
}

/// Whether a node at this wrapped depth must own an entry.
pub(super) fn is_landing(depth: u8) -> bool {
    depth % MAX_CLIMB == MAX_CLIMB - 1
}

impl Batch {
    pub(super) fn bake(&mut self, tables: &Tables, images: &mut Images, sink: &mut impl QuadSink) {
        self.baker.spaces.forget();
        let mut work = std::mem::take(&mut self.work);
        for node in work.rebased.drain(..) {
            self.rebase(tables, images, sink, node);
        }
        for node in work.redrawn.drain(..) {
            self.redraw(tables, images, sink, node);
        }
        for (at, &node) in work.arrived.iter().enumerate() {
            self.before_attaching(tables, nodes_past(&work.arrived, at, |&node| node));
            // On a first update the root can be listed twice.
            if !self.nodes[node.row()].attached {
                self.attach(tables, images, sink, node);
            }
        }
        work.arrived.clear();
        for node in work.reclipped.drain(..) {
            self.write_clip(tables, images, node);
        }
        for node in work.ticked.drain(..) {
            self.write_animated_tiles(tables, images, sink, node);
        }
        self.work = work;
    }

    pub(super) fn report_problems(&mut self, tables: &mut Tables) {
        if let Some(node) = self.palette.overflowed.take() {
            self.baker.report(node, || OVERFLOWS.to_owned());
        }
        for (node, message) in self.baker.problems.drain(..) {
            tables.warn(node, message);
        }
    }

    /// Bakes again what lies between `top` and the next entries below it, and relinks those.
    fn rebase(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        top: NodeIndex,
    ) {
        let mut next = Some(top);
        while let Some(node) = next {
            let entry = self.palette.entry_of(node);
            if let Some(entry) = entry {
                let around = self.baker.spaces.around(tables, &self.palette, node);
                self.palette.link(entry, &around, tables);
            }
            let baked_here = self.nodes[node.row()].attached && (node == top || entry.is_none());
            if baked_here {
                self.redraw(tables, images, sink, node);
            }
            next = tables.step(node, top, baked_here);
        }
    }

    pub(super) fn redraw(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        node: NodeIndex,
    ) {
        self.visited += 1;
        if self.write_drawable(tables, images, sink, node) {
            self.find_place(node);
        }
    }

    /// Has the new quads of an attached node put into the order.
    pub(super) fn find_place(&mut self, node: NodeIndex) {
        self.blocks.ids.extend(self.quads.chain(self.nodes[node.row()].first_quad));
        self.blocks.close_drawable(node);
    }

    /// Builds a subtree that has no quads or entries yet.
    fn attach(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        top: NodeIndex,
    ) {
        if tables.links[top.row()].shown_children == 0 {
            self.admit(tables, images, top, tables.weight(top));
            self.write_drawable(tables, images, sink, top);
            self.blocks.ids.extend(self.quads.chain(self.nodes[top.row()].first_quad));
            return self.blocks.close_subtree(top);
        }
        self.walker.walk(tables, top);
        let walker = std::mem::take(&mut self.walker);

        // Children first: how many quads each node would bake if it had no entry.
        for &node in walker.entered.iter().rev() {
            self.scratch[node.row()] += tables.weight(node);
            if let baked @ ..=MAX_BAKED = self.scratch[node.row()]
                && node != top
            {
                self.scratch[tables.links[node.row()].parent.row()] += baked;
            }
        }
        for &node in &walker.entered {
            let baked = std::mem::take(&mut self.scratch[node.row()]);
            self.admit(tables, images, node, baked);
        }
        for &node in &walker.drawn {
            self.write_drawable(tables, images, sink, node);
            self.blocks.ids.extend(self.quads.chain(self.nodes[node.row()].first_quad));
        }
        self.blocks.close_subtree(top);
        self.walker = walker;
    }

    /// Attaches one node, whose parent is attached. It gets an entry if it needs one from the start.
    #[inline]
    fn admit(&mut self, tables: &Tables, images: &mut Images, node: NodeIndex, baked: u32) {
        self.visited += 1;
        let parent = tables.links[node.row()].parent.get().map(|parent| self.nodes[parent.row()]);
        let depth = parent.map_or(0, |parent| parent.depth.wrapping_add(1));
        let state = &mut self.nodes[node.row()];
        (state.attached, state.depth) = (true, depth);
        state.inherited = parent.map(|parent| parent.inherited).unwrap_or_default();
        if tables.flags(node).contains(Flags::SETS_LIT) {
            state.inherited.set_lit(tables.extras(node).lit != Some(false));
        }
        let around = self.baker.spaces.around(tables, &self.palette, node);
        let (lively, clips) =
            (std::mem::take(&mut state.lively), tables.flags(node).contains(Flags::CLIPS));
        let status = if clips {
            Status::PINNED
        } else if lively {
            Status::RESTLESS | Status::EDITED
        } else if baked > MAX_BAKED || is_landing(depth) || is_far_parent(tables, node, &around) {
            Status::PINNED
        } else {
            return;
        };
        let entry = self.palette.create(node, status);
        self.palette.link(entry, &around, tables);
        if clips {
            self.open_clip(tables, images, node);
        }
    }
}
