//! One camera's light buffer. It is drawn again only when it would differ.

use glam::{Affine2, UVec2, Vec2};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, LoadOp, TextureUsages};

use super::draw::{attachment, begin_pass, begin_pass_on};
use crate::atlas::{ImageStore, TextureArray};
use crate::camera::ViewParams;
use crate::device::{Gpu, texture_bytes};
use crate::diagnostics::Diagnostics;
use crate::gpu::light_pipelines::LightPipelines;
use crate::gpu::pipelines::Pipelines;
use crate::gpu::shared::LIGHT_FORMAT;
use crate::gpu::timer::GpuTimer;
use crate::lights::{HEAP_WIDTH, Job, LightList, LightScene, LightUniform, LightWindow};
use crate::{FrameStats, RenderError};

pub(crate) struct LightBuffer {
    list: LightList,
    targets: Option<Targets>,
    heap: wgpu::Texture,
    uniform: wgpu::Buffer,
    jobs: wgpu::Buffer,
    /// What those two buffers hold.
    sent_uniform: LightUniform,
    sent_jobs: Vec<Job>,
    /// The bind group, after the pipeline and the generation of the texture array that it was made for.
    bindings: Option<(wgpu::RenderPipeline, u32, wgpu::BindGroup)>,
    /// The stamp of the cookies' texels that it was last drawn with.
    cookies: u64,
    /// How many times it has been found out of date, and whether it still is.
    version: u64,
    is_outdated: bool,
}

struct Targets {
    /// The size of those that are traced, the smoothing, and whether there are three planes.
    made_for: (UVec2, u32, bool),
    /// The first has the light, and the other two say where that comes from.
    planes: Vec<Plane>,
}

struct Plane {
    traced: wgpu::TextureView,
    smoothed: Option<(wgpu::TextureView, wgpu::RenderPipeline, wgpu::BindGroup)>,
}

/// The pass that traces a view's lights, with what it borrows from the renderer.
pub(crate) struct LightPass<'a> {
    pub gpu: &'a Gpu,
    pub pipelines: &'a mut LightPipelines,
    pub stats: &'a mut FrameStats,
}

impl LightBuffer {
    fn new(gpu: &Gpu) -> Self {
        Self {
            list: LightList::default(),
            targets: None,
            heap: heap_texture(gpu, 1),
            uniform: gpu.buffer(
                "hitofude light",
                size_of::<LightUniform>().next_multiple_of(16) as u64,
                BufferUsages::UNIFORM,
            ),
            jobs: gpu.buffer("hitofude light", 0, BufferUsages::VERTEX),
            sent_uniform: LightUniform::default(),
            sent_jobs: Vec::new(),
            bindings: None,
            cookies: 0,
            version: 0,
            is_outdated: false,
        }
    }

    /// Its three planes, for which the first stands in if it has no others. `None` if no light is in view.
    pub fn planes(&self) -> Option<[&wgpu::TextureView; 3]> {
        let planes = &self.targets.as_ref().filter(|_| self.list.lights > 0)?.planes;
        let plane = |at: usize| planes.get(at).unwrap_or(&planes[0]);
        Some(
            [0, 1, 2]
                .map(plane)
                .map(|it| it.smoothed.as_ref().map_or(&it.traced, |(view, ..)| view)),
        )
    }

    /// Its memory on the CPU and on the GPU.
    pub fn bytes(&self) -> [u64; 2] {
        let planes = self.targets.iter().flat_map(|it| &it.planes);
        let views = planes.flat_map(|it| it.smoothed.iter().map(|it| &it.0).chain([&it.traced]));
        let textures = views.map(wgpu::TextureView::texture).chain([&self.heap]);
        [self.list.heap.bytes(), textures.map(texture_bytes).sum::<u64>() + self.jobs.size()]
    }

    /// A number that changes whenever the light does. It is 0 if no light is in view.
    pub fn stamp(&self) -> u64 {
        if self.list.lights > 0 { self.version } else { 0 }
    }
}

