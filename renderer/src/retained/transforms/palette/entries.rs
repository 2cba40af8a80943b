//! The palette's rows, and the tree that they form.

use glam::{Affine2, Mat2, Vec2, Vec4};
use hitofude_scene::bytes_of;
use hitofude_scene::sync::{Dirty, NodeFlags, NodeIndex, SceneView, prefetch};

use super::looks::LookTable;
use super::parallax::ParallaxTable;
use crate::dirty_table::DirtyTable;
use crate::layout::{GpuLook, GpuParallax, GpuTint, MatrixIndex, ParallaxIndex};
use crate::retained::attachments::Attachments;

bitflags::bitflags! {
    /// The state of one entry.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct EntryFlags: u32 {
        /// Its world transform is out of date.
        const DIRTY = 1;
        /// It was created in this update, so no page has cached bounds that depend on it.
        const NEW = 1 << 1;
        /// The baked nodes between it and its parent entry do not multiply to the identity.
        const HAS_STATIC_PREFIX = 1 << 2;
        const HAS_CHILDREN = 1 << 3;
        /// It is never demoted.
        const PINNED = 1 << 4;
        /// It counts as moving, so no page may cache world bounds that depend on it.
        const DYNAMIC = 1 << 5;
        /// Its own node was edited since demotion last looked at it.
        const EDITED = 1 << 6;
        /// Its world transform changed since then, because of its own node or an ancestor.
        const MOVED = 1 << 7;
        /// Its world tint or look is out of date.
        const TINT_DIRTY = 1 << 8;
        /// Its node has a parallax, and it owns a row of the parallax table.
        const PARALLAX = 1 << 9;
        /// Its node has a layer. Its tint applies to the finished picture, so its own world tint is white.
        const LAYER = 1 << 10;
    }
}

/// The part of an entry that a plain translation reads and writes, in 16 bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct EntryHeader {
    /// `NONE` only during an update, from when the entry is created or its parent is released until
    /// it is linked.
    pub parent: MatrixIndex,
    pub flags: EntryFlags,
    /// The translation, in the parent entry's space.
    pub offset: Vec2,
}

/// An entry's tint. It is premultiplied, and not rounded to bytes so that error does not grow with
/// depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tints {
    /// Relative to the parent entry.
    pub local: Vec4,
    pub world: Vec4,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ChildCounts {
    pub all: u32,
    /// While the fast path runs: the children that have not yet been recomputed from the entry's
    /// new transform.
    pub stale: u32,
}

/// An entry's node, and its links to other entries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Links {
    pub node: NodeIndex,
    pub first_child: MatrixIndex,
    pub previous: MatrixIndex,
    pub next: MatrixIndex,
}

impl Links {
    const NONE: Self = Self {
        node: NodeIndex::NONE,
        first_child: MatrixIndex::NONE,
        previous: MatrixIndex::NONE,
        next: MatrixIndex::NONE,
    };
}

/// # Invariants
/// The tables from `offsets` to `child_counts` have a row for each entry. Between updates no entry
/// is dirty, and each entry's world transform is its parent's times its own local one.
#[derive(Debug)]
pub(crate) struct Palette {
    /// World translations.
    pub(super) offsets: DirtyTable<Vec2>,
    /// The linear parts of the world transforms.
    pub(super) bases: DirtyTable<Mat2>,
    pub(super) gpu_tints: DirtyTable<GpuTint>,
    pub(super) headers: Vec<EntryHeader>,
    /// Rotation, skew and scale, relative to the parent entry.
    pub(super) linears: Vec<Mat2>,
    pub(super) links: Vec<Links>,
    /// The transform and tint of the baked nodes between an entry's node and its parent entry.
    pub(super) static_prefixes: Vec<(Affine2, Vec4)>,
    pub(super) tints: Vec<Tints>,
    pub(super) child_counts: Vec<ChildCounts>,
    pub(super) parallax: ParallaxTable,
    pub(super) looks: LookTable,
    /// By node.
    pub(super) entries: Vec<MatrixIndex>,
    pub(super) free: Vec<MatrixIndex>,
    pub(super) dirty: Vec<MatrixIndex>,
    /// Whether an entry was released in this update. If so, `dirty` may list a free row, or a row twice.
    pub(super) any_released: bool,
    /// Nodes whose entry was at rest, and has moved in this update.
    pub(super) started_moving: Vec<NodeIndex>,
    pub(super) scratch: Scratch,
}

