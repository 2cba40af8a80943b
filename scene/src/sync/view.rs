//! Reading a scene's nodes by row.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};

use super::tiles::TileData;
use crate::graph::{
    Dirty, Extras, Flipbook, LinearTransform, NodeFlags, NodeIndex, NodeStore, SiblingList, SortKey,
};
use crate::shape_row::ShapeRow;
use crate::{Blend, Drawable, Filter, Image, Material, NodeId, Scene, Text};

/// A read-only view of a scene. Its methods take rows and not handles, and panic if a row does not
/// exist. A free row reads as a node with no flags and no drawable.
#[derive(Clone, Copy, Debug)]
pub struct SceneView<'a>(&'a Scene);

/// The marks of a [`DebugDraw`](crate::DebugDraw).
#[derive(Clone, Copy, Debug)]
pub struct DebugMarks<'a> {
    /// It is the same for as long as the marks are.
    pub version: u64,
    /// Lines, boxes and circles.
    pub rows: &'a [ShapeRow],
    /// Each text is in the screen's pixels, from a point of the world.
    pub texts: &'a [(Vec2, Text)],
}

/// # The whole scene
impl<'a> SceneView<'a> {
    /// A view of `scene`.
    #[inline]
    pub fn new(scene: &'a Scene) -> Self {
        Self(scene)
    }

    /// A token whose address tells scenes apart. A weak clone of it dies with the scene.
    pub fn identity(self) -> &'a Arc<()> {
        &self.0.identity
    }

    /// How many times any renderer has taken the scene's changes.
    pub fn revision(self) -> u64 {
        self.0.revision
    }

    /// The number of rows, free ones included.
    #[inline]
    pub fn rows(self) -> usize {
        self.nodes().rows()
    }

    /// Each row that has a [dirty](Self::dirty) bit, once.
    #[inline]
    pub fn changed(self) -> &'a [NodeIndex] {
        self.nodes().changed()
    }

    /// The nanoseconds that say which frame each [`Flipbook`] shows. They stand still between changes.
    #[inline]
    pub fn flipbook_clock(self) -> u64 {
        self.nodes().flipbooks.shown_clock()
    }

    /// How images are sampled where a primitive does not say.
    #[inline]
    pub fn default_filter(self) -> Filter {
        self.0.default_filter()
    }

    /// What is drawn over it in this frame.
    #[inline]
    pub fn debug_marks(self) -> DebugMarks<'a> {
        let debug = &self.0.debug;
        DebugMarks { version: debug.version, rows: &debug.rows, texts: &debug.texts }
    }

    /// Panics if one of the node store's invariants is broken.
    pub fn debug_validate(self) {
        self.nodes().debug_validate();
    }

    #[inline]
    fn nodes(self) -> &'a NodeStore {
        &self.0.nodes
    }
}

/// # One node
impl<'a> SceneView<'a> {
    /// The handle that the application knows the node by.
    pub fn index_of(self, id: NodeId) -> Option<NodeIndex> {
        self.0.nodes.index_of(id)
    }

    /// The handle of the node in a row.
    #[inline]
    pub fn id(self, node: NodeIndex) -> NodeId {
        self.nodes().id(node)
    }

    /// Its switches.
    #[inline]
    pub fn flags(self, node: NodeIndex) -> NodeFlags {
        self.nodes().flags(node)
    }

    /// What has changed since it was last acknowledged.
    #[inline]
    pub fn dirty(self, node: NodeIndex) -> Dirty {
        self.nodes().header(node).dirty()
    }

    /// Where its origin lies in its parent's space, without any parallax.
    #[inline]
    pub fn position(self, node: NodeIndex) -> Vec2 {
        self.nodes().header(node).position()
    }

