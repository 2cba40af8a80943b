//! The one pipeline, in a variant for each kind of target, and what every draw shares.

use wgpu::util::DeviceExt;
use wgpu::{BindingType, ShaderStages};

use super::Gpu;
use crate::RenderError;
use crate::batch::layout::{PAGE_SIZE, PageId};
use crate::target::Attachments;

pub(super) const INDICES_A_PAGE: u32 = PAGE_SIZE as u32 * 6;

pub(crate) struct Pipelines {
    pub(super) bindings: wgpu::BindGroupLayout,
    /// Two triangles for each slot of a page.
    pub(super) indices: wgpu::Buffer,
    pub(super) sampler: wgpu::Sampler,
    shader: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    variants: Vec<(Attachments, wgpu::RenderPipeline)>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = |ty| {
            (
                ShaderStages::VERTEX,
                BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            )
        };
        let table = buffer(wgpu::BufferBindingType::Storage { read_only: true });
        let layers = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = buffer(wgpu::BufferBindingType::Uniform);
        let kinds = [
            uniform,
            table,
            table,
            table,
            table,
            (ShaderStages::FRAGMENT, layers),
            (ShaderStages::FRAGMENT, sampler),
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
            layout: gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&bindings)],
                immediate_size: 0,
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
            shader: gpu.shader("hitofude quads", hitofude_shaders::QUADS),
            variants: Vec::new(),
        }
    }

    pub fn for_attachments(
        &mut self,
        gpu: &Gpu,
        attachments: Attachments,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        if let Some((_, pipeline)) = self.variants.iter().find(|(known, _)| *known == attachments) {
            return Ok(pipeline.clone());
        }
        let pipeline =
            gpu.checked(|| self.create(gpu, attachments)).map_err(|error| match error {
                RenderError::Device { cause } => {
                    RenderError::target(format!("{attachments:?}: {cause}"))
                }
                other => other,
            })?;
        self.variants.push((attachments, pipeline.clone()));
        Ok(pipeline)
    }

    fn create(&self, gpu: &Gpu, attachments: Attachments) -> wgpu::RenderPipeline {
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("hitofude quads"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<PageId>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![0 => Uint32],
                })],
            },
            primitive: Default::default(),
            depth_stencil: attachments.depth_stencil.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: format.has_depth_aspect().then_some(false),
                depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: attachments.samples,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.shader,
                entry_point: Some(if attachments.color.has_srgb_suffix() {
                    "fragment_for_srgb"
                } else {
                    "fragment"
                }),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: attachments.color,
                    // With premultiplied colour, alpha 0 turns this into additive blending.
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
