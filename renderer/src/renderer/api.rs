//! Making a renderer, and the ways to draw with it.

use std::fmt;
use std::sync::Arc;

use glam::UVec2;
use hitofude_scene::{Camera, Picture, Scene};

use crate::camera::ViewParams;
use crate::cull::ViewKey;
use crate::device::Gpu;
use crate::frame::Resources;
use crate::gpu::{self, DiagramPass, RenderTextures, SrgbCopy};
use crate::profile::CostBook;
use crate::scene_state::SceneStates;
use crate::{FrameStats, PassInfo, RenderError, Split, Target, View};

/// Draws scenes, each in one call.
///
/// One renderer serves any number of scenes, cameras and targets. It keeps each scene's vertices on
/// the GPU until that scene is dropped, and sends only what changed. It rebuilds a scene that
/// another renderer has drawn in the meantime. So after a lost device, just make a new renderer.
pub struct Renderer {
    pub(crate) resources: Resources,
    pub(crate) scenes: SceneStates,
    pub(super) srgb_copy: SrgbCopy,
    pub(super) render_textures: RenderTextures,
    pub(super) diagram_pass: DiagramPass,
    pub(super) splits: Vec<Split>,
    pub(crate) costs: CostBook,
}

/// # Drawing
impl Renderer {
    /// A renderer on the application's own device. wgpu's default limits are enough. Ask for
    /// `DUAL_SOURCE_BLENDING` where the adapter has it, so that multiplying and screening share the draw.
    ///
    /// # Errors
    /// If the device lacks compute shaders.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, RenderError> {
        Ok(Self {
            resources: Resources::new(Gpu::new(device.clone(), queue.clone()))?,
            scenes: SceneStates::default(),
            srgb_copy: SrgbCopy::default(),
            render_textures: RenderTextures::default(),
            diagram_pass: DiagramPass::default(),
            splits: Vec::new(),
            costs: CostBook::default(),
        })
    }

    /// A renderer on a device of its own, with no window.
    ///
    /// It prefers a discrete GPU. The environment variables `WGPU_BACKEND`, `WGPU_ADAPTER_NAME` and
    /// `WGPU_POWER_PREF` choose otherwise.
    ///
    /// # Errors
    /// If there is no usable adapter, and in a browser. The message says what to install.
    pub fn headless() -> Result<Self, RenderError> {
        RenderError::unless_waiting_is_allowed("Renderer::headless")?;
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let (_, gpu) = pollster::block_on(gpu::open(&instance, None))?;
        Self::new(&gpu.device, &gpu.queue)
    }

    /// The device that it draws with.
    pub fn device(&self) -> &wgpu::Device {
        &self.resources.gpu.device
    }

    /// The queue that it submits to.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.resources.gpu.queue
    }

    /// What split the draw in the latest call that drew or prepared a scene, in paint order.
    pub fn splits(&self) -> &[Split] {
        &self.splits
    }

    /// Draws `scene` to a texture in a pass of its own, and submits it.
    ///
    /// A problem with one node does not fail the frame: see [`Scene::take_warnings`].
    ///
    /// # Errors
    /// If the camera or the target cannot be drawn with, or the scene exceeds the device's limits.
    pub fn render(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        target: &Target<'_>,
    ) -> Result<FrameStats, RenderError> {
        Ok(self.draw_frame(scene, camera, target)?.stats)
    }

    /// Gets `view` ready to draw `scene` inside the application's own pass, with [`View::draw`].
    ///
    /// # Errors
    /// As [`render`](Self::render). The view then draws nothing.
    pub fn prepare(
        &mut self,
        view: &mut View,
        scene: &mut Scene,
        camera: &Camera,
        pass: &PassInfo,
    ) -> Result<(), RenderError> {
        let _span = tracing::debug_span!("prepare").entered();
        (view.draw, view.stats) = (None, FrameStats::default());
        let mut params = ViewParams::new(camera, pass, false)?;
        let key = ViewKey::Owned(Arc::downgrade(&view.identity));
        let pipelines_before = self.resources.gpu.pipelines_made();
        self.begin_frame(scene, &mut view.stats)?;
        self.resources.textures.images.add_reader(Arc::downgrade(&view.identity));
        let prepared = self.prepare_frame(scene, &mut params, key, &mut view.stats)?;
        view.draw = prepared.draw;
        view.stats.pipelines_made = self.resources.gpu.pipelines_made() - pipelines_before;
        self.resources.compute.submit(&self.resources.gpu, prepared.lighting);
        self.close_ledger(scene, prepared.is_first, None);
        Ok(())
    }

    /// Draws `scene` to a new picture of `size` pixels, and waits for it.
    ///
    /// # Errors
    /// As [`render`](Self::render), and if the size is 0 or more than the device allows.
    pub fn capture(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        size: impl Into<UVec2>,
    ) -> Result<(Picture, FrameStats), RenderError> {
        let texture = self.create_texture(size)?;
        let stats =
            self.render(scene, camera, &Target::new(&texture.create_view(&Default::default())))?;
        Ok((self.read_texture(&texture)?, stats))
    }

    /// Makes an `Rgba8Unorm` texture that can be drawn to, written, sampled and read.
    ///
    /// # Errors
    /// If the size is 0 or more than the device allows.
    pub fn create_texture(&self, size: impl Into<UVec2>) -> Result<wgpu::Texture, RenderError> {
        gpu::readable_texture(&self.resources.gpu, size.into())
    }

    /// Copies a texture that was drawn to into main memory, and waits for it.
    ///
    /// # Errors
    /// Unless it is a single-sample, 8-bit RGBA or BGRA texture with the `COPY_SRC` usage. It always fails in a browser.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Picture, RenderError> {
        gpu::read_texture(&self.resources.gpu, texture)
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("scenes", &self.scenes.len()).finish_non_exhaustive()
    }
}
