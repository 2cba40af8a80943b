//! The one pipeline and those of materials, in variants, and what every draw shares.

use wgpu::util::DeviceExt;
use wgpu::{BindingType, ShaderStages};

use hitofude_scene::{Blend, Material};

use super::Gpu;
use super::materials::{self, ARGUMENT_BYTES};
use crate::RenderError;
use crate::batch::layout::{PAGE_SIZE, PageId};
use crate::target::Attachments;

pub(super) const INDICES_A_PAGE: u32 = PAGE_SIZE as u32 * 6;

/// Compiled materials that are kept. Past that, the one unused for longest goes.
const MAX_PROGRAMS: usize = 256;

/// What, besides its shader, tells one pipeline from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    pub attachments: Attachments,
    pub clipped: bool,
    pub lit: bool,
    pub blend: wgpu::BlendState,
}

/// A shader, and the pipelines that have been made of it.
struct Program {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    /// The vertex and the fragment entry point.
    entries: [&'static str; 2],
    variants: Vec<(Variant, Result<wgpu::RenderPipeline, String>)>,
}

pub(crate) struct Pipelines {
    pub(super) bindings: wgpu::BindGroupLayout,
    /// Two triangles for each slot of a page.
    pub(super) indices: wgpu::Buffer,
    pub(super) sampler: wgpu::Sampler,
    /// In place of a light buffer: one black texel.
    pub(super) darkness: wgpu::TextureView,
    /// For a material's parameters.
    pub(super) arguments: wgpu::BindGroupLayout,
    plain: Program,
    special: Vec<Program>,
    /// The most recently used is last.
    custom: Vec<(Material, Result<Program, String>)>,
}

impl Pipelines {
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
            (ShaderStages::VERTEX, table.1),
            (ShaderStages::VERTEX, table.1),
            (ShaderStages::FRAGMENT, table.1),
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
            plain: Program {
                module: gpu.shader("hitofude quads", hitofude_shaders::QUADS),
                layout: pipeline_layout(gpu, &[Some(&bindings)]),
                entries: ["vertex", "fragment"],
                variants: Vec::new(),
            },
            special: Vec::new(),
            custom: Vec::new(),
            darkness: gpu
                .texture(
                    "hitofude darkness",
                    glam::UVec2::ONE,
                    wgpu::TextureFormat::Rgba8Unorm,
                    wgpu::TextureUsages::TEXTURE_BINDING,
                )
                .create_view(&Default::default()),
            arguments: gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &[wgpu::BindGroupLayoutEntry {
                    binding: 0,
                    visibility: ShaderStages::FRAGMENT,
                    ty: BindingType::Buffer {
                        ty: wgpu::BufferBindingType::Uniform,
                        has_dynamic_offset: true,
                        min_binding_size: wgpu::BufferSize::new(ARGUMENT_BYTES as u64),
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

    pub(super) fn plain(
        &mut self,
        gpu: &Gpu,
        variant: Variant,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        let unusable = |cause| RenderError::target(format!("{:?}: {cause}", variant.attachments));
        self.plain.pipeline(gpu, variant).map_err(unusable)
    }

    /// The plain pipeline with another of its shader's fragment entry points.
    pub(super) fn special(
        &mut self,
        gpu: &Gpu,
        fragment: &'static str,
        variant: Variant,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        let known = self.special.iter().position(|program| program.entries[1] == fragment);
        let index = known.unwrap_or_else(|| {
            let Program { module, layout, entries: [vertex, _], .. } = &self.plain;
            let (module, layout, entries) = (module.clone(), layout.clone(), [*vertex, fragment]);
            self.special.push(Program { module, layout, entries, variants: Vec::new() });
            self.special.len() - 1
        });
        self.special[index].pipeline(gpu, variant).map_err(RenderError::target)
    }

    /// Fails with the compiler's message.
    pub(super) fn custom(
        &mut self,
        gpu: &Gpu,
        material: &Material,
        variant: Variant,
    ) -> Result<wgpu::RenderPipeline, String> {
        let known =
            self.custom.iter().rposition(|(known, _)| materials::same_program(known, material));
        let (material, mut program) =
            known.map(|index| self.custom.remove(index)).unwrap_or_else(|| {
                let compile = |wgsl: String| {
                    Ok(Program {
                        module: materials::compile(gpu, material, &wgsl)?,
                        layout: pipeline_layout(
                            gpu,
                            &[Some(&self.bindings), Some(&self.arguments)],
                        ),
                        entries: materials::ENTRY_POINTS,
                        variants: Vec::new(),
                    })
                };
                (material.clone(), materials::compose(material).and_then(compile))
            });
        let pipeline = program
            .as_mut()
            .map_err(|cause| cause.clone())
            .and_then(|it| it.pipeline(gpu, variant));
        self.custom.drain(..usize::from(self.custom.len() == MAX_PROGRAMS));
        self.custom.push((material, program));
        pipeline
    }
}

fn pipeline_layout(
    gpu: &Gpu,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    let label = Some("hitofude quads");
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts,
        immediate_size: 0,
    })
}

/// wgpu's message, without the lines that only say which call failed.
fn cause_of(error: RenderError) -> String {
    let message = if let RenderError::Device { cause } = error { cause } else { error.to_string() };
    let is_preamble = |line: &&str| {
        let line = line.trim();
        ["", "Validation Error", "Caused by:"].contains(&line) || line.starts_with("In Device::")
    };
    message.lines().skip_while(is_preamble).collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// For premultiplied colour. In the plain state, alpha 0 already adds.
pub(super) fn blend_state(blend: Blend) -> wgpu::BlendState {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
    let component = |src_factor, dst_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        ..wgpu::BlendComponent::OVER
    };
    let over = wgpu::BlendComponent::OVER;
    match blend {
        Blend::Add => wgpu::BlendState { color: component(One, One), alpha: component(Zero, One) },
        Blend::Multiply => wgpu::BlendState {
            color: component(Dst, OneMinusSrcAlpha),
            alpha: component(Zero, One),
        },
        Blend::Screen => wgpu::BlendState { color: component(One, OneMinusSrc), alpha: over },
        _ => wgpu::BlendState { color: over, alpha: over },
    }
}

impl Program {
    fn pipeline(&mut self, gpu: &Gpu, variant: Variant) -> Result<wgpu::RenderPipeline, String> {
        if let Some((_, pipeline)) = self.variants.iter().find(|(known, _)| *known == variant) {
            return pipeline.clone();
        }
        let pipeline = gpu.checked(|| self.create(gpu, variant)).map_err(cause_of);
        self.variants.push((variant, pipeline.clone()));
        pipeline
    }

    fn create(
        &self,
        gpu: &Gpu,
        Variant { attachments, clipped, lit, blend }: Variant,
    ) -> wgpu::RenderPipeline {
        let constants = [("0", clipped), ("1", attachments.color.has_srgb_suffix()), ("2", lit)];
        let constants = &constants.map(|(id, on)| (id, f64::from(on)));
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("hitofude quads"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(self.entries[0]),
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
                module: &self.module,
                entry_point: Some(self.entries[1]),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
                targets: &[Some(wgpu::ColorTargetState {
                    format: attachments.color,
                    blend: Some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
