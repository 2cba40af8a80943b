//! The graph's storage: one flat array for each group of fields that is read together.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use rustc_hash::{FxHashMap, FxHashSet};

use super::extras::Extras;
use super::pose::Pose;
use crate::cache::prefetch;
use crate::{Color, Drawable, Warning};

/// The most warnings that wait to be taken. A fault that repeats every frame must not fill memory.
const MAX_WARNINGS: usize = 32;

/// A node's row in the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeIndex(pub u32);

impl NodeIndex {
    /// The root, which is never removed.
    pub const ROOT: Self = Self(0);
    /// No node.
    pub const NONE: Self = Self(u32::MAX);

    /// The row as an array index.
    #[inline]
    pub fn row(self) -> usize {
        self.0 as usize
    }

    /// `None` for [`NONE`](Self::NONE).
    #[inline]
    pub fn get(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

bitflags::bitflags! {
    /// A node's switches, and what changed since a renderer last took the changes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u32 {
        /// Changed: position.
        const MOVED = 1;
        /// Changed: rotation, scale or skew.
        const TURNED = 1 << 1;
        /// Changed: opacity or tint.
        const FADED = 1 << 2;
        /// Changed: the drawable or its blending.
        const REDRAWN = 1 << 3;
        /// Changed: the subtree's place in paint order, or the order within it.
        const REORDERED = 1 << 4;
        /// Changed: the node has a new parent.
        const PLACED = 1 << 5;
        /// Changed: `SHOWN` flipped, perhaps more than once.
        const TOGGLED = 1 << 6;
        /// Changed: the node in this row was removed. Another may have taken the row since.
        const FREED = 1 << 7;
        /// Changed: the values of its clip or mask.
        const RECLIPPED = 1 << 8;
        /// Changed: its material, but not whether it has one.
        const RESTYLED = 1 << 9;
        /// Changed: its animated tiles.
        const TICKED = 1 << 10;
        /// Changed: its light or occluder, or whether it hides any.
        const RELIT = 1 << 11;
        /// All of the above.
        const CHANGES = 0xfff;

        /// Not hidden by the user.
        const VISIBLE = 1 << 16;
        /// The drawable blends additively.
        const ADDITIVE = 1 << 17;
        /// The children are ordered by y.
        const Y_SORTS = 1 << 18;
        /// The parent has `Y_SORTS`.
        const Y_SORTED = 1 << 19;
        /// The node has a drawable that is not blank.
        const DRAWS = 1 << 20;
        /// The subtree-drawable flag: visible, not faded out, and it `DRAWS` or has a shown child.
        const SHOWN = 1 << 21;
        /// Its extras hold a clip or a mask.
        const CLIPS = 1 << 22;
        /// Its extras hold a material, or a blending that splits the draw.
        const STYLED = 1 << 23;
        /// Its extras hold a parallax.
        const PARALLAX = 1 << 24;
        /// Its extras hold a light or an occluder.
        const OPTICS = 1 << 26;
        /// Its extras say whether its subtree is lit.
        const SETS_LIT = 1 << 27;
        /// It has extras.
        const EXTRAS = Self::CLIPS.bits() | Self::STYLED.bits() | Self::PARALLAX.bits()
            | Self::OPTICS.bits() | Self::SETS_LIT.bits();
        /// Its drawable is more than a sprite or a rectangle.
        const COMPOUND = 1 << 25;
        /// It or a descendant has `OPTICS`.
        const BEARS_OPTICS = 1 << 28;
    }
}

/// All that moving a node touches, in 16 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Matches the handle of the node that lives in this row.
    pub generation: u32,
    /// Switches and changes.
    pub flags: Flags,
    /// In the parent's space.
    pub position: Vec2,
}

/// The colour that a node multiplies its subtree by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// Straight alpha.
    pub tint: Color,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Paint {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { tint: Color::WHITE, opacity: 1.0 };

    /// Tint and opacity as one premultiplied factor.
    #[inline]
    pub fn factor(&self) -> Vec4 {
        if *self == Self::IDENTITY { Vec4::ONE } else { self.tint.premultiplied() * self.opacity }
    }
}

