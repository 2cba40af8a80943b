//! What every draw of quads binds, whatever its scene or pipeline.

use wgpu::util::DeviceExt;
use wgpu::{BindingType, ShaderStages};

use super::materials::PARAMETER_BYTES;
use crate::device::Gpu;
use crate::layout::PAGE_SIZE;

pub(super) const INDICES_A_PAGE: u32 = PAGE_SIZE as u32 * 6;

pub(super) struct Shared {
    pub bindings: wgpu::BindGroupLayout,
    /// Two triangles for each slot of a page.
    pub indices: wgpu::Buffer,
    pub sampler: wgpu::Sampler,
    /// One black texel, which is bound when a view has no light buffer.
    pub darkness: wgpu::TextureView,
    /// The layout of the bind group that holds a material's parameters.
    pub parameters: wgpu::BindGroupLayout,
}

impl Shared {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |ty| {
            (
                ShaderStages::VERTEX_FRAGMENT,
                BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            )
        };
        let table = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let texture = |view_dimension| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        let kinds = [
            uniform,
            (ShaderStages::VERTEX, table.1),
            table,
            table,
            table,
            (ShaderStages::VERTEX, table.1),
            (ShaderStages::FRAGMENT, table.1),
            table,
            (ShaderStages::FRAGMENT, texture(wgpu::TextureViewDimension::D2Array)),
            (ShaderStages::FRAGMENT, sampler),
            (ShaderStages::FRAGMENT, texture(wgpu::TextureViewDimension::D2)),
        ];
        let entries: Vec<_> = (0..)
            .zip(kinds)
            .map(|(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            })
            .collect();
        let label = Some("hitofude quads");
        let bindings = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let indices: Vec<u16> = (0..PAGE_SIZE as u16)
            .flat_map(|slot| [0, 1, 2, 2, 1, 3].map(|corner| slot * 4 + corner))
            .collect();
        Self {
            darkness: gpu
                .texture(
                    "hitofude darkness",
                    glam::UVec2::ONE,
                    wgpu::TextureFormat::Rgba8Unorm,
                    wgpu::TextureUsages::TEXTURE_BINDING,
                )
                .create_view(&Default::default()),
            parameters: gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &[wgpu::BindGroupLayoutEntry {
                    binding: 0,
                    visibility: ShaderStages::FRAGMENT,
                    ty: BindingType::Buffer {
                        ty: wgpu::BufferBindingType::Uniform,
                        has_dynamic_offset: true,
                        min_binding_size: wgpu::BufferSize::new(PARAMETER_BYTES as u64),
                    },
                    count: None,
                }],
            }),
            bindings,
            indices: gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label,
                contents: bytemuck::cast_slice(&indices),
                usage: wgpu::BufferUsages::INDEX,
            }),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }
}
