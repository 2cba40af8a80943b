//! The device and its queue, with short forms of the wgpu calls that the renderer makes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use hitofude_shaders::{Program, Stages};
use web_time::Instant;

use crate::{FrameStats, RenderError};

/// A device and its queue.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether it has dual-source blending, with which every blend can share one draw.
    pub has_dual_source: bool,
    pipelines_made: Arc<AtomicU64>,
    compile_nanoseconds: Arc<AtomicU64>,
}

impl Gpu {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let has_dual_source = device.features().contains(wgpu::Features::DUAL_SOURCE_BLENDING);
        let (pipelines_made, compile_nanoseconds) = Default::default();
        Self { device, queue, has_dual_source, pipelines_made, compile_nanoseconds }
    }

    /// How many pipelines have been made through it so far.
    pub fn pipelines_made(&self) -> u64 {
        self.pipelines_made.load(Ordering::Relaxed)
    }

    /// The time that making shaders and pipelines has taken since the last call.
    pub fn take_compile_time(&self) -> Duration {
        Duration::from_nanos(self.compile_nanoseconds.swap(0, Ordering::Relaxed))
    }

    fn compile<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> T {
        let (started, created) = (Instant::now(), create(&self.device));
        self.compile_nanoseconds.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        created
    }

    /// Every render pipeline is made here, to be counted.
    pub fn render_pipeline(
        &self,
        descriptor: &wgpu::RenderPipelineDescriptor<'_>,
    ) -> wgpu::RenderPipeline {
        self.pipelines_made.fetch_add(1, Ordering::Relaxed);
        self.compile(|device| device.create_render_pipeline(descriptor))
    }

    /// Runs `create`, turning what would be a panic in wgpu's error handler into an error.
    pub fn checked<T>(&self, create: impl FnOnce() -> T) -> Result<T, RenderError> {
        self.catch(create).map_err(RenderError::device)
    }

    /// As [`Self::checked`], but it gives wgpu's own error. A browser reports errors too late to be caught.
    pub fn catch<T>(&self, create: impl FnOnce() -> T) -> Result<T, wgpu::Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        if cfg!(target_arch = "wasm32") {
            return Ok(create());
        }
        let mut scopes =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let created = create();
        scopes.reverse();
        match scopes.map(|scope| pollster::block_on(scope.pop())).into_iter().flatten().next() {
            Some(error) => Err(error),
            None => Ok(created),
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// A buffer that can be written to.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A 2D texture of one layer and one mip level.
    pub fn texture(
        &self,
        label: &str,
        size: glam::UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size, 1),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    /// A bind group whose bindings are numbered from 0.
    pub fn bind_group<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let mut binding = 0;
        let entries = resources.map(|resource| {
            binding += 1;
            wgpu::BindGroupEntry { binding: binding - 1, resource }
        });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("hitofude"),
            layout,
            entries: &entries,
        })
    }

    pub fn shader(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source };
        self.compile(|device| device.create_shader_module(descriptor))
    }

    /// A bind group of up to four resources, each after its binding number.
    pub fn sparse_bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[(u32, wgpu::BindingResource<'_>)],
    ) -> wgpu::BindGroup {
        let entry = |at: usize| {
            let (binding, resource) = resources[at.min(resources.len() - 1)].clone();
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: [_; 4] = std::array::from_fn(entry);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("hitofude"),
            layout,
            entries: &entries[..resources.len()],
        })
    }

    /// A layout whose bindings are numbered from 0.
    pub fn bind_group_layout(
        &self,
        bindings: &[(wgpu::ShaderStages, wgpu::BindingType)],
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let entries = &Vec::from_iter((0..).zip(bindings).map(entry));
        let label = Some("hitofude");
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries })
    }

    pub fn pipeline_layout(&self, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("hitofude"),
            bind_group_layouts: &Vec::from_iter(groups.iter().copied().map(Some)),
            immediate_size: 0,
        })
    }

    /// A variant of a compute program. With no `layout`, wgpu derives one from the shader.
    pub fn compute_pipeline(
        &self,
        program: &Program,
        variant: u32,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> wgpu::ComputePipeline {
        let (Stages::Compute(entry) | Stages::Render(entry, _)) = program.stages;
        let constants = &Vec::from_iter(program.constants(variant));
        self.pipelines_made.fetch_add(1, Ordering::Relaxed);
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(&program.variant_name(variant)),
            layout,
            module: &self.shader(program.name, program.source),
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            cache: None,
        };
        self.compile(|device| device.create_compute_pipeline(&descriptor))
    }

    /// A pipeline for a shader that covers the target with one triangle, and has one entry point
    /// for each stage.
    pub fn cover_pipeline(
        &self,
        program: &Program,
        target: wgpu::ColorTargetState,
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let module = &self.shader(program.name, program.source);
        self.render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(program.name),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Every buffer write of a frame goes through here, to be counted.
    pub fn write(
        &self,
        buffer: &wgpu::Buffer,
        offset: usize,
        bytes: &[u8],
        stats: &mut FrameStats,
    ) {
        self.queue.write_buffer(buffer, offset as u64, bytes);
        stats.writes += 1;
        stats.bytes_uploaded += bytes.len() as u64;
    }

    /// Every texture write of a frame goes through here, to be counted. Rows start `stride` bytes apart.
    pub fn write_texels(
        &self,
        place: wgpu::TexelCopyTextureInfo<'_>,
        size: glam::UVec2,
        bytes: &[u8],
        stride: usize,
        stats: &mut FrameStats,
    ) {
        let texel_bytes = place.texture.format().block_copy_size(None).unwrap_or_default();
        let bytes_per_row = Some(stride as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.queue.write_texture(place, bytes, layout, extent(size, 1));
        stats.writes += 1;
        stats.bytes_uploaded += u64::from(size.element_product()) * u64::from(texel_bytes);
    }
}

pub(crate) fn extent(size: glam::UVec2, layers: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers }
}

/// The memory of a texture's texels.
pub(crate) fn texture_bytes(texture: &wgpu::Texture) -> u64 {
    texture.format().theoretical_memory_footprint(texture.size())
}
