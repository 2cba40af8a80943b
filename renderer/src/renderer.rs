//! The renderer: edit → dirty lists → matrices and quads → cull → upload → draw.

use std::fmt;
use std::sync::Arc;

use glam::UVec2;
use hitofude_scene::raw::{self, NodeIndex};
use hitofude_scene::{Camera, Picture, Scene};

use crate::batch::Viewing;
use crate::batch::layout::ViewUniform;
use crate::gpu::{
    self, Draw, Drawing, Gpu, Lens, Pipelines, RenderTextures, Retained, SrgbCopy, TextureArray,
    Uploader, ViewKey,
};
use crate::{FrameStats, PassInfo, RenderError, Split, SplitReason, Target, View};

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
    render_textures: RenderTextures,
    splits: Vec<Split>,
    /// One scene's splits, before their rows are turned into handles.
    split_rows: Vec<(NodeIndex, SplitReason)>,
}

/// A scene that is ready to be drawn through one camera.
struct Prepared {
    /// `None` if there is nothing to draw.
    draw: Option<Draw>,
    /// It differs whenever the scene's picture may.
    version: u64,
    shows_render_textures: bool,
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
            render_textures: RenderTextures::default(),
            splits: Vec::new(),
            split_rows: Vec::new(),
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
        if !target.view.texture().usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err(RenderError::target("its texture lacks the RENDER_ATTACHMENT usage"));
        }
        let mut pass = target.pass.clone();
        let detour = target.clear.then(|| self.srgb_copy.detour(&self.gpu, &mut pass)).flatten();
        let lens = Lens::new(camera, &pass, target.clear)?;
        let mut stats = FrameStats::default();
        self.splits.clear();
        self.draw_render_textures(scene, &mut stats)?;
        let key = ViewKey::Viewport(camera.viewport(), pass.size);
        let draw = self.update(scene, &lens, &pass, key, &mut stats)?.draw;

        // A view does not tell which levels and layers it shows, so wgpu must judge it.
        let texture = target.view.texture();
        let doubtful = texture.mip_level_count() > 1 || texture.depth_or_array_layers() > 1;
        if doubtful {
            self.uploader.submit_patches(&self.gpu);
        }
        let mut submit = || {
            let mut encoder = self.gpu.encoder();
            self.uploader.apply_patches(&mut encoder);
            let view = detour.as_ref().unwrap_or(target.view);
            gpu::draw_pass(&mut encoder, view, lens.load, draw.as_ref(), &mut stats);
            if detour.is_some() {
                self.srgb_copy.finish(&mut encoder, target.view, &mut stats);
            }
            self.gpu.queue.submit([encoder.finish()]);
        };
        if doubtful {
            let advice = "its view must show only the first mip level of one layer";
            self.gpu
                .checked(submit)
                .map_err(|error| RenderError::target(format!("{advice} ({error})")))?;
        } else {
            submit();
        }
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
        self.splits.clear();
        self.draw_render_textures(scene, &mut view.stats)?;
        view.draw = self.update(scene, &lens, pass, key, &mut view.stats)?.draw;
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

    /// Draws those render textures of `scene` that have changed, and says whether any had.
    /// It recurses as deep as they nest.
    fn draw_render_textures(
        &mut self,
        scene: &mut Scene,
        stats: &mut FrameStats,
    ) -> Result<bool, RenderError> {
        let mut any_drawn = false;
        for index in 0..scene.render_textures().len() {
            let texture = &mut raw::render_textures_mut(scene)[index];
            any_drawn |= self.draw_render_textures(&mut texture.scene, stats)?;
            let (image, camera) = (texture.image().clone(), &texture.camera);
            let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, image.size());
            let (lens, earlier_splits) = (Lens::new(camera, &pass, true)?, self.splits.len());
            let (key, mut own) =
                (ViewKey::Viewport(camera.viewport(), pass.size), FrameStats::default());
            let prepared = self.update(&mut texture.scene, &lens, &pass, key, &mut own)?;

            let canvas = self.render_textures.canvas(&self.gpu, &image)?;
            let is_current = canvas.holds.replace((prepared.version, camera.clone()))
                == Some((prepared.version, camera.clone()));
            if is_current && own.writes == 0 && !(any_drawn && prepared.shows_render_textures) {
                self.splits.truncate(earlier_splits);
                continue;
            }
            self.splits.push(Split {
                node: canvas.user(scene, &image),
                reason: SplitReason::RenderTexture,
            });
            let (mut encoder, view) = (self.gpu.encoder(), canvas.view.clone());
            self.uploader.apply_patches(&mut encoder);
            gpu::draw_pass(&mut encoder, &view, lens.load, prepared.draw.as_ref(), &mut own);
            // Submitted first, since storing the picture may replace the array that it binds.
            self.gpu.queue.submit([encoder.finish()]);
            self.render_textures.store(&self.gpu, &view, &image, &mut self.textures, &mut own)?;
            *stats += own;
            any_drawn = true;
        }
        Ok(any_drawn)
    }

    /// Everything in a frame but the pass.
    fn update(
        &mut self,
        scene: &mut Scene,
        lens: &Lens,
        pass: &PassInfo,
        key: ViewKey,
        stats: &mut FrameStats,
    ) -> Result<Prepared, RenderError> {
        let Self { gpu, pipelines, textures, uploader, scenes, split_rows: splits, .. } = self;
        let tables = raw::tables_mut(scene);
        let retained = Retained::find(scenes, gpu, tables);
        // Another view may be prepared before this one is drawn, so nothing may wait for that one.
        let sight = matches!(key, ViewKey::Viewport(..)).then_some(lens.sight);
        let view = retained.view(gpu, key);
        let scale = retained.use_view(view, lens.uniform.pixels_per_unit);
        let Retained { batch, buffers, views, revision, .. } = retained;
        let view = &mut views[view];
        let viewing = Viewing { sight, scale, moved: !view.list.was_made_for(&lens.sight) };

        // Until this frame has succeeded the two revisions differ, so a failure means a rebuild.
        tables.revision += 1;
        tables.apply_parallax(lens.uniform.center);
        let mut sink = uploader.begin(gpu, buffers, stats);
        let visited = batch.update(tables, &mut textures.images, &mut sink, &viewing);
        let relisted = batch.cull(&mut view.list, &lens.sight);
        sink.finish(batch.mirrors())?;
        textures.upload(gpu, stats)?;
        let seconds = if batch.tells_time(&view.list) { tables.seconds as f32 } else { 0.0 };
        view.upload(gpu, &ViewUniform { seconds, ..lens.uniform }, relisted, stats);

        let quads = if lens.scissor.is_some() { view.list.quads } else { 0 };
        stats.nodes_visited += visited;
        stats.quads_culled += batch.quad_count() as u64 - quads;
        splits.clear();
        let attachments = pass.attachments;
        let drawing = Drawing {
            gpu,
            lens,
            attachments,
            pipelines,
            textures,
            buffers,
            batch,
            tables,
            splits,
            stats,
        };
        let draw = view.draw(drawing)?;
        *revision = tables.revision;
        let named =
            splits.iter().map(|&(row, reason)| Split { node: raw::node_id(scene, row), reason });
        self.splits.extend(named);
        Ok(Prepared {
            draw,
            version: batch.version(),
            shows_render_textures: batch.shows_render_textures(),
        })
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("scenes", &self.scenes.len()).finish_non_exhaustive()
    }
}
