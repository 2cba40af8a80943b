//! One camera's light buffer. It is drawn again only when it would differ.

use glam::{Affine2, UVec2, Vec2};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, LoadOp, TextureUsages};

use super::draw::begin_pass;
use crate::camera::ViewParams;
use crate::device::Gpu;
use crate::diagnostics::Diagnostics;
use crate::gpu::light_pipelines::LightPipelines;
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
    /// The bind group, after the pipeline that it was made for.
    bindings: Option<(wgpu::RenderPipeline, wgpu::BindGroup)>,
}

struct Targets {
    /// The size of `traced`, and the smoothing.
    made_for: (UVec2, u32),
    traced: wgpu::TextureView,
    smoothed: Option<(wgpu::TextureView, wgpu::RenderPipeline, wgpu::BindGroup)>,
}

/// The pass that traces a view's lights, with what it borrows from the renderer.
pub(crate) struct LightPass<'a> {
    pub gpu: &'a Gpu,
    pub pipelines: &'a mut LightPipelines,
    pub timer: &'a mut GpuTimer,
    pub diagnostics: &'a mut Diagnostics,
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
        }
    }

    /// `None` if no light is in view.
    pub(in crate::gpu) fn view(&self) -> Option<&wgpu::TextureView> {
        let targets = self.targets.as_ref().filter(|_| self.list.lights > 0)?;
        Some(targets.smoothed.as_ref().map_or(&targets.traced, |(view, ..)| view))
    }
}

impl LightPass<'_> {
    /// Brings the light buffer in `slot` up to date. It returns its last command buffer, which the
    /// caller submits with the pass that reads the light buffer, and submits any earlier ones itself.
    pub fn run(
        mut self,
        slot: &mut Option<Box<LightBuffer>>,
        lights: &LightScene,
        params: &ViewParams,
    ) -> Result<Option<wgpu::CommandBuffer>, RenderError> {
        let Some(window) = window(params).filter(|_| !lights.is_empty()) else {
            *slot = None;
            return Ok(None);
        };
        let buffer = slot.get_or_insert_with(|| Box::new(LightBuffer::new(self.gpu)));
        let built = buffer.list.update(lights, window, params.quality, self.diagnostics);
        self.stats.lights_drawn += buffer.list.lights;
        self.stats.light_maps_built += built.unwrap_or(0);
        if built.is_some()
            && buffer.list.lights > 0
            && self.upload(buffer, &window, params.quality.smoothing)?
        {
            return self.draw(buffer);
        }
        Ok(None)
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
        let mut differs = heap.flush(|rows, texels| {
            let (origin, bytes) =
                (wgpu::Origin3d { x: 0, y: rows.start, z: 0 }, bytemuck::cast_slice(texels));
            let place = wgpu::TexelCopyTextureInfo { origin, ..buffer.heap.as_image_copy() };
            gpu.write_texels(
                place,
                UVec2::new(HEAP_WIDTH, rows.end - rows.start),
                bytes,
                bytes.len() / rows.len(),
                self.stats,
            );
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
        if buffer.targets.as_ref().is_none_or(|it| it.made_for != (window.size, smoothing)) {
            let smoother = (smoothing > 1).then(|| self.pipelines.smoothing(gpu)).transpose()?;
            buffer.targets =
                Some(gpu.checked(|| Targets::new(gpu, (window.size, smoothing), smoother))?);
        }
        Ok(differs)
    }

    fn draw(
        &mut self,
        buffer: &mut LightBuffer,
    ) -> Result<Option<wgpu::CommandBuffer>, RenderError> {
        let (gpu, Some(targets)) = (self.gpu, &buffer.targets) else { return Ok(None) };
        let pipeline = self.pipelines.tracing(gpu, buffer.list.has_no_self_shadow)?;
        buffer.bindings.take_if(|(made_for, _)| *made_for != pipeline);
        let (_, bindings) = buffer.bindings.get_or_insert_with(|| {
            let heap = buffer.heap.create_view(&Default::default());
            let resources =
                [buffer.uniform.as_entire_binding(), BindingResource::TextureView(&heap)];
            (pipeline.clone(), gpu.bind_group(&pipeline.get_bind_group_layout(0), resources))
        });
        let (clear, own) = (LoadOp::Clear(wgpu::Color::TRANSPARENT), &mut FrameStats::default());
        let mut last = None;
        for jobs in &buffer.list.tiles.submissions {
            let (mut encoder, load) =
                (gpu.encoder(), if jobs.start == 0 { clear } else { LoadOp::Load });
            let mut pass = begin_pass(
                &mut encoder,
                &targets.traced,
                load,
                self.timer.light_timestamps(gpu),
                own,
            );
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &*bindings, &[]);
            pass.set_vertex_buffer(0, buffer.jobs.slice(..));
            pass.draw(0..4, jobs.clone());
            drop(pass);
            let is_last = jobs.end as usize == buffer.sent_jobs.len();
            if let Some((view, pipeline, bindings)) = targets.smoothed.as_ref().filter(|_| is_last)
            {
                let mut pass =
                    begin_pass(&mut encoder, view, clear, self.timer.light_timestamps(gpu), own);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, bindings, &[]);
                pass.draw(0..3, 0..1);
            }
            self.timer.resolve(&mut encoder);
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
    fn new(gpu: &Gpu, made_for: (UVec2, u32), smoother: Option<wgpu::RenderPipeline>) -> Self {
        let ((size, smoothing), label) = (made_for, "hitofude light buffer");
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let target =
            |size| gpu.texture(label, size, LIGHT_FORMAT, usage).create_view(&Default::default());
        let traced = target(size);
        let smoothed = smoother.map(|pipeline| {
            let side = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some(label),
                contents: bytemuck::bytes_of(&[smoothing; 4]),
                usage: BufferUsages::UNIFORM,
            });
            let resources = [BindingResource::TextureView(&traced), side.as_entire_binding()];
            let bindings = gpu.bind_group(&pipeline.get_bind_group_layout(0), resources);
            (target(size - (smoothing - 1)), pipeline, bindings)
        });
        Self { made_for, traced, smoothed }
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