/// A node's place in the tree. Siblings are linked in insertion order.
#[derive(Clone, Copy, Debug)]
pub struct Links {
    /// `NONE` for the root.
    pub parent: NodeIndex,
    /// The oldest child.
    pub first_child: NodeIndex,
    /// The newest child.
    pub last_child: NodeIndex,
    /// The next older sibling.
    pub previous: NodeIndex,
    /// The next newer sibling.
    pub next: NodeIndex,
    /// Children that have `SHOWN`. As a count, a removal need not look at the others.
    pub shown_children: u32,
    /// Order among siblings.
    pub z: i32,
    /// Rises with every insertion, so it orders siblings without walking them.
    pub arrival: u64,
}

impl Links {
    pub(crate) const DETACHED: Self = Self {
        parent: NodeIndex::NONE,
        first_child: NodeIndex::NONE,
        last_child: NodeIndex::NONE,
        previous: NodeIndex::NONE,
        next: NodeIndex::NONE,
        shown_children: 0,
        z: 0,
        arrival: 0,
    };
}

/// Every node of a scene. The public per-node arrays have the same length.
#[derive(Debug, Default)]
pub struct Tables {
    /// By node.
    pub heads: Vec<Head>,
    /// By node.
    pub poses: Vec<Pose>,
    /// By node.
    pub paints: Vec<Paint>,
    /// By node.
    pub links: Vec<Links>,
    /// By node.
    pub drawables: Vec<Option<Drawable>>,
    /// By node, but only as far as the last that has had one.
    pub(crate) names: Vec<Option<Box<str>>>,
    /// For the few nodes that have [`Flags::EXTRAS`].
    pub(crate) extras: FxHashMap<NodeIndex, Extras>,
    /// Nodes that have [`Flags::PARALLAX`].
    pub(crate) parallax: FxHashSet<NodeIndex>,
    /// Nodes whose drawables change as the scene advances.
    pub(crate) ticking: FxHashSet<NodeIndex>,
    /// For each node that has any: its children with [`Flags::BEARS_OPTICS`].
    pub(crate) optical_children: FxHashMap<NodeIndex, FxHashSet<NodeIndex>>,
    /// `None` is white.
    pub ambient: Option<Color>,
    /// How far the scene has advanced.
    pub seconds: f64,
    /// Each row that has a change flag, once. It cannot outgrow the tables if nobody draws.
    pub changed: Vec<NodeIndex>,
    /// Counts the times that a renderer took the changes. One that missed a turn must rebuild.
    pub revision: u64,
    /// Tells scenes apart by address, and tells a renderer when this one is gone.
    pub identity: Arc<()>,
    pub(crate) warnings: Vec<Warning>,
}

impl Tables {
    /// The flags of `node`.
    #[inline]
    pub fn flags(&self, node: NodeIndex) -> Flags {
        self.heads[node.row()].flags
    }

    /// Starts loading every row of `node`.
    #[inline]
    pub fn prefetch(&self, node: NodeIndex) {
        prefetch(&self.heads, node.row());
        prefetch(&self.links, node.row());
        prefetch(&self.drawables, node.row());
        prefetch(&self.poses, node.row());
        prefetch(&self.paints, node.row());
    }

    /// The name of `node`, if it has one.
    pub fn name(&self, node: NodeIndex) -> Option<&str> {
        self.names.get(node.row())?.as_deref()
    }

    #[inline]
    pub(crate) fn store_name(&mut self, node: NodeIndex, name: Option<Box<str>>) {
        if name.is_some() && self.names.len() <= node.row() {
            self.names.resize(node.row() + 1, None);
        }
        if let Some(slot) = self.names.get_mut(node.row()) {
            *slot = name;
        }
    }

    /// Where the origin of `node` lies in its parent's space, parallax included.
    #[inline]
    pub fn offset(&self, node: NodeIndex) -> Vec2 {
        let head = &self.heads[node.row()];
        match head.flags.contains(Flags::PARALLAX) {
            true => head.position + self.extras(node).shift,
            false => head.position,
        }
    }

