//! The nodes of one scene, with a flat array for each group of fields that is read together.

use std::hash::{BuildHasher, RandomState};

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edit_timer::EditTimer;
use super::extras::{DEFAULT_CAMERA_MASK, Extras, NO_EXTRAS};
use super::flags::{Dirty, NodeFlags};
use super::flipbooks::Flipbooks;
use super::ids::{NodeId, NodeIndex};
use super::strides::Interpolation;
use super::transform::{LinearTransform, Modulate};
use crate::prefetch::prefetch;
use crate::{Drawable, Material, Warning, bytes_of};

/// The most warnings that wait to be taken. A fault that repeats every frame must not fill memory.
const MAX_WARNINGS: usize = 32;

/// The rows of fewer changes than this stay in the cache, whatever their order.
const MANY_CHANGES: usize = 4096;

/// Everything that moving a node reads or writes, in 16 bytes.
#[derive(Debug)]
pub struct NodeHeader {
    /// Matches the handle of the node that lives in this row.
    pub(super) generation: u32,
    pub(super) dirty: Dirty,
    pub(super) flags: NodeFlags,
    pub(super) position: Vec2,
}

impl NodeHeader {
    /// What has changed since the node was last acknowledged.
    #[inline]
    pub fn dirty(&self) -> Dirty {
        self.dirty
    }

    /// The node's switches.
    #[inline]
    pub fn flags(&self) -> NodeFlags {
        self.flags
    }

    /// Where the node's origin lies in its parent's space, without any parallax.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Clears the dirty bits, to say that a renderer has dealt with them.
    #[inline]
    pub fn acknowledge(&mut self) {
        self.dirty = Dirty::empty();
    }

    /// The same for some of its changes. The others must be acknowledged before the scene is edited again.
    #[inline]
    pub fn acknowledge_only(&mut self, changes: Dirty) {
        self.dirty -= changes;
    }
}

/// A node's place in the tree. Siblings are linked in the order they were added.
#[derive(Clone, Copy, Debug)]
pub(super) struct Links {
    /// `NONE` for the root.
    pub parent: NodeIndex,
    pub first_child: NodeIndex,
    pub last_child: NodeIndex,
    pub previous: NodeIndex,
    pub next: NodeIndex,
    /// How many children are `SHOWN`. With a count, removing one need not look at the others.
    pub shown_children: u32,
    pub z: i32,
    /// No part of its drawable is further than this from its origin. It is kept here, in what would be
    /// padding, because picking reads it with `next`.
    pub reach: f32,
    /// Rises with every insertion, so that two siblings can be ordered without walking the list.
    pub sequence: u64,
}

impl Links {
    pub const DETACHED: Self = Self {
        parent: NodeIndex::NONE,
        first_child: NodeIndex::NONE,
        last_child: NodeIndex::NONE,
        previous: NodeIndex::NONE,
        next: NodeIndex::NONE,
        shown_children: 0,
        z: 0,
        reach: 0.0,
        sequence: 0,
    };
}

