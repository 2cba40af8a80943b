//! What every draw of quads binds, whatever its scene or pipeline.

use wgpu::{BindingType, BufferBindingType, ShaderStages};

use crate::RenderError;
use crate::device::Gpu;

/// A light buffer has floats, because lights can add up to more than 1.
pub(super) const LIGHT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// That of the pictures of layers.
pub(crate) const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The corners of a quad's two triangles.
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];
pub(super) const INDICES_A_QUAD: u32 = QUAD_INDICES.len() as u32;

pub(super) struct Shared {
    /// The layouts of group 0 for each of these programs.
    pub expand: wgpu::BindGroupLayout,
    pub project_clips: wgpu::BindGroupLayout,
    /// By [tier](super::Features::tier).
    pub draws: [wgpu::BindGroupLayout; 3],
    pub enlarge: wgpu::BindGroupLayout,
    pub sampler: wgpu::Sampler,
    /// One black texel, which is bound when a view has no light buffer or no pictures.
    pub darkness: wgpu::TextureView,
    indices: Option<wgpu::Buffer>,
}

impl Shared {
    pub fn bytes(&self) -> u64 {
        self.indices.as_ref().map_or(0, wgpu::Buffer::size)
    }

    pub fn new(gpu: &Gpu) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let [uniform, table, output] = [
            BufferBindingType::Uniform,
            BufferBindingType::Storage { read_only: true },
            BufferBindingType::Storage { read_only: false },
        ]
        .map(buffer);
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let color = wgpu::TextureSampleType::Float { filterable: true };
        let layers = texture(color, wgpu::TextureViewDimension::D2Array);
        let light = texture(color, wgpu::TextureViewDimension::D2);
        let texture_table = texture(wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let (both, fragment) = (ShaderStages::VERTEX_FRAGMENT, ShaderStages::FRAGMENT);

        let written = BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba32Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let compute = |own: &[BindingType]| {
            let all = [uniform, texture_table, table, table, table, table]
                .into_iter()
                .chain(own.iter().copied());
            gpu.bind_group_layout(&Vec::from_iter(all.map(|it| (ShaderStages::COMPUTE, it))))
        };
        let looks = [
            (both, uniform),
            (both, texture_table),
            (fragment, layers),
            (fragment, sampler),
            (fragment, texture_table),
            (fragment, light),
            (both, texture_table),
            (both, texture_table),
            (fragment, light),
            (fragment, light),
            (fragment, light),
        ];
        let sprites = [(ShaderStages::VERTEX, uniform), (fragment, layers), (fragment, sampler)];
        let (format, usage) = (LIGHT_FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
        Self {
            expand: compute(&[
                texture_table,
                table,
                table,
                output,
                texture_table,
                table,
                texture_table,
            ]),
            project_clips: compute(&[table, written]),
            draws: [&sprites, &looks[..6], &looks].map(|it| gpu.bind_group_layout(it)),
            enlarge: gpu.bind_group_layout(&[uniform, light, sampler].map(|it| (fragment, it))),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("hitofude"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            darkness: gpu
                .texture("hitofude darkness", glam::UVec2::ONE, format, usage)
                .create_view(&Default::default()),
            indices: None,
        }
    }

    /// An index buffer for `quads` or more.
    #[inline]
    pub fn indices(&mut self, gpu: &Gpu, quads: u64) -> Result<wgpu::Buffer, RenderError> {
        const QUAD_BYTES: u64 = size_of_val(&QUAD_INDICES) as u64;
        if let Some(indices) = self.indices.as_ref().filter(|it| it.size() >= quads * QUAD_BYTES) {
            return Ok(indices.clone());
        }
        let indices = gpu.checked(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("hitofude indices"),
                size: quads.next_power_of_two() * QUAD_BYTES,
                usage: wgpu::BufferUsages::INDEX,
                mapped_at_creation: true,
            })
        })?;
        let mut mapped = indices.get_mapped_range_mut(..).map_err(RenderError::device)?;
        let (rows, _) = mapped.slice(..).into_chunks::<{ QUAD_BYTES as usize }>();
        let quads = 0..rows.len() as u32;
        rows.write_iter(
            quads.map(|quad| bytemuck::cast(QUAD_INDICES.map(|corner| 4 * quad + corner))),
        );
        drop(mapped);
        indices.unmap();
        Ok(self.indices.insert(indices).clone())
    }
}
