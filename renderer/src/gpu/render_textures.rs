//! Render textures. Each is drawn to a texture of its own and then stored in the texture array like
//! any image, so showing one never splits a draw.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use hitofude_scene::sync::{ImageData, NodeIndex, SceneView, WeakImage};
use hitofude_scene::{Camera, Image, NodeId};
use rustc_hash::FxHashMap;

use super::readback::readable_texture;
use crate::RenderError;
use crate::device::{Gpu, texture_bytes};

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

    /// A node that shows `image`, or else the root. `index` is the scene's, and is made on first use.
    pub fn shown_by(
        &mut self,
        scene: SceneView<'_>,
        image: &Image,
        index: &mut Option<ImageIndex>,
    ) -> NodeId {
        let shows = |&node: &NodeIndex| {
            node.row() < scene.rows() && scene.images(node).any(|it| it == image)
        };
        self.pause = self.pause.saturating_sub(1);
        self.shown_by = self.shown_by.filter(shows);
        if self.shown_by.is_none() && self.pause == 0 {
            self.shown_by = index
                .get_or_insert_with(|| index_images(scene))
                .get(&ImageData(image).address())
                .copied();
            self.pause = if self.shown_by.is_none() { SEARCH_PAUSE } else { 0 };
        }
        scene.id(self.shown_by.unwrap_or(NodeIndex::ROOT))
    }
}

/// By an image's address: the first node of a scene that shows it.
pub(crate) type ImageIndex = FxHashMap<usize, NodeIndex>;

fn index_images(scene: SceneView<'_>) -> ImageIndex {
    let nodes = (0..scene.rows() as u32).rev().map(NodeIndex);
    let drawn = |node| scene.images(node).map(ImageData).filter(|it| it.is_on_gpu());
    nodes.flat_map(|node| drawn(node).map(move |image| (image.address(), node))).collect()
}

#[derive(Default)]
pub(crate) struct RenderTextures {
    /// By the image's address, which its weak reference keeps from being reused.
    targets: FxHashMap<usize, TextureTarget>,
}

impl RenderTextures {
    /// Frees the textures of images that have been dropped.
    #[inline]
    pub fn sweep(&mut self) {
        self.targets.retain(|_, target| !target.image.is_dropped());
    }

    /// The texture to draw `image` in.
    pub fn target(&mut self, gpu: &Gpu, image: &Image) -> Result<&mut TextureTarget, RenderError> {
        let vacancy = match self.targets.entry(ImageData(image).address()) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let view = readable_texture(gpu, image.size())?.create_view(&Default::default());
        Ok(vacancy.insert(TextureTarget {
            image: ImageData(image).downgrade(),
            view,
            contents: None,
            redraw: Redraw::Skipped,
            shown_by: None,
            pause: 0,
        }))
    }

    pub fn bytes(&self) -> u64 {
        self.targets.values().map(|it| texture_bytes(it.view.texture())).sum()
    }

    /// The texture that `image` was last drawn in.
    #[cfg(feature = "window")]
    pub fn texture(&self, image: &Image) -> Option<&wgpu::Texture> {
        Some(self.targets.get(&ImageData(image).address())?.view.texture())
    }

    /// What became of `image` in the latest frame, and the node that was last seen to show it.
    pub fn latest(&self, image: &Image) -> Option<(Redraw, Option<NodeIndex>)> {
        let target = self.targets.get(&ImageData(image).address())?;
        Some((target.redraw, target.shown_by))
    }
}