/// Every node of a scene, and the list of those that have changed.
///
/// # Invariants
/// - The first five arrays have a row for each node, and for each free row.
/// - `changed` lists each row that has a dirty bit exactly once, so it cannot outgrow the arrays
///   even if the scene is never drawn.
/// - The flags and the sets of nodes follow from the other fields. `debug_validate` checks them.
#[derive(Debug, Default)]
pub(crate) struct NodeStore {
    pub(super) headers: Vec<NodeHeader>,
    pub(super) linears: Vec<LinearTransform>,
    pub(super) modulates: Vec<Modulate>,
    pub(super) links: Vec<Links>,
    pub(super) drawables: Vec<Option<Drawable>>,
    /// By node, but only as far as the last row that has ever had a name.
    pub(super) names: Vec<Option<Box<str>>>,
    /// For the few nodes that have any of [`NodeFlags::EXTRAS`].
    pub(super) extras: FxHashMap<NodeIndex, Extras>,
    /// The nodes whose drawables change as the scene advances.
    pub(super) animated: BTreeSet<u32>,
    /// Those among them that have been given a trail, or had it cleared, since the scene last advanced.
    pub(super) new_trails: BTreeSet<u32>,
    pub flipbooks: Flipbooks,
    /// The rows whose sleeping actions must look at them again: each has left its flipbook, or was
    /// [`NodeFlags::WATCHED`] and has been removed.
    pub disturbed: Vec<NodeIndex>,
    /// For each node that has any: its children with [`NodeFlags::SUBTREE_LIGHTING`].
    pub(super) lighting_children: FxHashMap<NodeIndex, FxHashSet<NodeIndex>>,
    pub(super) changed: Vec<NodeIndex>,
    /// It is `None` until a window interpolates the scene.
    pub(super) interpolation: Option<Box<Interpolation>>,
    /// For an edit that must check its points before it takes them.
    pub(super) spare_points: Vec<Vec2>,
    pub(super) free_rows: Vec<NodeIndex>,
    pub(super) node_count: usize,
    pub(super) insertions: u64,
    /// The generation of a new row. It is random, so that a handle from another scene is stale here.
    pub(super) first_generation: u32,
    /// It is `None` unless a renderer is timing the scene's frames.
    pub(super) timer: Option<Box<EditTimer>>,
    warnings: Vec<Warning>,
}

impl NodeStore {
    /// A store with no nodes, not even a root.
    pub(super) fn empty() -> Self {
        Self { first_generation: RandomState::new().hash_one(0_u8) as u32, ..Self::default() }
    }

    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// The memory of its arrays, without what their drawables point to.
    pub fn bytes(&self) -> u64 {
        let Self {
            headers, linears, modulates, links, drawables, names, changed, free_rows, ..
        } = self;
        let extras = self.extras.capacity() * size_of::<(NodeIndex, Extras)>();
        bytes_of!(headers, linears, modulates, links, drawables, names, changed, free_rows)
            + extras as u64
    }

    /// The number of rows, free ones included.
    #[inline]
    pub fn rows(&self) -> usize {
        self.headers.len()
    }

    /// The handle of the node in a row.
    #[inline]
    pub fn id(&self, index: NodeIndex) -> NodeId {
        NodeId { index, generation: self.headers[index.row()].generation }
    }

    /// The row of a node; `None` if the handle is stale.
    #[inline]
    pub fn index_of(&self, id: NodeId) -> Option<NodeIndex> {
        (self.headers.get(id.index.row())?.generation == id.generation).then_some(id.index)
    }

    #[inline]
    pub fn header(&self, node: NodeIndex) -> &NodeHeader {
        &self.headers[node.row()]
    }

    #[inline]
    pub fn flags(&self, node: NodeIndex) -> NodeFlags {
        self.header(node).flags
    }

    #[inline]
    pub fn linear(&self, node: NodeIndex) -> &LinearTransform {
        &self.linears[node.row()]
    }

    #[inline]
    pub fn modulate(&self, node: NodeIndex) -> &Modulate {
        &self.modulates[node.row()]
    }

    /// The transform from the space of `node` to its parent's, without any parallax.
    #[inline]
    pub fn local_matrix(&self, node: NodeIndex) -> Affine2 {
        let (linear, position) = (self.linear(node), self.header(node).position);
        match *linear == LinearTransform::IDENTITY {
            true => Affine2::from_translation(position),
            false => Affine2::from_mat2_translation(linear.matrix(), position),
        }
    }

    #[inline]
    pub fn drawable(&self, node: NodeIndex) -> Option<&Drawable> {
        match self.flags(node).contains(NodeFlags::FLIPBOOK) {
            true => self.flipbooks.frame_of(node),
            false => self.drawables[node.row()].as_ref(),
        }
    }

    /// The extras of `node`, which for most nodes are the defaults.
    pub fn extras(&self, node: NodeIndex) -> &Extras {
        let any = self.flags(node).intersects(NodeFlags::EXTRAS);
        any.then(|| self.extras.get(&node)).flatten().unwrap_or(&NO_EXTRAS)
    }