/// The palette's tables that the GPU has a copy of.
pub(in crate::retained) struct PaletteTables<'a> {
    pub offsets: &'a mut DirtyTable<Vec2>,
    pub bases: &'a mut DirtyTable<Mat2>,
    pub tints: &'a mut DirtyTable<GpuTint>,
    pub parallax: &'a mut DirtyTable<GpuParallax>,
    pub looks: &'a mut DirtyTable<GpuLook>,
}

/// Lists that are empty between calls, and kept for their capacity.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// For the fast path: where each chunk of nodes starts, and a bit for each node in it whose entry
    /// has children.
    pub parents: Vec<(usize, u64)>,
    /// For propagation: entries that wait for their parent to be computed.
    pub waiting: Vec<MatrixIndex>,
    /// For propagation: computed entries that keep `TINT_DIRTY`, so that their children see it.
    pub tinted: Vec<MatrixIndex>,
}

impl Default for Palette {
    fn default() -> Self {
        let mut palette = Self {
            offsets: DirtyTable::default(),
            bases: DirtyTable::default(),
            gpu_tints: DirtyTable::default(),
            headers: Vec::new(),
            linears: Vec::new(),
            links: Vec::new(),
            static_prefixes: Vec::new(),
            tints: Vec::new(),
            child_counts: Vec::new(),
            parallax: ParallaxTable::default(),
            looks: LookTable::default(),
            entries: Vec::new(),
            free: Vec::new(),
            dirty: Vec::new(),
            any_released: false,
            started_moving: Vec::new(),
            scratch: Scratch::default(),
        };
        palette.push_row();
        palette
    }
}

/// # Reading
impl Palette {
    pub fn bytes(&self) -> u64 {
        let Self { headers, linears, links, static_prefixes, tints, child_counts, entries, .. } =
            self;
        let tables = self.offsets.bytes() + self.bases.bytes() + self.gpu_tints.bytes();
        tables + bytes_of!(headers, linears, links, static_prefixes, tints, child_counts, entries)
    }

    /// The identity, which belongs to no node. A node with no entry above it is baked into this.
    pub const WORLD: MatrixIndex = MatrixIndex(0);

    /// The number of rows, free ones included.
    pub fn rows(&self) -> usize {
        self.headers.len()
    }

    #[inline]
    pub fn entry_of(&self, node: NodeIndex) -> Option<MatrixIndex> {
        self.entries.get(node.row())?.get()
    }

    #[inline]
    pub fn prefetch_entry(&self, node: NodeIndex) {
        prefetch(&self.entries, node.row());
    }

    /// `None` for a free row and for [`Self::WORLD`].
    pub fn node_of(&self, entry: MatrixIndex) -> Option<NodeIndex> {
        self.links[entry.row()].node.get()
    }

    /// Whether the entry counts as moving, so that world bounds under it must not be cached.
    #[inline]
    pub fn is_dynamic(&self, entry: MatrixIndex) -> bool {
        self.flags(entry).contains(EntryFlags::DYNAMIC)
    }

    /// The linear part of the entry's world transform.
    #[inline]
    pub fn basis(&self, entry: MatrixIndex) -> Mat2 {
        self.bases[entry.row()]
    }

    /// Whether any entry has turned or changed its scale since the last upload.
    pub fn any_basis_changed(&self) -> bool {
        self.bases.is_dirty()
    }

    /// The same for one entry.
    #[inline]
    pub fn has_new_basis(&self, entry: MatrixIndex) -> bool {
        self.bases.is_row_dirty(entry.row())
    }

    #[inline]
    pub fn offset(&self, entry: MatrixIndex) -> Vec2 {
        self.offsets[entry.row()]
    }

    /// The tint that the entry's node has or inherits, even if it has a layer.
    #[inline]
    pub fn tint(&self, entry: MatrixIndex) -> Vec4 {
        self.tints[self.headers[entry.row()].parent.row()].world * self.tints[entry.row()].local
    }

    /// The flash and the saturation that its node has or inherits.
    pub fn colors(&self, entry: MatrixIndex) -> (Vec4, f32) {
        self.looks.colors(entry)
    }

