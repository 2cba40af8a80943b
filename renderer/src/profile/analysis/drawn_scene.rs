//! What the analysis looks at.

use glam::Affine2;
use hitofude_scene::Rect;
use hitofude_scene::sync::{NodeIndex, SceneView};
use rustc_hash::FxHashSet;

use super::flat_tree::FlatTree;
use crate::camera::ViewParams;
use crate::cull::{DrawList, LayerContents, Subject};
use crate::layers::PictureCost;
use crate::layout::QuadId;
use crate::retained::Parts;

/// One scene, as one camera has just drawn it.
pub(crate) struct DrawnScene<'a> {
    pub(super) scene: SceneView<'a>,
    pub(super) parts: Parts<'a>,
    pub(super) list: &'a DrawList,
    pub(super) contents: &'a LayerContents,
    pub(super) pictures: Vec<PictureCost>,
    /// The nodes whose layers the frame drew.
    pub(super) redrawn: FxHashSet<NodeIndex>,
    pub(super) params: &'a ViewParams,
    /// From the world to the target's pixels.
    pub(super) to_target: Affine2,
    /// In the target's pixels.
    pub(super) viewport: Rect,
    pub(super) tree: FlatTree<'a>,
}

impl<'a> DrawnScene<'a> {
    /// `animated` has the nodes that moved or faded in the frame.
    pub fn new(
        scene: SceneView<'a>,
        parts: Parts<'a>,
        animated: &[NodeIndex],
        (list, contents, pictures): (&'a DrawList, &'a LayerContents, Vec<PictureCost>),
        params: &'a ViewParams,
    ) -> Self {
        let (corner, size) = params.scissor.unwrap_or_default();
        let redrawn = pictures
            .iter()
            .filter(|it| it.drawn.is_some() && matches!(it.subject, Subject::Layer(_)));
        Self {
            redrawn: redrawn.map(|it| it.subject.node()).collect(),
            contents,
            pictures,
            scene,
            parts,
            list,
            params,
            to_target: params.world_to_target() * Affine2::from_translation(-params.uniform.center),
            viewport: Rect { min: corner.as_vec2(), max: (corner + size).as_vec2() },
            tree: FlatTree::new(scene, animated),
        }
    }

    /// The number of pixels in the viewport, and at least 1.
    pub(super) fn pixels(&self) -> f64 {
        f64::from(self.viewport.size().element_product()).max(1.0)
    }

    /// The node's quads, each with the box in the world that the camera culls it by.
    pub(super) fn quads_of(&self, node: NodeIndex) -> impl Iterator<Item = (QuadId, Rect)> {
        let (Parts { quads, palette, .. }, camera) = (self.parts, self.params.uniform.center);
        quads.of_node(node).map(move |id| (id, palette.apparent_bounds(quads.bounds(id), camera)))
    }
}
