//! Writing vertices: for subtrees that arrive, that change space, and for changed drawables.

use bytemuck::Zeroable;
use hitofude_scene::raw::{Flags, NodeIndex, Tables};

use super::Batch;
use super::geometry::{self, Images, Piece};
use super::layout::GpuQuad;
use super::order::Extent;
use super::palette::Status;
use super::quads::{LocalBox, QuadSink};
use super::space::{Space, Spaces};

/// A node that would bake more drawables than this owns an entry from the start, which bounds
/// the cost of its first move.
pub(super) const MAX_BAKED: u32 = 256;

/// So does a parent that would bake a longer offset, which keeps its children's positions exact.
const MAX_OFFSET: f32 = 4096.0;

/// And so does every node at a multiple of this depth, which bounds the climb to an entry.
const MAX_CLIMB: u8 = 64;

/// Problems beyond this many in one update are not reported.
const MAX_PROBLEMS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Baker {
    pub spaces: Spaces,
    pieces: Vec<Piece>,
    problems: Vec<(NodeIndex, String)>,
}

impl Baker {
    #[cold]
    fn report(&mut self, node: NodeIndex, message: impl FnOnce() -> String) {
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
    pub(super) fn bake(
        &mut self,
        tables: &mut Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
    ) {
        self.baker.spaces.forget();
        let mut work = std::mem::take(&mut self.work);
        for node in work.rebased.drain(..) {
            self.rebase(tables, images, sink, node);
        }
        for node in work.redrawn.drain(..) {
            self.redraw(tables, images, sink, node);
        }
        for node in work.arrived.drain(..) {
            // On a first update the root can be listed twice.
            if !self.nodes[node.row()].attached {
                self.attach(tables, images, sink, node);
            }
        }
        self.work = work;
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

    fn redraw(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        node: NodeIndex,
    ) {
        self.visited += 1;
        if self.write_quads(tables, images, sink, node) {
            self.blocks.ids.extend(self.quads.chain(self.nodes[node.row()].first_quad));
            self.blocks.close_drawable(node);
        }
    }

    /// Builds a subtree that has no quads or entries yet.
    fn attach(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        top: NodeIndex,
    ) {
        self.walker.walk(tables, top);
        let walker = std::mem::take(&mut self.walker);
        self.visited += walker.entered.len() as u64;

        // Children first: how many drawables each node would bake if it had no entry.
        for &node in walker.entered[1..].iter().rev() {
            self.scratch[node.row()] += u32::from(tables.flags(node).contains(Flags::DRAWS));
            if let baked @ ..=MAX_BAKED = self.scratch[node.row()] {
                self.scratch[tables.links[node.row()].parent.row()] += baked;
            }
        }
        for &node in &walker.entered {
            let heavy = std::mem::take(&mut self.scratch[node.row()]) > MAX_BAKED;
            let parent = tables.links[node.row()].parent.get();
            let depth = parent.map_or(0, |parent| self.nodes[parent.row()].depth.wrapping_add(1));
            let state = &mut self.nodes[node.row()];
            (state.attached, state.depth) = (true, depth);
            let around = self.baker.spaces.around(tables, &self.palette, node);
            let status = if std::mem::take(&mut state.lively) {
                Status::RESTLESS | Status::EDITED
            } else if heavy || is_landing(depth) || is_far_parent(tables, node, &around) {
                Status::PINNED
            } else {
                continue;
            };
            let entry = self.palette.create(node, status);
            self.palette.link(entry, &around, tables);
        }
        for &node in &walker.drawn {
            self.write_quads(tables, images, sink, node);
            self.blocks.ids.extend(self.quads.chain(self.nodes[node.row()].first_quad));
        }
        self.blocks.close_subtree(top);
        self.walker = walker;
    }

    /// Writes the vertices of the drawable of `node`. Returns true if that took new quads, which
    /// then need a place in the order.
    #[inline]
    fn write_quads(
        &mut self,
        tables: &Tables,
        images: &mut Images,
        sink: &mut impl QuadSink,
        node: NodeIndex,
    ) -> bool {
        let flags = tables.flags(node);
        self.baker.pieces.clear();
        if flags.contains(Flags::DRAWS)
            && let Some(drawable) = &tables.drawables[node.row()]
            && let Err(image) = geometry::cut(drawable, images, &mut self.baker.pieces)
        {
            self.baker.report(node, || {
                let layers = images.packer.max_layers();
                format!(
                    "the image {:?} is not drawn: all {layers} texture layers are full",
                    image.name()
                )
            });
        }
        let count = self.baker.pieces.len();
        let reallocated = self.quads.chain(self.nodes[node.row()].first_quad).count() != count;
        if reallocated {
            self.release_quads(node);
            self.nodes[node.row()].first_quad = self.quads.allocate(node, count);
        }
        if count == 0 {
            return false;
        }

        let space = self.baker.spaces.inside(tables, &self.palette, node);
        let mut id = self.nodes[node.row()].first_quad;
        for index in 0..count {
            let baked = self.baker.pieces[index].bake(&space, flags.contains(Flags::ADDITIVE));
            let (vertices, bounds) = baked.unwrap_or_else(|| {
                self.baker.report(node, || "it is not drawn: its transform overflows".to_owned());
                (GpuQuad::zeroed(), LocalBox::EMPTY)
            });
            sink.write(id, &vertices);
            let quad = &mut self.quads[id];
            quad.bounds = bounds;
            if let Some(page) = quad.page.get() {
                self.order.set_extent(page, Extent::Unknown);
            }
            id = quad.next;
        }
        reallocated
    }
}