    /// Whether any attached node has a parallax.
    #[inline]
    pub fn has_parallax(&self) -> bool {
        self.parallax.any()
    }

    /// Whether any node has ever had a flash or a saturation.
    #[inline]
    pub fn has_looks(&self) -> bool {
        self.looks.any_colors
    }

    /// The nodes whose entry was at rest, and has moved in this update.
    pub(in crate::retained) fn started_moving(&self) -> &[NodeIndex] {
        &self.started_moving
    }

    /// `top`, and its attached descendants that are baked into the same entry as it.
    pub(in crate::retained) fn baked_nodes<'a>(
        &'a self,
        scene: SceneView<'a>,
        attachments: &'a Attachments,
        top: NodeIndex,
    ) -> impl Iterator<Item = NodeIndex> + 'a {
        let is_baked = move |node: NodeIndex| {
            node == top || attachments.contains(node) && self.entry_of(node).is_none()
        };
        let next = move |&node: &NodeIndex| scene.next_in_subtree(node, top, is_baked(node));
        std::iter::successors(Some(top), next).filter(move |&node| is_baked(node))
    }

    #[inline]
    pub(in crate::retained) fn flags(&self, entry: MatrixIndex) -> EntryFlags {
        self.headers[entry.row()].flags
    }
}

/// # Editing
impl Palette {
    /// Reads again whatever `dirty` says has changed of the transform and tint of the entry's node.
    #[inline]
    pub(in crate::retained) fn apply_edit(
        &mut self,
        scene: SceneView<'_>,
        entry: MatrixIndex,
        dirty: Dirty,
    ) {
        self.headers[entry.row()].flags |= EntryFlags::EDITED;
        self.read_node(scene, entry, dirty);
    }

    pub(in crate::retained) fn clear_started_moving(&mut self) {
        self.started_moving.clear();
    }

    /// Says where the parameters of the node's own material are. It is 0 if there are none.
    pub(in crate::retained) fn set_parameters(&mut self, node: NodeIndex, parameters: u32) {
        if let Some(entry) = self.entry_of(node)
            && self.looks.set_parameters(entry, parameters)
        {
            self.headers[entry.row()].flags |= EntryFlags::TINT_DIRTY;
            self.mark_dirty(entry);
        }
    }

