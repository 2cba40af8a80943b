//! The renderer: edit → dirty lists → matrices and quads → cull → upload → draw.

use std::fmt;
use std::sync::Arc;

use glam::UVec2;
use hitofude_scene::{Camera, Picture, Scene, raw};

use crate::gpu::{
    self, Draw, Gpu, Lens, Pipelines, Retained, SrgbCopy, TextureArray, Uploader, ViewKey,
};
use crate::{FrameStats, PassInfo, RenderError, Target, View};

/// Draws scenes, each in one call.
///
/// One renderer serves any number of scenes, cameras and targets. It keeps each scene's vertices on
/// the GPU until that scene is dropped, and sends only what changed. A scene that another renderer
/// has drawn in between is rebuilt, so after a lost device just make a new renderer.
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    textures: TextureArray,
    uploader: Uploader,
    scenes: Vec<Retained>,
    srgb_copy: SrgbCopy,
}

impl Renderer {
    /// A renderer on the application's own device. wgpu's default limits are enough.
    ///
    /// # Errors
    /// If the device lacks compute shaders, or storage buffers in vertex shaders.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, RenderError> {
        let gpu = Gpu { device: device.clone(), queue: queue.clone() };
        let (pipelines, uploader) = gpu.checked(|| (Pipelines::new(&gpu), Uploader::new(&gpu)))?;
        let textures = TextureArray::new(&gpu)?;
        Ok(Self {
            gpu,
            pipelines,
            textures,
            uploader,
            scenes: Vec::new(),
            srgb_copy: SrgbCopy::default(),
        })
    }

    /// A renderer on a device of its own, with no window.
    ///
    /// It prefers a discrete GPU. The environment variables `WGPU_BACKEND`, `WGPU_ADAPTER_NAME` and
    /// `WGPU_POWER_PREF` choose otherwise.
    ///
    /// # Errors
    /// If there is no usable adapter. The message says what to install.
    pub fn headless() -> Result<Self, RenderError> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let (_, gpu) = gpu::open(&instance, None)?;
        Self::new(&gpu.device, &gpu.queue)
    }

    /// The device that it draws with.
    pub fn device(&self) -> &wgpu::Device {
        &self.gpu.device
    }

    /// The queue that it submits to.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.gpu.queue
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
        if !target.view.texture().usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err(RenderError::target("its texture lacks the RENDER_ATTACHMENT usage"));
        }
        let mut pass = target.pass.clone();
        let detour = target.clear.then(|| self.srgb_copy.detour(&self.gpu, &mut pass)).flatten();
        let lens = Lens::new(camera, &pass, target.clear)?;
        let mut stats = FrameStats::default();
        let draw = self.update(
            scene,
            &lens,
            &pass,
            ViewKey::Viewport(camera.viewport(), pass.size),
            &mut stats,
        )?;

        let mut encoder = self.gpu.encoder();
        self.uploader.apply_patches(&mut encoder);
        {
            let view = detour.as_ref().unwrap_or(target.view);
            let mut pass = gpu::begin_pass(&mut encoder, view, lens.load, &mut stats);
            if let Some(draw) = draw {
                draw.record(&mut pass, &mut stats);
            }
        }
        if detour.is_some() {
            self.srgb_copy.finish(&mut encoder, target.view, &mut stats);
        }
        self.gpu.queue.submit([encoder.finish()]);
        Ok(stats)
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
        (view.draw, view.stats) = (None, FrameStats::default());
        let lens = Lens::new(camera, pass, false)?;
        let key = ViewKey::Owned(Arc::downgrade(&view.identity));
        view.draw = self.update(scene, &lens, pass, key, &mut view.stats)?;
        self.uploader.submit_patches(&self.gpu);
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

    /// Makes an `Rgba8Unorm` texture that can be drawn to, sampled and read.
    ///
    /// # Errors
    /// If the size is 0 or more than the device allows.
    pub fn create_texture(&self, size: impl Into<UVec2>) -> Result<wgpu::Texture, RenderError> {
        gpu::readable_texture(&self.gpu, size.into())
    }

    /// Copies a texture that was drawn to into main memory, and waits for it.
    ///
    /// # Errors
    /// Unless it is a single-sample, 8-bit RGBA or BGRA texture with the `COPY_SRC` usage.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Picture, RenderError> {
        gpu::read_texture(&self.gpu, texture)
    }

    /// Everything in a frame but the pass. `None` if there is nothing to draw.
    fn update(
        &mut self,
        scene: &mut Scene,
        lens: &Lens,
        pass: &PassInfo,
        key: ViewKey,
        stats: &mut FrameStats,
    ) -> Result<Option<Draw>, RenderError> {
        let Self { gpu, pipelines, textures, uploader, scenes, .. } = self;
        let pipeline = pipelines.for_attachments(gpu, pass.attachments)?;
        let tables = raw::tables_mut(scene);
        let retained = Retained::find(scenes, gpu, tables);
        let view = retained.view(gpu, key);

        // Until this frame has succeeded the two revisions differ, so a failure means a rebuild.
        tables.revision += 1;
        let camera_moved = !retained.views[view].list.was_made_for(&lens.sight);
        let mut sink = uploader.begin(gpu, &mut retained.buffers, stats);
        let visited = retained.batch.update(tables, &mut textures.images, &mut sink, camera_moved);
        let relisted = retained.batch.cull(&mut retained.views[view].list, &lens.sight);
        sink.finish(retained.batch.mirrors())?;
        textures.upload(gpu, stats)?;
        let view = &mut retained.views[view];
        view.upload(gpu, &lens.uniform, relisted, stats);
        retained.revision = tables.revision;

        let quads = if lens.scissor.is_some() { view.list.quads } else { 0 };
        stats.nodes_visited += visited;
        stats.quads_culled += retained.batch.quad_count() as u64 - quads;
        Ok(view.draw(gpu, lens, pipeline, pipelines, &retained.buffers, textures))
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("scenes", &self.scenes.len()).finish_non_exhaustive()
    }
}