impl LightPass<'_> {
    /// Lists the lights of the buffer in `slot` and sends them. With `has_directions` it will serve normal maps too.
    pub fn prepare(
        mut self,
        slot: &mut Option<Box<LightBuffer>>,
        (lights, has_directions): (&LightScene, bool),
        params: &ViewParams,
        (images, diagnostics): (&mut ImageStore, &mut Diagnostics),
    ) -> Result<(), RenderError> {
        let Some(window) = window(params).filter(|_| !lights.is_empty()) else {
            *slot = None;
            return Ok(());
        };
        let buffer = slot.get_or_insert_with(|| Box::new(LightBuffer::new(self.gpu)));
        let built = buffer.list.update(lights, window, params.quality, (images, diagnostics));
        self.stats.lights_drawn += buffer.list.lights;
        self.stats.light_maps_built += built.unwrap_or(0);
        if buffer.list.lights == 0 {
            return Ok(());
        }
        let (smoothing, cookies) =
            (params.quality.smoothing, images.stamp_of(buffer.list.cookies.iter().copied()));
        buffer.is_outdated |= built.is_some() && self.upload(buffer, &window, smoothing)?;
        buffer.is_outdated |= std::mem::replace(&mut buffer.cookies, cookies) != cookies;
        let purpose = (window.size, smoothing, has_directions);
        if buffer.targets.as_ref().is_none_or(|it| it.made_for != purpose) {
            let smoother =
                (smoothing > 1).then(|| self.pipelines.smoothing(self.gpu)).transpose()?;
            buffer.targets = Some(self.gpu.checked(|| Targets::new(self.gpu, purpose, smoother))?);
            buffer.is_outdated = true;
        }
        buffer.version += u64::from(buffer.is_outdated);
        Ok(())
    }

    /// Says whether anything differs from what the buffer was last drawn with.
    fn upload(
        &mut self,
        buffer: &mut LightBuffer,
        window: &LightWindow,
        smoothing: u32,
    ) -> Result<bool, RenderError> {
        let (gpu, LightList { heap, tiles, .. }) = (self.gpu, &mut buffer.list);
        let (rows, held) = (heap.rows(), buffer.heap.height());
        if rows > held || rows * 8 < held {
            buffer.heap = gpu.checked(|| heap_texture(gpu, rows.next_power_of_two()))?;
            buffer.bindings = None;
            heap.resend();
        }
        let mut differs = heap.flush(|[corner, size], texels| {
            let (origin, bytes) =
                (wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 }, bytemuck::cast_slice(texels));
            let place = wgpu::TexelCopyTextureInfo { origin, ..buffer.heap.as_image_copy() };
            gpu.write_texels(place, size, bytes, bytes.len() / size.y as usize, self.stats);
        });
        if buffer.sent_jobs != tiles.jobs {
            let bytes: &[u8] = bytemuck::cast_slice(&tiles.jobs);
            if bytes.len() as u64 > buffer.jobs.size() {
                buffer.jobs = gpu.buffer(
                    "hitofude light",
                    bytes.len().next_power_of_two() as u64,
                    BufferUsages::VERTEX,
                );
            }
            gpu.write(&buffer.jobs, 0, bytes, self.stats);
            buffer.sent_jobs.clone_from(&tiles.jobs);
            differs = true;
        }
        let uniform = window.uniform(smoothing);
        if std::mem::replace(&mut buffer.sent_uniform, uniform) != uniform {
            gpu.write(&buffer.uniform, 0, bytemuck::bytes_of(&uniform), self.stats);
            differs = true;
        }
        Ok(differs)
    }

    /// Draws the buffer if it is out of date, once the texture array holds its cookies. It returns its last command
    /// buffer, which the caller submits with the pass that reads the light buffer, and submits any earlier ones itself.
    pub fn draw(
        self,
        buffer: &mut LightBuffer,
        (textures, pipelines): (&TextureArray, &Pipelines),
        timer: &mut GpuTimer,
    ) -> Result<Option<wgpu::CommandBuffer>, RenderError> {
        let is_outdated = std::mem::take(&mut buffer.is_outdated);
        let (gpu, Some(targets)) = (self.gpu, buffer.targets.as_ref().filter(|_| is_outdated))
        else {
            return Ok(None);
        };
        let variant = u32::from(buffer.list.has_no_self_shadow)
            | u32::from(!buffer.list.cookies.is_empty()) << 1;
        let pipeline = self.pipelines.tracing(gpu, variant, targets.planes.len() > 1)?;
        buffer.bindings.take_if(|(made_for, generation, _)| {
            (&*made_for, *generation) != (&pipeline, textures.generation)
        });
        let (.., bindings) = buffer.bindings.get_or_insert_with(|| {
            let heap = buffer.heap.create_view(&Default::default());
            let [frames, heap, layers] =
                [textures.frame_table(), &heap, textures.view()].map(BindingResource::TextureView);
            let resources = [
                buffer.uniform.as_entire_binding(),
                frames,
                heap,
                layers,
                BindingResource::Sampler(&pipelines.shared.sampler),
            ];
            (
                pipeline.clone(),
                textures.generation,
                gpu.bind_group(&pipeline.get_bind_group_layout(0), resources),
            )
        });
        let (clear, own) = (LoadOp::Clear(wgpu::Color::TRANSPARENT), &mut FrameStats::default());
        let mut last = None;
        for jobs in &buffer.list.tiles.submissions {
            let (mut encoder, load) =
                (gpu.encoder(), if jobs.start == 0 { clear } else { LoadOp::Load });
            let traced =
                [0, 1, 2].map(|at| targets.planes.get(at).map(|it| attachment(&it.traced, load)));
            let mut pass = begin_pass_on(
                &mut encoder,
                &traced[..targets.planes.len()],
                timer.light_timestamps(gpu),
                own,
            );
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &*bindings, &[]);
            pass.set_vertex_buffer(0, buffer.jobs.slice(..));
            pass.draw(0..4, jobs.clone());
            drop(pass);
            let is_last = jobs.end as usize == buffer.sent_jobs.len();
            for (view, pipeline, bindings) in
                targets.planes.iter().filter(|_| is_last).flat_map(|it| &it.smoothed)
            {
                let mut pass =
                    begin_pass(&mut encoder, view, clear, timer.light_timestamps(gpu), own);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &[]);
                pass.draw(0..3, 0..1);
            }
            timer.resolve(&mut encoder);
            if let Some(earlier) = last.replace(encoder.finish()) {
                gpu.queue.submit([earlier]);
            }
        }
        self.stats.light_passes += own.render_passes;
        Ok(last)
    }
}

