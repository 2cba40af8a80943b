//! Render textures. Each is drawn to a texture of its own and then stored in the texture array like
//! any image, so showing one never splits a draw.

use std::sync::{Arc, Weak};

use hitofude_scene::sync::{ImageData, NodeIndex, SceneView, WeakImage};
use hitofude_scene::{Camera, Image, NodeId};

use super::readback::readable_texture;
use crate::RenderError;
use crate::device::Gpu;

/// After a search has found no node that shows the image, this many redraws pass before the next.
const SEARCH_PAUSE: u32 = 256;

/// What became of a render texture in the latest frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Redraw {
    Skipped,
    First,
    Again,
}

pub(crate) struct TextureTarget {
    image: WeakImage,
    pub view: wgpu::TextureView,
    /// What it was last drawn with: the scene, the versions of that and of its images, and the camera.
    contents: Option<(Weak<()>, [u64; 2], Camera)>,
    pub redraw: Redraw,
    shown_by: Option<NodeIndex>,
    pause: u32,
}

impl TextureTarget {
    /// Returns whether it holds this picture already, and notes that it is about to.
    pub fn is_current_for(
        &mut self,
        scene: SceneView<'_>,
        versions: [u64; 2],
        camera: &Camera,
    ) -> bool {
        let identity = Arc::downgrade(scene.identity());
        let before = self.contents.replace((identity.clone(), versions, camera.clone()));
        self.redraw = if before.is_some() { Redraw::Again } else { Redraw::First };
        before.is_some_and(|before| {
            before.0.ptr_eq(&identity) && (before.1, &before.2) == (versions, camera)
        })
    }

    /// A node that shows `image`, or else the root.
    pub fn shown_by(&mut self, scene: SceneView<'_>, image: &Image) -> NodeId {
        let shows = |&node: &NodeIndex| node.row() < scene.rows() && scene.shows_image(node, image);
        self.pause = self.pause.saturating_sub(1);
        self.shown_by = self.shown_by.filter(shows);
        if self.shown_by.is_none() && self.pause == 0 {
            self.shown_by = (0..scene.rows() as u32).map(NodeIndex).find(shows);
            self.pause = if self.shown_by.is_none() { SEARCH_PAUSE } else { 0 };
        }
        scene.id(self.shown_by.unwrap_or(NodeIndex::ROOT))
    }
}

#[derive(Default)]
pub(crate) struct RenderTextures {
    targets: Vec<TextureTarget>,
}

impl RenderTextures {
    /// The texture to draw `image` in. Those of dropped images are freed on the way.
    pub fn target(&mut self, gpu: &Gpu, image: &Image) -> Result<&mut TextureTarget, RenderError> {
        self.targets.retain(|target| !target.image.is_dropped());
        let index = self.targets.iter().position(|target| target.image.is(image));
        if let Some(index) = index {
            return Ok(&mut self.targets[index]);
        }
        let view = readable_texture(gpu, image.size())?.create_view(&Default::default());
        Ok(self.targets.push_mut(TextureTarget {
            image: ImageData(image).downgrade(),
            view,
            contents: None,
            redraw: Redraw::Skipped,
            shown_by: None,
            pause: 0,
        }))
    }

    /// What became of `image` in the latest frame, and the node that was last seen to show it.
    pub fn latest(&self, image: &Image) -> Option<(Redraw, Option<NodeIndex>)> {
        let target = self.targets.iter().find(|target| target.image.is(image))?;
        Some((target.redraw, target.shown_by))
    }
}
