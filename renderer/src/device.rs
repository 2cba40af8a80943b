//! The device and its queue, with short forms of the wgpu calls that the renderer makes.

use crate::{FrameStats, RenderError};

/// A device and its queue.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Runs `create`, turning what would be a panic in wgpu's error handler into an error.
    pub fn checked<T>(&self, create: impl FnOnce() -> T) -> Result<T, RenderError> {
        self.catch(create).map_err(RenderError::device)
    }

    /// As [`Self::checked`], but it gives wgpu's own error.
    pub fn catch<T>(&self, create: impl FnOnce() -> T) -> Result<T, wgpu::Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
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
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// A pipeline for a compute shader that has one entry point.
    pub fn compute_pipeline(&self, label: &str, source: &str) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout: None,
            module: &self.shader(label, source),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// A pipeline for a shader that covers the target with one triangle, and has one entry point
    /// for each stage.
    pub fn cover_pipeline(
        &self,
        label: &str,
        source: &str,
        target: wgpu::ColorTargetState,
        samples: u32,
    ) -> wgpu::RenderPipeline {
        let module = &self.shader(label, source);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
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

    /// Every texture write of a frame goes through here, to be counted.
    pub fn write_texels(
        &self,
        place: wgpu::TexelCopyTextureInfo<'_>,
        size: glam::UVec2,
        bytes: &[u8],
        stats: &mut FrameStats,
    ) {
        let bytes_per_row = Some(bytes.len() as u32 / size.y);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        self.queue.write_texture(place, bytes, layout, extent(size, 1));
        stats.writes += 1;
        stats.bytes_uploaded += bytes.len() as u64;
    }
}

pub(crate) fn extent(size: glam::UVec2, layers: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers }
}