    /// The nodes that have any extras, in no order.
    pub fn all_extras(&self) -> impl Iterator<Item = (NodeId, &Extras)> {
        self.extras.iter().map(|(&node, extras)| (self.id(node), extras))
    }

    /// Every node, with parents first.
    pub fn all(&self) -> impl Iterator<Item = NodeIndex> {
        let next = |&at: &NodeIndex| self.next_in_subtree(at, NodeIndex::ROOT, true);
        std::iter::successors(Some(NodeIndex::ROOT), next)
    }

    /// Whether an ancestor passes a material down to `node`.
    pub(super) fn inherits_material(&self, node: NodeIndex) -> bool {
        let mut materials =
            self.ancestors(node).skip(1).filter_map(|it| self.extras(it).material.as_ref());
        materials.next().is_some_and(Material::inherited)
    }

    /// The bits by which cameras choose `node`.
    pub fn camera_mask(&self, node: NodeIndex) -> u32 {
        self.ancestors(node)
            .find_map(|it| self.extras(it).camera_mask)
            .unwrap_or(DEFAULT_CAMERA_MASK)
    }

    /// Has the whole scene built again.
    pub fn mark_everything(&mut self) {
        self.mark(NodeIndex::ROOT, Dirty::SUBTREE);
    }

    pub fn name(&self, node: NodeIndex) -> Option<&str> {
        self.names.get(node.row())?.as_deref()
    }

    /// The rows that have a dirty bit, in the order of their first change.
    #[inline]
    pub fn changed(&self) -> &[NodeIndex] {
        &self.changed
    }

    /// Lends `visit` the changed rows, the headers and the linear transforms, and then empties the
    /// list. `visit` must acknowledge every listed header.
    #[inline]
    pub fn drain_changes(
        &mut self,
        visit: impl FnOnce(&[NodeIndex], &mut [NodeHeader], &[LinearTransform]),
    ) {
        if self.changed.len() >= (self.rows() / 8).max(MANY_CHANGES) {
            self.sort_shuffled_moves();
        }
        visit(&self.changed, &mut self.headers, &self.linears);
        self.changed.clear();
    }

    /// If a sample of the changes shows moves in no order, lists them all by row. Reading every header
    /// once costs less than the cache misses of following them as they came.
    #[inline(never)]
    fn sort_shuffled_moves(&mut self) {
        let sample =
            || self.changed.chunks_exact(self.changed.len() / 32).map(|run| [run[0], run[1]]);
        let motion = Dirty::TRANSLATION | Dirty::LINEAR | Dirty::COLOR | Dirty::ORDER;
        if sample().filter(|[a, b]| a.0.abs_diff(b.0) > 64).count() < 24
            || !sample().all(|[node, _]| motion.contains(self.header(node).dirty))
        {
            return;
        }
        let mut next = 0;
        for (row, header) in (0..).zip(&self.headers) {
            let Some(slot) = self.changed.get_mut(next) else { break };
            *slot = NodeIndex(row);
            next += usize::from(!header.dirty.is_empty());
        }
    }

    /// Starts loading every row of `node` into the cache. `NONE` is harmless.
    #[inline]
    pub fn prefetch(&self, node: NodeIndex) {
        prefetch(&self.headers, node.row());
        prefetch(&self.links, node.row());
        prefetch(&self.drawables, node.row());
        prefetch(&self.linears, node.row());
        prefetch(&self.modulates, node.row());
    }

    /// Records a problem with `node` for the application to take.
    #[cold]
    pub fn warn(&mut self, node: NodeIndex, message: String) {
        self.add_warning(node, message, None, false);
    }

    /// The same for a problem that leaves nothing out of the picture.
    pub fn advise(&mut self, node: NodeIndex, message: String) {
        self.add_warning(node, message, None, true);
    }

    pub fn warn_of_missing(&mut self, node: NodeIndex, character: char) {
        let message =
            format!("its font has no glyph for {character:?} (U+{:04X})", u32::from(character));
        self.add_warning(node, message, Some(character), true);
    }