    /// The transform from the space of `node` to its parent's.
    #[inline]
    pub fn local_matrix(&self, node: NodeIndex) -> Affine2 {
        Affine2::from_mat2_translation(self.poses[node.row()].matrix(), self.offset(node))
    }

    /// The same without parallax.
    pub(crate) fn own_matrix(&self, node: NodeIndex) -> Affine2 {
        Affine2::from_mat2_translation(
            self.poses[node.row()].matrix(),
            self.heads[node.row()].position,
        )
    }

    /// Whether the drawable of `node` adds light, by its node's blending or its own.
    #[inline]
    pub fn is_additive(&self, node: NodeIndex) -> bool {
        let flags = self.flags(node);
        flags.contains(Flags::ADDITIVE)
            || flags.contains(Flags::COMPOUND)
                && matches!(&self.drawables[node.row()], Some(Drawable::Particles(it)) if it.emitter().additive)
    }

    /// The transform from the space of `node` to the world. It walks every ancestor.
    pub fn world_matrix(&self, node: NodeIndex) -> Affine2 {
        self.lineage(node).fold(Affine2::IDENTITY, |below, at| self.local_matrix(at) * below)
    }

    /// Roughly how many quads the drawable of `node` takes.
    #[inline]
    pub fn weight(&self, node: NodeIndex) -> u32 {
        match self.flags(node) {
            flags if !flags.contains(Flags::DRAWS) => 0,
            flags if !flags.contains(Flags::COMPOUND) => 1,
            _ => {
                self.drawables[node.row()].as_ref().map_or(0, |it| it.weight().min(1 << 24) as u32)
            }
        }
    }

    /// Stores the drawable of `node`, with all that is derived from it but `SHOWN`.
    #[inline(always)]
    pub(crate) fn store_drawable(&mut self, node: NodeIndex, drawable: Option<Drawable>) {
        let flags = &mut self.heads[node.row()].flags;
        let compound =
            !matches!(drawable, None | Some(Drawable::Sprite(_) | Drawable::Rectangle(_)));
        if compound && drawable.as_ref().is_some_and(Drawable::ticks) {
            self.ticking.insert(node);
        } else if flags.contains(Flags::COMPOUND) {
            self.ticking.remove(&node);
        }
        flags.set(Flags::COMPOUND, compound);
        flags.set(Flags::DRAWS, drawable.as_ref().is_some_and(|drawable| !drawable.is_blank()));
        self.drawables[node.row()] = drawable;
    }

    /// The children of `node`, oldest first.
    #[inline]
    pub fn children(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + '_ {
        let first = self.links[node.row()].first_child;
        std::iter::successors(first.get(), |child| self.links[child.row()].next.get())
    }

    /// `node`, its parent, and so on up to the root.
    #[inline]
    pub fn lineage(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + '_ {
        std::iter::successors(node.get(), |at| self.links[at.row()].parent.get())
    }

    /// The node after `at` in a parents-first walk of the subtree of `top`, with no stack.
    /// The children of `at` are skipped unless `descend`.
    #[inline]
    pub fn step(&self, mut at: NodeIndex, top: NodeIndex, descend: bool) -> Option<NodeIndex> {
        if descend && let Some(child) = self.links[at.row()].first_child.get() {
            return Some(child);
        }
        while at != top {
            let links = &self.links[at.row()];
            if let Some(sibling) = links.next.get() {
                return Some(sibling);
            }
            at = links.parent;
        }
        None
    }

    /// Records a problem with `node` for the application to take.
    #[cold]
    pub fn warn(&mut self, node: NodeIndex, message: String) {
        if self.warnings.len() < MAX_WARNINGS {
            let warning = Warning { node: self.path(node), message };
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    #[inline]
    pub(crate) fn mark(&mut self, node: NodeIndex, change: Flags) {
        let flags = &mut self.heads[node.row()].flags;
        let listed = flags.intersects(Flags::CHANGES);
        *flags |= change;
        if !listed {
            self.changed.push(node);
        }
    }
}