/// The part of the world to trace for a view; `None` if the view shows nothing. It includes a margin
/// for smoothing, which that pass takes off again.
fn window(params: &ViewParams) -> Option<LightWindow> {
    let ((corner, pixels), margin) = (params.scissor?, params.quality.smoothing - 1);
    let size = (pixels.as_vec2() * params.quality.resolution).ceil().as_uvec2();
    // Every adapter's textures can have 8,192 a side, margin included.
    let size = size.min(pixels.max(UVec2::splat(hitofude_scene::limits::PICTURE_SIDE)) - margin);
    let to_target = Affine2::from_scale_angle_translation(
        pixels.as_vec2() / size.as_vec2(),
        0.0,
        corner.as_vec2(),
    );
    let to_world = params.target_to_world()
        * to_target
        * Affine2::from_translation(Vec2::splat(margin as f32 / -2.0));
    to_world.is_finite().then_some(LightWindow {
        center: params.uniform.center,
        to_world,
        size: size + margin,
    })
}

impl Targets {
    fn new(
        gpu: &Gpu,
        made_for: (UVec2, u32, bool),
        smoother: Option<wgpu::RenderPipeline>,
    ) -> Self {
        let ((size, smoothing, has_directions), label) = (made_for, "hitofude light buffer");
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let target =
            |size| gpu.texture(label, size, LIGHT_FORMAT, usage).create_view(&Default::default());
        let plane = |_| {
            let traced = target(size);
            let smoothed = smoother.clone().map(|pipeline| {
                let side = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                    label: Some(label),
                    contents: bytemuck::bytes_of(&[smoothing; 4]),
                    usage: BufferUsages::UNIFORM,
                });
                let resources = [BindingResource::TextureView(&traced), side.as_entire_binding()];
                let bindings = gpu.bind_group(&pipeline.get_bind_group_layout(0), resources);
                (target(size - (smoothing - 1)), pipeline, bindings)
            });
            Plane { traced, smoothed }
        };
        Self { made_for, planes: (0..if has_directions { 3 } else { 1 }).map(plane).collect() }
    }
}

fn heap_texture(gpu: &Gpu, rows: u32) -> wgpu::Texture {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu.texture(
        "hitofude shadow maps",
        UVec2::new(HEAP_WIDTH, rows),
        wgpu::TextureFormat::Rgba32Uint,
        usage,
    )
}
