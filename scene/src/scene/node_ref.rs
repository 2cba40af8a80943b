//! Reading a node.

use std::fmt;

use glam::{Affine2, IVec2, Vec2};

use super::state::Scene;
use crate::graph::{Extras, NodeFlags, NodeIndex};
use crate::{
    Blend, Color, Drawable, Effect, Light, Material, Node, NodeId, Occluder, Rect, Sprite,
    TileLayer,
};

/// A node to read, from [`Scene::node`].
///
/// Its local matrix is translate × rotate × skew × scale.
#[derive(Clone, Copy)]
pub struct NodeRef<'a> {
    pub(super) scene: &'a Scene,
    pub(crate) index: NodeIndex,
}

impl<'a> NodeRef<'a> {
    /// The node's handle.
    pub fn id(self) -> NodeId {
        self.scene.nodes.id(self.index)
    }

    /// The name, if it has one. Names need not be unique.
    pub fn name(self) -> Option<&'a str> {
        self.scene.nodes.name(self.index)
    }

    /// The names from the root down, such as `/battle/hero`. An unnamed node appears as its index
    /// among its siblings, so an unnamed root is `/0`. A name that an older sibling has too gets
    /// the index after it, as in `torch#3`. [`Scene::find`] leads from the path back to the node.
    pub fn path(self) -> String {
        self.scene.nodes.path(self.index)
    }

    /// Finds a node by a path that starts below this one, such as `"arm/hand"`.
    ///
    /// Each step takes the oldest child of that name, or else the child at that index. A step
    /// such as `#3` is always an index, which reaches a child whose name repeats or holds a `/`.
    pub fn find(self, path: &str) -> Option<NodeId> {
        self.scene.nodes.find(self.index, path).map(|index| self.scene.nodes.id(index))
    }

    /// The parent; `None` for the root.
    pub fn parent(self) -> Option<NodeId> {
        self.scene.nodes.parent(self.index).map(|index| self.scene.nodes.id(index))
    }

    /// The children in the order they were added, whatever their z.
    pub fn children(self) -> impl Iterator<Item = NodeId> + 'a {
        self.scene.nodes.children(self.index).map(|index| self.scene.nodes.id(index))
    }

    /// Where the node's origin lies in its parent's space, in pixels, with y down.
    #[inline]
    pub fn position(self) -> Vec2 {
        self.scene.nodes.header(self.index).position()
    }

    /// Clockwise, in radians.
    #[inline]
    pub fn rotation(self) -> f32 {
        self.scene.nodes.linear(self.index).rotation
    }

    /// The factor on each axis. A negative one mirrors the subtree.
    pub fn scale(self) -> Vec2 {
        self.scene.nodes.linear(self.index).scale
    }

    /// Angles in radians: x gains tan(skew.x) × y, and y gains tan(skew.y) × x.
    pub fn skew(self) -> Vec2 {
        self.scene.nodes.linear(self.index).skew
    }

    /// The order among siblings: higher is in front, and of equals the newer is in front.
    /// A child with z < 0 is behind its parent's own drawable.
    pub fn z(self) -> i32 {
        self.scene.nodes.z(self.index)
    }

    /// Whether children of equal z are ordered by their y, the lowest on screen in front.
    pub fn y_sort(self) -> bool {
        self.scene.nodes.flags(self.index).contains(NodeFlags::Y_SORTS)
    }

    /// False if this node hides its subtree. An ancestor may hide it even when this is true.
    pub fn visible(self) -> bool {
        self.scene.nodes.flags(self.index).contains(NodeFlags::VISIBLE)
    }

    /// From 0 to 1. It multiplies each drawable of the subtree separately.
    pub fn opacity(self) -> f32 {
        self.scene.nodes.modulate(self.index).opacity
    }

    /// The colour that multiplies each drawable of the subtree.
    pub fn tint(self) -> Color {
        self.scene.nodes.modulate(self.index).tint
    }

    /// The colour that each drawable of the subtree moves towards, by this colour's alpha. It applies after
    /// the tint and before the flashes of ancestors, and leaves alpha as it is.
    pub fn flash(self) -> Color {
        self.scene.nodes.modulate(self.index).flash
    }

    /// How colourful the subtree is: 0 is grey, 1 is unchanged, and more is stronger. It multiplies down the
    /// tree, and applies before the tint.
    pub fn saturation(self) -> f32 {
        self.scene.nodes.modulate(self.index).saturation
    }

    /// How the node's own drawable blends. Children do not inherit it.
    pub fn blend(self) -> Blend {
        match self.scene.nodes.flags(self.index).contains(NodeFlags::ADDITIVE) {
            true => Blend::Add,
            false => self.extras().blend,
        }
    }

    /// The rectangle of its own space that cuts the node and its subtree. Nested clips intersect.
    pub fn clip(self) -> Option<Rect> {
        self.extras().clip
    }

    /// The sprite, placed in the node's space, whose alpha multiplies each drawable of the subtree.
    /// It is 0 outside the sprite. Nested masks multiply.
    pub fn mask(self) -> Option<&'a Sprite> {
        self.extras().mask.as_ref()
    }

    /// The node's own material. Its descendants share it only if it is [inherited](Material::with_inherited).
    pub fn material(self) -> Option<&'a Material> {
        self.extras().material.as_ref()
    }

    /// The effects of its layer, if it has one.
    ///
    /// The node and its subtree are drawn on a clear picture, and the effects are applied in order. That picture
    /// is drawn once, with the node's blending, and the opacity, tint and clips that the node has or inherits.
    pub fn layer(self) -> Option<&'a [Effect]> {
        self.extras().layer.as_deref()
    }

    /// The effects that are applied to what its camera has drawn behind it. The result shows within the
    /// node's rectangle, shape, sprite or nine-slice, which is then drawn over it.
    pub fn backdrop(self) -> &'a [Effect] {
        self.extras().backdrop.as_deref().unwrap_or_default()
    }

    /// The light that it gives, unless it or an ancestor is hidden.
    pub fn light(self) -> Option<&'a Light> {
        self.extras().light.as_deref()
    }

    /// The polygon whose shadow it casts, unless it or an ancestor is hidden.
    pub fn occluder(self) -> Option<&'a Occluder> {
        self.extras().occluder.as_ref()
    }

    /// If the [solid](TileLayer::is_solid) tiles of its layer cast shadows: the pixels that light reaches into them, which show a wall's face.
    /// Less than half a cell is used. The shadows follow every edit, and are made only near lights.
    pub fn tile_shadows(self) -> Option<f32> {
        self.scene.nodes.extras(self.index).tile_shadows
    }

    /// Whether lights and the ambient light apply to the subtree. With `None` the node inherits that
    /// from its parent, and the root is lit.
    pub fn lit(self) -> Option<bool> {
        self.extras().lit
    }

    /// How fast the subtree scrolls on each axis: 1 with its parent, 0.5 at half that, 0 not at all.
    ///
    /// Each camera sees the node shifted by (1 − parallax) × that camera's centre in the parent's
    /// space. The node's matrices include the shift for the [main camera](Scene::pick), and its
    /// position includes none.
    pub fn parallax(self) -> Vec2 {
        self.extras().parallax
    }

    /// The bits by which [cameras choose](crate::Camera::mask) the subtree's drawables. With `None` the node
    /// inherits them from its parent, and the root has 1.
    pub fn camera_mask(self) -> Option<u32> {
        self.extras().camera_mask
    }

    /// False if picking skips this node's subtree. An ancestor may skip it even when this is true.
    pub fn pickable(self) -> bool {
        self.extras().pickable
    }

    fn extras(self) -> &'a Extras {
        self.scene.nodes.extras(self.index)
    }

    /// What the node shows.
    pub fn drawable(self) -> Option<&'a Drawable> {
        self.scene.nodes.drawable(self.index)
    }

    /// Its drawable, if that is a text.
    pub fn text(self) -> Option<&'a crate::Text> {
        let Some(Drawable::Text(text)) = self.drawable() else { return None };
        Some(text)
    }

    /// Its drawable, if that is a tile layer.
    pub fn tiles(self) -> Option<&'a TileLayer> {
        self.scene.nodes.tiles(self.index)
    }

    /// The cell of its tile layer that holds a point of the world. It is `None` if it has no such layer, or is scaled to nothing.
    pub fn cell_at(self, point: impl Into<Vec2>) -> Option<IVec2> {
        Some(self.tiles()?.grid().cell_at(self.world_to_local(point)?))
    }

    /// Where the middle of a cell of its tile layer lies in the world.
    pub fn cell_center(self, cell: impl Into<IVec2>) -> Option<Vec2> {
        Some(self.local_to_world(self.tiles()?.grid().center(cell)))
    }

    /// The transform from this node's space to its parent's.
    pub fn local_matrix(self) -> Affine2 {
        self.scene.nodes.apparent_matrix(self.index, self.scene.main_camera_center)
    }

    /// The transform from this node's space to the world, as of the latest edit.
    /// It takes one multiplication for each ancestor.
    pub fn world_matrix(self) -> Affine2 {
        self.world_matrix_from(self.scene.main_camera_center)
    }

    /// The world matrix with the parallax that a camera at `center` sees.
    pub(crate) fn world_matrix_from(self, center: Option<Vec2>) -> Affine2 {
        self.scene.nodes.world_matrix(self.index, center)
    }

    /// A box in the world around all that the node and its descendants show, clear texels included. It is
    /// `None` if they show nothing.
    ///
    /// What is hidden, faded out or cut away within the subtree does not count. The node's ancestors only
    /// place it. It visits every shown node of the subtree.
    pub fn subtree_bounds(self) -> Option<Rect> {
        self.scene.nodes.subtree_bounds(self.index, self.scene.main_camera_center)
    }

    /// Where a point of this node's space lies in the world.
    pub fn local_to_world(self, point: impl Into<Vec2>) -> Vec2 {
        self.world_matrix().transform_point2(point.into())
    }

    /// Where a world point lies in this node's space; `None` if the node is flattened by a scale of 0.
    pub fn world_to_local(self, point: impl Into<Vec2>) -> Option<Vec2> {
        let nodes = &self.scene.nodes;
        // Rounding can leave a flattened product barely invertible, so look at the scales too.
        let flat = |at: NodeIndex| nodes.linear(at).scale.cmpeq(Vec2::ZERO).any();
        let world = self.world_matrix();
        if world.matrix2.determinant() == 0.0 || nodes.ancestors(self.index).any(flat) {
            return None;
        }
        Some(world.matrix2.inverse() * (point.into() - world.translation)).filter(|p| p.is_finite())
    }

    /// A description of this node as it is now, without its children. An emitter or a trail starts afresh.
    pub fn to_node(self) -> Node {
        self.scene.nodes.to_node(self.index)
    }

    /// If it has a layer: how many it is in, counting its own. Otherwise 0.
    pub(crate) fn layer_depth(self) -> usize {
        let nodes = &self.scene.nodes;
        let around = || nodes.ancestors(self.index).filter(|&it| nodes.extras(it).layer.is_some());
        self.layer().map_or(0, |_| around().count())
    }

    /// The path that a scene file uses for this node.
    pub(crate) fn path_below_root(self) -> String {
        self.scene.nodes.path_below_root(self.index)
    }
}

impl fmt::Debug for NodeRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NodeRef").field(&self.path()).finish()
    }
}
