//! The matrix palette: a world transform and tint for each node that moves.
//!
//! Entries form a tree of their own, which skips every still node. A move is propagated through
//! that tree only, so its cost follows the moving descendants and not the size of the subtree.

use glam::{Affine2, Mat2, Vec2, Vec4};
use hitofude_scene::raw::{Flags, NodeIndex, Tables};

use super::layout::{Basis, MatrixIndex, pack_color};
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

/// The rest of the transform relative to the parent entry.
#[derive(Clone, Copy, Debug)]
struct Local {
    linear: Mat2,
    tint: Vec4,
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
    pub bases: Mirrored<Basis>,
    /// Nodes whose entry was at rest and has moved. Their pages must stop trusting cached bounds.
    pub woken: Vec<NodeIndex>,
    /// By node.
    entries: Vec<MatrixIndex>,
    links: Vec<Link>,
    locals: Vec<Local>,
    families: Vec<Family>,
    /// The still transform and tint between an entry's node and its parent entry.
    gaps: Vec<(Affine2, Vec4)>,
    /// World tints before rounding, so that error does not grow with depth.
    tints: Vec<Vec4>,
    free: Vec<MatrixIndex>,
    dirty: Vec<MatrixIndex>,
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

        let link = &mut self.links[entry.row()];
        link.parent = around.matrix;
        link.status.set(
            Status::HAS_GAP,
            around.transform != Affine2::IDENTITY || around.tint != Vec4::ONE,
        );
        self.gaps[entry.row()] = (around.transform, around.tint);
        self.read_node(entry, node, Flags::all(), tables);
    }

    /// Follows a change of position alone, if that takes only a few stores.
    ///
    /// The parent may yet move in this update; propagation then comes back to this entry.
    #[inline]
    pub fn try_slide(&mut self, entry: MatrixIndex, position: Vec2) -> bool {
        let link = &mut self.links[entry.row()];
        if link.status & (Status::RESTLESS | Status::HAS_GAP | Status::HAS_CHILDREN)
            != Status::RESTLESS
        {
            return false;
        }
        link.status |= Status::EDITED | Status::CARRIED;
        link.offset = position;
        let parent = link.parent.row();
        *self.offsets.edit(entry.row()) = self.offsets[parent] + self.bases[parent].apply(position);
        true
    }

    /// Follows any change to the transform or tint of the entry's node.
    #[inline]
    pub fn follow(&mut self, entry: MatrixIndex, node: NodeIndex, changes: Flags, tables: &Tables) {
        self.links[entry.row()].status |= Status::EDITED;
        self.read_node(entry, node, changes, tables);
    }

    /// Brings every dirty entry and its descendants up to date, each once, parents first.
    pub fn propagate(&mut self) {
        let mut at = 0;
        while let Some(&entry) = self.dirty.get(at) {
            if self.status(entry).contains(Status::HAS_CHILDREN | Status::DIRTY) {
                let mut next = self.families[entry.row()].first_child;
                while let Some(child) = next.get() {
                    self.mark_dirty(child);
                    next = self.families[child.row()].next;
                }
            }
            at += 1;
        }
        for at in 0..self.dirty.len() {
            let mut entry = self.dirty[at];
            if !self.status(entry).contains(Status::DIRTY) {
                continue;
            }
            while let parent = self.links[entry.row()].parent
                && self.status(parent).contains(Status::DIRTY)
            {
                self.waiting.push(entry);
                entry = parent;
            }
            self.compute_world(entry);
            while let Some(entry) = self.waiting.pop() {
                self.compute_world(entry);
            }
        }
        self.dirty.clear();
    }

    #[inline]
    fn read_node(&mut self, entry: MatrixIndex, node: NodeIndex, changes: Flags, tables: &Tables) {
        let (link, local) = (&mut self.links[entry.row()], &mut self.locals[entry.row()]);
        let gap = link.status.contains(Status::HAS_GAP).then(|| &self.gaps[entry.row()]);
        let position = tables.heads[node.row()].position;
        link.offset = gap.map_or(position, |gap| gap.0.transform_point2(position));
        if changes.contains(Flags::TURNED) {
            let linear = tables.poses[node.row()].matrix();
            local.linear = gap.map_or(linear, |gap| gap.0.matrix2 * linear);
        }
        if changes.contains(Flags::FADED) {
            local.tint = gap.map_or(Vec4::ONE, |gap| gap.1) * tables.paints[node.row()].factor();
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

    #[inline]
    fn compute_world(&mut self, entry: MatrixIndex) {
        let row = entry.row();
        let (link, local) = (&mut self.links[row], &self.locals[row]);
        if !link.status.intersects(Status::RESTLESS | Status::FRESH) {
            link.status |= Status::RESTLESS;
            self.woken.push(self.families[row].node);
        }
        link.status = (link.status - Status::DIRTY - Status::FRESH) | Status::CARRIED;

        let parent = link.parent.row();
        let above = &self.bases[parent];
        let linear = above.linear() * local.linear;
        let offset = self.offsets[parent] + above.apply(link.offset);
        let tint = self.tints[parent] * local.tint;
        self.tints[row] = tint;
        self.offsets.update(row, offset);
        self.bases.update(
            row,
            Basis {
                x_axis: linear.x_axis,
                y_axis: linear.y_axis,
                tint: pack_color(tint),
                padding: 0,
            },
        );
    }

    fn unlink(&mut self, entry: MatrixIndex) {
        let parent = std::mem::replace(&mut self.links[entry.row()].parent, MatrixIndex::NONE);
        let Some(parent) = parent.get() else { return };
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
        self.locals.push(Local { linear: Mat2::IDENTITY, tint: Vec4::ONE });
        self.families.push(Family::NONE);
        self.gaps.push((Affine2::IDENTITY, Vec4::ONE));
        self.tints.push(Vec4::ONE);
        self.offsets.push(Vec2::ZERO);
        self.bases.push(Basis::IDENTITY);
        MatrixIndex(self.links.len() as u32 - 1)
    }
}