    pub(in crate::retained) fn gpu_tables(&mut self) -> PaletteTables<'_> {
        let Self { offsets, bases, gpu_tints: tints, parallax, looks, .. } = self;
        PaletteTables {
            offsets,
            bases,
            tints,
            parallax: parallax.gpu_table(),
            looks: &mut looks.gpu,
        }
    }

    pub(in crate::retained::transforms) fn fit_rows(&mut self, nodes: usize) {
        self.entries.resize(nodes, MatrixIndex::NONE);
    }

    pub(in crate::retained::transforms) fn flags_mut(
        &mut self,
        entry: MatrixIndex,
    ) -> &mut EntryFlags {
        &mut self.headers[entry.row()].flags
    }

    /// Gives `node` an entry, which must be [linked](Self::link) before the next propagation.
    pub(in crate::retained::transforms) fn create(
        &mut self,
        node: NodeIndex,
        flags: EntryFlags,
    ) -> MatrixIndex {
        let entry = self.free.pop().unwrap_or_else(|| self.push_row());
        self.entries[node.row()] = entry;
        self.links[entry.row()].node = node;
        self.headers[entry.row()].flags = flags | EntryFlags::NEW;
        entry
    }

    /// Frees an entry. Its children must be linked again or released in the same update.
    pub(in crate::retained::transforms) fn release(&mut self, entry: MatrixIndex) {
        while let Some(child) = self.links[entry.row()].first_child.get() {
            self.unlink(child);
        }
        self.unlink(entry);
        let links = std::mem::replace(&mut self.links[entry.row()], Links::NONE);
        self.entries[links.node.row()] = MatrixIndex::NONE;
        let flags = std::mem::replace(self.flags_mut(entry), EntryFlags::empty());
        if flags.contains(EntryFlags::PARALLAX) {
            self.parallax.release(entry);
        }
        self.looks.set_parameters(entry, 0);
        self.free.push(entry);
        self.any_released = true;
    }

    /// Makes `entry` a child of `parent`, with the baked nodes' transform and tint between them.
    pub(in crate::retained::transforms) fn link(
        &mut self,
        scene: SceneView<'_>,
        entry: MatrixIndex,
        parent: MatrixIndex,
        static_prefix: (Affine2, Vec4),
    ) {
        self.unlink(entry);
        let next = std::mem::replace(&mut self.links[parent.row()].first_child, entry);
        if let Some(next) = next.get() {
            self.links[next.row()].previous = entry;
        }
        let links = &mut self.links[entry.row()];
        (links.previous, links.next) = (MatrixIndex::NONE, next);
        self.headers[parent.row()].flags |= EntryFlags::HAS_CHILDREN;
        self.child_counts[parent.row()].all += 1;

        let header = &mut self.headers[entry.row()];
        header.parent = parent;
        let is_identity = static_prefix == (Affine2::IDENTITY, Vec4::ONE);
        header.flags.set(EntryFlags::HAS_STATIC_PREFIX, !is_identity);
        self.static_prefixes[entry.row()] = static_prefix;
        self.read_node(scene, entry, Dirty::all());
    }

    #[inline]
    pub(super) fn mark_dirty(&mut self, entry: MatrixIndex) {
        let flags = &mut self.headers[entry.row()].flags;
        if !flags.contains(EntryFlags::DIRTY) {
            *flags |= EntryFlags::DIRTY;
            self.dirty.push(entry);
        }
    }

    #[inline]
    fn read_node(&mut self, scene: SceneView<'_>, entry: MatrixIndex, dirty: Dirty) {
        let (node, header) = (self.links[entry.row()].node, &mut self.headers[entry.row()]);
        let has_prefix = header.flags.contains(EntryFlags::HAS_STATIC_PREFIX);
        let prefix = has_prefix.then(|| &self.static_prefixes[entry.row()]);
        let position = scene.position(node);
        header.offset = prefix.map_or(position, |it| it.0.transform_point2(position));
        if dirty.contains(Dirty::LINEAR) {
            let linear = scene.linear(node).matrix();
            self.linears[entry.row()] = prefix.map_or(linear, |it| it.0.matrix2 * linear);
        }
        if dirty.contains(Dirty::COLOR) {
            header.flags |= EntryFlags::TINT_DIRTY;
            self.tints[entry.row()].local =
                prefix.map_or(Vec4::ONE, |it| it.1) * scene.modulate(node);
            self.looks.set_colors(entry, scene.look(node));
        }
        if scene.flags(node).contains(NodeFlags::PARALLAX) {
            header.flags |= EntryFlags::PARALLAX;
            self.parallax.set_factor(entry, scene.extras(node).parallax);
        }
        self.mark_dirty(entry);
    }

    fn unlink(&mut self, entry: MatrixIndex) {
        let parent = std::mem::replace(&mut self.headers[entry.row()].parent, MatrixIndex::NONE);
        let Some(parent) = parent.get() else { return };
        self.child_counts[parent.row()].all -= 1;
        let Links { previous, next, .. } = self.links[entry.row()];
        match previous.get() {
            Some(previous) => self.links[previous.row()].next = next,
            None => self.links[parent.row()].first_child = next,
        }
        match next.get() {
            Some(next) => self.links[next.row()].previous = previous,
            None => self.flags_mut(parent).set(EntryFlags::HAS_CHILDREN, previous.get().is_some()),
        }
    }

    fn push_row(&mut self) -> MatrixIndex {
        self.headers.push(EntryHeader {
            parent: MatrixIndex::NONE,
            flags: EntryFlags::empty(),
            offset: Vec2::ZERO,
        });
        self.linears.push(Mat2::IDENTITY);
        self.links.push(Links::NONE);
        self.static_prefixes.push((Affine2::IDENTITY, Vec4::ONE));
        self.tints.push(Tints { local: Vec4::ONE, world: Vec4::ONE });
        self.child_counts.push(ChildCounts::default());
        self.offsets.push(Vec2::ZERO);
        self.bases.push(Mat2::IDENTITY);
        self.gpu_tints.push(GpuTint { color: [255; 4], parallax: ParallaxIndex::NONE });
        MatrixIndex(self.headers.len() as u32 - 1)
    }
}
