//! The pipelines that draw quads: the plain one and those of materials, each in several variants.

use hitofude_scene::{Blend, Material};

use super::materials;
use super::shared::Shared;
use crate::RenderError;
use crate::device::Gpu;
use crate::layout::PageId;
use crate::target::Attachments;

/// How many compiled materials are kept. Past that, the one unused for longest is dropped.
const MAX_PROGRAMS: usize = 256;

/// What, besides its shader, tells one pipeline from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    pub attachments: Attachments,
    pub clipped: bool,
    pub lit: bool,
    pub parallax: bool,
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
    pub(super) shared: Shared,
    plain: Program,
    special: Vec<Program>,
    /// The programs of materials, with the most recently used one last.
    custom: Vec<(Material, Result<Program, String>)>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let shared = Shared::new(gpu);
        Self {
            plain: Program {
                module: gpu.shader("hitofude quads", hitofude_shaders::QUADS),
                layout: pipeline_layout(gpu, &[Some(&shared.bindings)]),
                entries: ["vertex", "fragment"],
                variants: Vec::new(),
            },
            special: Vec::new(),
            custom: Vec::new(),
            shared,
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
                            &[Some(&self.shared.bindings), Some(&self.shared.parameters)],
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

/// Why a wgpu call failed. The error's first source only names the call, so it is left out.
fn cause_of(error: wgpu::Error) -> String {
    use std::error::Error;
    let causes = std::iter::successors(error.source(), |&cause| cause.source()).skip(1);
    let causes = causes.map(ToString::to_string).reduce(|all, next| all + ": " + &next);
    causes.unwrap_or_else(|| error.to_string())
}

/// The blend state for premultiplied colour. With the normal one, a source whose alpha is 0 is added.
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
        let pipeline = gpu.catch(|| self.create(gpu, variant)).map_err(cause_of);
        self.variants.push((variant, pipeline.clone()));
        pipeline
    }

    fn create(
        &self,
        gpu: &Gpu,
        Variant { attachments, clipped, lit, parallax, blend }: Variant,
    ) -> wgpu::RenderPipeline {
        let constants = [
            ("0", clipped),
            ("1", attachments.color.has_srgb_suffix()),
            ("2", lit),
            ("3", parallax),
        ];
        let constants = &constants.map(|(id, on)| (id, f64::from(on)));
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("hitofude quads"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(self.entries[0]),
                compilation_options: options.clone(),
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
                compilation_options: options,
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