    /// Harmless ones are counted apart, so that they cannot crowd out anything worse.
    fn add_warning(
        &mut self,
        node: NodeIndex,
        message: String,
        missing_character: Option<char>,
        is_drawn: bool,
    ) {
        if self.warnings.iter().filter(|it| it.is_drawn == is_drawn).count() < MAX_WARNINGS {
            let warning = Warning { node: self.path(node), message, missing_character, is_drawn };
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }

    /// Records a change, and lists the node if this is its first.
    #[inline]
    pub(super) fn mark(&mut self, node: NodeIndex, change: Dirty) {
        let dirty = &mut self.headers[node.row()].dirty;
        if std::mem::replace(dirty, *dirty | change).is_empty() {
            self.changed.push(node);
        }
    }

    #[inline]
    pub(super) fn store_name(&mut self, node: NodeIndex, name: Option<Box<str>>) {
        if name.is_some() && self.names.len() <= node.row() {
            self.names.resize(node.row() + 1, None);
        }
        if let Some(slot) = self.names.get_mut(node.row()) {
            *slot = name;
        }
    }

    /// Stores the drawable of `node` and the flags that follow from it. The caller updates `SHOWN`.
    #[inline(always)]
    pub(super) fn store_drawable(&mut self, node: NodeIndex, drawable: Option<Drawable>) {
        if self.flags(node).contains(NodeFlags::FLIPBOOK) {
            self.leave_flipbook(node);
        }
        let flags = &mut self.headers[node.row()].flags;
        let compound =
            !matches!(drawable, None | Some(Drawable::Sprite(_) | Drawable::Rectangle(_)));
        if compound && drawable.as_ref().is_some_and(Drawable::is_animated) {
            self.animated.insert(node.0);
            self.new_trails.extend(matches!(drawable, Some(Drawable::Rope(_))).then_some(node.0));
        } else if flags.contains(NodeFlags::COMPOUND) {
            self.new_trails.remove(&node.0);
            self.animated.remove(&node.0);
        }
        flags.set(NodeFlags::COMPOUND, compound);
        let draws = self.draws(node, drawable.as_ref());
        self.headers[node.row()].flags.set(NodeFlags::DRAWS, draws);
        if let Some(drawable) = &drawable {
            self.links[node.row()].reach = drawable.reach();
        }
        self.drawables[node.row()] = drawable;
        if compound && let Some(Drawable::TileLayer(layer)) = &mut self.drawables[node.row()] {
            layer.forget_clock();
            self.seek_tiles(node);
        }
    }

    /// Whether `node` has [`NodeFlags::DRAWS`] if it shows `drawable`.
    #[inline(always)]
    pub(super) fn draws(&self, node: NodeIndex, drawable: Option<&Drawable>) -> bool {
        drawable.is_some_and(|it| {
            !it.is_blank() || it.is_pane() && self.extras(node).backdrop.is_some()
        })
    }

    /// Has the node's removal listed in `disturbed`.
    pub fn watch(&mut self, node: NodeIndex) {
        self.headers[node.row()].flags |= NodeFlags::WATCHED;
    }

    #[inline(never)]
    fn leave_flipbook(&mut self, node: NodeIndex) {
        self.flipbooks.leave(node);
        self.headers[node.row()].flags -= NodeFlags::FLIPBOOK;
        self.disturbed.push(node);
    }

    /// Stores the extras of `node` and their flags. The caller updates `SUBTREE_LIGHTING` and `SHOWN`.
    pub(super) fn store_extras(&mut self, node: NodeIndex, extras: Extras) {
        let (own, flags) = (extras.flags(), &mut self.headers[node.row()].flags);
        *flags = (*flags - NodeFlags::EXTRAS) | own;
        match own.is_empty() {
            true => self.extras.remove(&node),
            false => self.extras.insert(node, extras),
        };
        let draws = self.draws(node, self.drawable(node));
        self.headers[node.row()].flags.set(NodeFlags::DRAWS, draws);
    }
}
