//! The matrix palette: a world transform and tint for each node that moves.
//!
//! Entries form a tree of their own, which skips every still node. A move is propagated through
//! that tree only, so its cost follows the moving descendants and not the size of the subtree.

mod follow;
mod propagate;

use glam::{Affine2, Mat2, Vec2, Vec4};
use hitofude_scene::raw::{Flags, NodeIndex, Tables, prefetch};

use super::layout::{GpuTint, MatrixIndex};
use super::mirrored::Mirrored;
use super::space::Space;

bitflags::bitflags! {
    /// The state of one entry.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Status: u32 {
        /// Its world transform is out of date.
        const DIRTY = 1;
        /// It is new, so no page has cached a position for it.
        const FRESH = 1 << 1;
        /// Still nodes that are not identities lie between it and its parent entry.
        const HAS_GAP = 1 << 2;
        const HAS_CHILDREN = 1 << 3;
        /// It is never baked back.
        const PINNED = 1 << 4;
        /// No page caches world bounds that depend on it.
        const RESTLESS = 1 << 5;
        /// Its own node was edited since it was last considered for settling.
        const EDITED = 1 << 6;
        /// Its world transform changed since then, for any reason.
        const CARRIED = 1 << 7;
        /// Its world tint is out of date too.
        const FADED = 1 << 8;
    }
}

/// All that sliding an entry needs.
#[derive(Clone, Copy, Debug)]
struct Link {
    /// `NONE` only during an update, between a parent's release and this entry's relinking.
    parent: MatrixIndex,
    status: Status,
    /// The translation, in the parent entry's space.
    offset: Vec2,
}

/// Tints: premultiplied, and not rounded, so that error does not grow with depth.
#[derive(Clone, Copy, Debug)]
struct Factors {
    /// Relative to the parent entry.
    local: Vec4,
    world: Vec4,
}

#[derive(Clone, Copy, Debug, Default)]
struct Brood {
    children: u32,
    /// While [`Palette::follow_edits`] runs: children yet to take up the entry's new transform.
    behind: u32,
}

#[derive(Clone, Copy, Debug)]
struct Family {
    node: NodeIndex,
    first_child: MatrixIndex,
    previous: MatrixIndex,
    next: MatrixIndex,
}

impl Family {
    const NONE: Self = Self {
        node: NodeIndex::NONE,
        first_child: MatrixIndex::NONE,
        previous: MatrixIndex::NONE,
        next: MatrixIndex::NONE,
    };
}

#[derive(Debug, Default)]
pub(crate) struct Palette {
    /// World translations, by entry.
    pub offsets: Mirrored<Vec2>,
    /// The rest of the world transforms, by entry.
    pub bases: Mirrored<Mat2>,
    pub tints: Mirrored<GpuTint>,
    /// Nodes whose entry was at rest and has moved. Their pages must stop trusting cached bounds.
    pub woken: Vec<NodeIndex>,
    /// A node whose world transform has just overflowed.
    pub overflowed: Option<NodeIndex>,
    /// By node.
    entries: Vec<MatrixIndex>,
    links: Vec<Link>,
    /// Rotation, skew and scale, relative to the parent entry.
    linears: Vec<Mat2>,
    families: Vec<Family>,
    /// The still transform and tint between an entry's node and its parent entry.
    gaps: Vec<(Affine2, Vec4)>,
    factors: Vec<Factors>,
    broods: Vec<Brood>,
    free: Vec<MatrixIndex>,
    dirty: Vec<MatrixIndex>,
    /// An entry was released in this update, so `dirty` may list free rows, or a row twice.
    released: bool,
    /// Entries whose world tint changed in this propagation, and still have `FADED` to say so.
    faded: Vec<MatrixIndex>,
    /// Where each chunk of followed edits starts, and a bit for each whose entry has children.
    parents: Vec<(usize, u64)>,
    waiting: Vec<MatrixIndex>,
}

impl Palette {
    /// The identity, which belongs to no node. Whatever has no moving ancestor is baked into it.
    pub const WORLD: MatrixIndex = MatrixIndex(0);

    pub fn new() -> Self {
        let mut palette = Self::default();
        palette.new_row();
        palette
    }

    pub fn fit_nodes(&mut self, nodes: usize) {
        self.entries.resize(nodes, MatrixIndex::NONE);
    }

