//! Render textures. Each is drawn to a texture of its own and then stored in the texture array like
//! any image, so showing one never splits a draw.

use std::sync::{Arc, Weak};

use hitofude_scene::sync::{ImageData, NodeIndex, SceneView};
use hitofude_scene::{Camera, Image, NodeId};

use super::passes::StorePass;
use super::readback::readable_texture;
use crate::atlas::TextureArray;
use crate::device::Gpu;
use crate::{FrameStats, RenderError};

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
    image: Weak<dyn Send + Sync>,
    pub view: wgpu::TextureView,
    /// The scene, its retained version and the camera that it was last drawn with.
    contents: Option<(Weak<()>, u64, Camera)>,
    pub redraw: Redraw,
    shown_by: Option<NodeIndex>,
    pause: u32,
}

impl TextureTarget {
    /// Returns whether it holds this picture already, and notes that it is about to.
    pub fn is_current_for(&mut self, scene: SceneView<'_>, version: u64, camera: &Camera) -> bool {
        let identity = Arc::downgrade(scene.identity());
        let before = self.contents.replace((identity.clone(), version, camera.clone()));
        self.redraw = if before.is_some() { Redraw::Again } else { Redraw::First };
        before.is_some_and(|before| {
            before.0.ptr_eq(&identity) && (before.1, &before.2) == (version, camera)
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
    store_pass: Option<StorePass>,
}

impl RenderTextures {
    /// The texture to draw `image` in. Those of dropped images are freed on the way.
    pub fn target(&mut self, gpu: &Gpu, image: &Image) -> Result<&mut TextureTarget, RenderError> {
        self.targets.retain(|target| target.image.strong_count() > 0);
        let identity = ImageData(image).downgrade();
        let index = self.targets.iter().position(|target| target.image.ptr_eq(&identity));
        if let Some(index) = index {
            return Ok(&mut self.targets[index]);
        }
        let view = readable_texture(gpu, image.size())?.create_view(&Default::default());
        Ok(self.targets.push_mut(TextureTarget {
            image: identity,
            view,
            contents: None,
            redraw: Redraw::Skipped,
            shown_by: None,
            pause: 0,
        }))
    }

    /// What became of `image` in the latest frame, and the node that was last seen to show it.
    pub fn latest(&self, image: &Image) -> Option<(Redraw, Option<NodeIndex>)> {
        let identity = ImageData(image).downgrade();
        let target = self.targets.iter().find(|target| target.image.ptr_eq(&identity))?;
        Some((target.redraw, target.shown_by))
    }

    /// Copies a finished picture into the place of `image` in the texture array.
    pub fn store(
        &mut self,
        gpu: &Gpu,
        picture: &wgpu::TextureView,
        image: &Image,
        textures: &mut TextureArray,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        // If the array has no room for it, the nodes that show it give the warning.
        let tiles = textures.images.packer.tiles(image, false).unwrap_or_default().to_vec();
        textures.upload(gpu, stats)?;
        let store_pass = self.store_pass.get_or_insert_with(|| StorePass::new(gpu));
        tiles
            .iter()
            .for_each(|tile| store_pass.store(gpu, picture, tile, &textures.texture, stats));
        Ok(())
    }
}
