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

    /// Says that a camera is about to show the debug marks, and returns their version. `shown` is what this
    /// returned in that camera's last turn: if it has shown the same marks, their frame is over.
    #[inline]
    pub fn show_debug_marks(&mut self, shown: u64) -> u64 {
        let debug = &mut self.0.debug;
        if debug.version == shown {
            debug.expire();
        }
        debug.is_shown = true;
        debug.version
    }

    /// Lends `visit` the changed nodes, and every node's header and linear transform by row. It must
    /// [acknowledge](NodeHeader::acknowledge) each changed node, which it can do in the same loop
    /// that reads it. The list is empty afterwards.
    #[inline]
    pub fn drain(
        &mut self,
        visit: impl FnOnce(&[NodeIndex], &mut [NodeHeader], &[LinearTransform]),
    ) {
        self.0.nodes.note_changes();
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

/// Warns of a problem with `node` that leaves nothing out of the picture.
pub fn advise(scene: &mut Scene, node: NodeIndex, message: &str) {
    scene.nodes.advise(node, message.to_owned());
}

/// Drops the debug marks, before a window's fixed update.
pub fn begin_update(scene: &mut Scene) {
    scene.debug.clear();
}

/// Has the debug marks of a window's fixed update stay until the next one, however many frames that takes.
pub fn end_update(scene: &mut Scene) {
    scene.debug.keep();
}

/// The render textures of `scene`, whose own scenes have changes to take.
pub fn render_textures_mut(scene: &mut Scene) -> &mut [RenderTexture] {
    &mut scene.render_textures
}