    /// Rows, free ones included.
    pub fn rows(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub fn entry_of(&self, node: NodeIndex) -> Option<MatrixIndex> {
        self.entries[node.row()].get()
    }

    #[inline]
    pub fn prefetch_entry(&self, node: NodeIndex) {
        prefetch(&self.entries, node.row());
    }

    /// `None` for a free row and for [`Self::WORLD`].
    pub fn node_of(&self, entry: MatrixIndex) -> Option<NodeIndex> {
        self.families[entry.row()].node.get()
    }

    #[inline]
    pub fn status(&self, entry: MatrixIndex) -> Status {
        self.links[entry.row()].status
    }

    pub fn status_mut(&mut self, entry: MatrixIndex) -> &mut Status {
        &mut self.links[entry.row()].status
    }

    /// Gives `node` an entry, which must be [linked](Self::link) before the next propagation.
    pub fn create(&mut self, node: NodeIndex, status: Status) -> MatrixIndex {
        let entry = self.free.pop().unwrap_or_else(|| self.new_row());
        self.entries[node.row()] = entry;
        self.families[entry.row()].node = node;
        self.links[entry.row()].status = status | Status::FRESH;
        entry
    }

    /// Frees an entry. Its children must be linked again or released in the same update.
    pub fn release(&mut self, entry: MatrixIndex) {
        while let Some(child) = self.families[entry.row()].first_child.get() {
            self.unlink(child);
        }
        self.unlink(entry);
        let family = std::mem::replace(&mut self.families[entry.row()], Family::NONE);
        self.entries[family.node.row()] = MatrixIndex::NONE;
        self.links[entry.row()].status = Status::empty();
        self.free.push(entry);
        self.released = true;
    }

    /// Hangs `entry` from `around`, the space of its node's parent.
    pub fn link(&mut self, entry: MatrixIndex, around: &Space, tables: &Tables) {
        self.unlink(entry);
        let next = std::mem::replace(&mut self.families[around.matrix.row()].first_child, entry);
        if let Some(next) = next.get() {
            self.families[next.row()].previous = entry;
        }
        let family = &mut self.families[entry.row()];
        (family.previous, family.next) = (MatrixIndex::NONE, next);
        let node = family.node;
        self.links[around.matrix.row()].status |= Status::HAS_CHILDREN;
        self.broods[around.matrix.row()].children += 1;

        let link = &mut self.links[entry.row()];
        link.parent = around.matrix;
        link.status.set(
            Status::HAS_GAP,
            around.transform != Affine2::IDENTITY || around.tint != Vec4::ONE,
        );
        self.gaps[entry.row()] = (around.transform, around.tint);
        self.read_node(entry, node, Flags::all(), tables);
    }

    /// Follows any change to the transform or tint of the entry's node.
    #[inline]
    pub fn follow(&mut self, entry: MatrixIndex, node: NodeIndex, changes: Flags, tables: &Tables) {
        self.links[entry.row()].status |= Status::EDITED;
        self.read_node(entry, node, changes, tables);
    }

    #[inline]
    fn read_node(&mut self, entry: MatrixIndex, node: NodeIndex, changes: Flags, tables: &Tables) {
        let link = &mut self.links[entry.row()];
        let gap = link.status.contains(Status::HAS_GAP).then(|| &self.gaps[entry.row()]);
        let position = tables.offset(node);
        link.offset = gap.map_or(position, |gap| gap.0.transform_point2(position));
        if changes.contains(Flags::TURNED) {
            let linear = tables.poses[node.row()].matrix();
            self.linears[entry.row()] = gap.map_or(linear, |gap| gap.0.matrix2 * linear);
        }
        if changes.contains(Flags::FADED) {
            link.status |= Status::FADED;
            self.factors[entry.row()].local =
                gap.map_or(Vec4::ONE, |gap| gap.1) * tables.paints[node.row()].factor();
        }
        self.mark_dirty(entry);
    }

    #[inline]
    fn mark_dirty(&mut self, entry: MatrixIndex) {
        let status = &mut self.links[entry.row()].status;
        if !status.contains(Status::DIRTY) {
            *status |= Status::DIRTY;
            self.dirty.push(entry);
        }
    }

    fn unlink(&mut self, entry: MatrixIndex) {
        let parent = std::mem::replace(&mut self.links[entry.row()].parent, MatrixIndex::NONE);
        let Some(parent) = parent.get() else { return };
        self.broods[parent.row()].children -= 1;
        let Family { previous, next, .. } = self.families[entry.row()];
        match previous.get() {
            Some(previous) => self.families[previous.row()].next = next,
            None => self.families[parent.row()].first_child = next,
        }
        match next.get() {
            Some(next) => self.families[next.row()].previous = previous,
            None => {
                self.links[parent.row()].status.set(Status::HAS_CHILDREN, previous.get().is_some())
            }
        }
    }

    fn new_row(&mut self) -> MatrixIndex {
        self.links.push(Link {
            parent: MatrixIndex::NONE,
            status: Status::empty(),
            offset: Vec2::ZERO,
        });
        self.linears.push(Mat2::IDENTITY);
        self.families.push(Family::NONE);
        self.gaps.push((Affine2::IDENTITY, Vec4::ONE));
        self.factors.push(Factors { local: Vec4::ONE, world: Vec4::ONE });
        self.broods.push(Brood::default());
        self.offsets.push(Vec2::ZERO);
        self.bases.push(Mat2::IDENTITY);
        self.tints.push(GpuTint { color: [255; 4], padding: 0 });
        MatrixIndex(self.links.len() as u32 - 1)
    }
}