    /// Its rotation, scale and skew.
    #[inline]
    pub fn linear(self, node: NodeIndex) -> &'a LinearTransform {
        self.nodes().linear(node)
    }

    /// The transform to its parent's space, with the parallax shift for a camera centred on the
    /// world point `camera`.
    #[inline]
    pub fn apparent_matrix(self, node: NodeIndex, camera: Vec2) -> Affine2 {
        self.nodes().apparent_matrix(node, Some(camera))
    }

    /// Its tint and opacity as one premultiplied factor.
    #[inline]
    pub fn modulate(self, node: NodeIndex) -> Vec4 {
        self.nodes().modulate(node).factor()
    }

    /// Its premultiplied flash and its saturation, unless they change nothing.
    #[inline]
    pub fn look(self, node: NodeIndex) -> Option<(Vec4, f32)> {
        self.nodes().modulate(node).look()
    }

    /// Its own material.
    #[inline]
    pub fn material(self, node: NodeIndex) -> Option<&'a Material> {
        self.flags(node)
            .contains(NodeFlags::SPLITS_DRAW)
            .then(|| self.extras(node).material.as_ref())?
    }

    /// Its rare properties.
    #[inline]
    pub fn extras(self, node: NodeIndex) -> &'a Extras {
        self.nodes().extras(node)
    }

    /// What it shows, even if that is blank.
    #[inline]
    pub fn drawable(self, node: NodeIndex) -> Option<&'a Drawable> {
        self.nodes().drawable(node)
    }

    /// Its drawable, if that is a tile layer.
    #[inline]
    pub fn tiles(self, node: NodeIndex) -> Option<TileData<'a>> {
        self.flags(node)
            .contains(NodeFlags::COMPOUND)
            .then(|| self.nodes().tiles(node))?
            .map(TileData)
    }

    /// Whether it has a layer or a backdrop.
    #[inline]
    pub fn has_pictures(self, node: NodeIndex) -> bool {
        self.flags(node).contains(NodeFlags::PASSES_DOWN)
            && self.extras(node).pictures().contains(&true)
    }

    /// Whether its drawable is of a kind in which a backdrop shows.
    pub fn takes_backdrop(self, node: NodeIndex) -> bool {
        self.drawable(node).is_some_and(Drawable::takes_backdrop)
    }

    /// The flipbook that it plays, and its phase. Its [`drawable`](Self::drawable) then changes with no
    /// dirty bit.
    pub fn flipbook(self, node: NodeIndex) -> Option<(&'a Flipbook, u32)> {
        self.nodes().flipbooks.of_node(node)
    }

    /// Roughly how many quads its drawable takes.
    #[inline]
    pub fn estimated_quads(self, node: NodeIndex) -> u32 {
        match self.flags(node) {
            flags if !flags.contains(NodeFlags::DRAWS) => 0,
            flags if !flags.contains(NodeFlags::COMPOUND) => 1,
            _ => self.drawable(node).map_or(0, |it| it.estimated_quads().min(1 << 24) as u32),
        }
    }

    /// Its blending, which applies to its layer if it has one.
    #[inline]
    pub fn blend(self, node: NodeIndex) -> Blend {
        if self.flags(node).contains(NodeFlags::ADDITIVE) {
            Blend::Add
        } else {
            self.extras(node).blend
        }
    }

    /// How its own drawable blends. An emitter may add light whatever its node says.
    #[inline]
    pub fn drawable_blend(self, node: NodeIndex) -> Blend {
        let flags = self.flags(node);
        if flags.contains(NodeFlags::COMPOUND)
            && matches!(self.drawable(node), Some(Drawable::Particles(it)) if it.emitter().additive)
        {
            Blend::Add
        } else if flags.contains(NodeFlags::PASSES_DOWN) && self.extras(node).layer.is_some() {
            Blend::Normal
        } else {
            self.blend(node)
        }
    }

    /// The images that the application gave to its drawable, its mask, its material, its effects and its light, with their maps.
    pub fn images(self, node: NodeIndex) -> impl Iterator<Item = &'a Image> {
        self.0
            .nodes
            .images(node)
            .flat_map(|it| [Some(it), it.normal_map(), it.emissive_map()])
            .flatten()
    }

    /// Starts loading all its rows into the cache. `NONE` is harmless.
    #[inline]
    pub fn prefetch(self, node: NodeIndex) {
        self.nodes().prefetch(node);
    }
}

/// # The tree
impl<'a> SceneView<'a> {
    /// `None` for the root.
    #[inline]
    pub fn parent(self, node: NodeIndex) -> Option<NodeIndex> {
        self.nodes().parent(node)
    }

    /// `node` itself, then its parent, and so on up to the root.
    #[inline]
    pub fn ancestors(self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + 'a {
        self.nodes().ancestors(node)
    }

    /// The children of `node`, oldest first.
    #[inline]
    pub fn children(self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + 'a {
        self.nodes().children(node)
    }

    /// How many of its children are [`NodeFlags::SHOWN`].
    #[inline]
    pub fn shown_children(self, node: NodeIndex) -> u32 {
        self.nodes().shown_children(node)
    }

    /// Its children that have [`NodeFlags::SUBTREE_LIGHTING`], in no order.
    pub fn lighting_children(self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + 'a {
        self.nodes().lighting_children(node)
    }

    /// The sibling that was added just before `node`. `NONE` has none.
    #[inline]
    pub fn previous_sibling(self, node: NodeIndex) -> Option<NodeIndex> {
        self.nodes().previous_sibling(node)
    }

    /// The node after `at` in a parents-first walk of the subtree of `top`. The walk skips the
    /// children of `at` unless `descend` is true.
    #[inline]
    pub fn next_in_subtree(
        self,
        at: NodeIndex,
        top: NodeIndex,
        descend: bool,
    ) -> Option<NodeIndex> {
        self.nodes().next_in_subtree(at, top, descend)
    }

    /// Its z.
    #[inline]
    pub fn z(self, node: NodeIndex) -> i32 {
        self.nodes().z(node)
    }

    /// Its place in paint order among its siblings.
    #[inline]
    pub fn sort_key(self, node: NodeIndex) -> SortKey {
        self.nodes().sort_key(node)
    }

    /// Starts loading the rows that say where `node` is in the tree. `NONE` is harmless.
    #[inline]
    pub fn prefetch_links(self, node: NodeIndex) {
        self.nodes().prefetch_links(node);
    }

    /// The path that names `node` in messages.
    pub fn path(self, node: NodeIndex) -> String {
        self.nodes().path(node)
    }

    /// The children of `parent`, or with `None` the root, listed for [`path_step`](Self::path_step).
    pub fn sibling_list(self, parent: Option<NodeIndex>) -> SiblingList {
        SiblingList::new(self.nodes(), parent)
    }

    /// The last step in the path of the sibling at `index`.
    pub fn path_step(self, siblings: &SiblingList, index: usize) -> String {
        siblings.step(self.nodes(), index)
    }
}
