//! The little that a renderer may write to a scene.

use glam::Vec2;

use super::view::SceneView;
use crate::graph::{LinearTransform, NodeHeader, NodeIndex};
use crate::{RenderTexture, Scene};

/// One renderer's turn at a scene's changes. Each change is handed out only once, so any other
/// renderer sees from the scene's [revision](SceneView::revision) that it must rebuild.
#[derive(Debug)]
pub struct Changes<'a>(&'a mut Scene);

impl<'a> Changes<'a> {
    /// Starts a turn, which raises the scene's revision.
    #[inline]
    pub fn take(scene: &'a mut Scene) -> Self {
        scene.revision += 1;
        Self(scene)
    }

    /// The scene, for reading.
    #[inline]
    pub fn view(&self) -> SceneView<'_> {
        SceneView::new(self.0)
    }

    /// Lends `visit` the changed nodes, and every node's header and linear transform by row. It must
    /// [acknowledge](NodeHeader::acknowledge) each changed node, which it can do in the same loop
    /// that reads it. The list is empty afterwards.
    #[inline]
    pub fn drain(
        &mut self,
        visit: impl FnOnce(&[NodeIndex], &mut [NodeHeader], &[LinearTransform]),
    ) {
        self.0.nodes.drain_changes(visit);
    }
}

/// Gives the scene a frame's warnings. If its main camera drew that frame, `main_camera_center` is
/// where that camera stood.
#[inline]
pub fn finish_frame(
    scene: &mut Scene,
    warnings: impl Iterator<Item = (NodeIndex, String)>,
    main_camera_center: Option<Vec2>,
) {
    warnings.for_each(|(node, message)| scene.nodes.warn(node, message));
    scene.main_camera_center = main_camera_center.or(scene.main_camera_center);
}

/// Warns that the fonts of `node` lack `character`.
pub fn warn_of_missing(scene: &mut Scene, node: NodeIndex, character: char) {
    scene.nodes.warn_of_missing(node, character);
}

/// The render textures of `scene`, whose own scenes have changes to take.
pub fn render_textures_mut(scene: &mut Scene) -> &mut [RenderTexture] {
    &mut scene.render_textures
}
