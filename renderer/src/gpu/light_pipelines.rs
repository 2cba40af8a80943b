//! The pipelines that make light buffers. Each is compiled on its first use, or by a warm-up.

use hitofude_shaders::{LIGHT, LIGHT_DIRECTIONS, SMOOTH, Stages};

use super::shared::LIGHT_FORMAT;
use crate::RenderError;
use crate::device::Gpu;
use crate::lights::Job;

#[derive(Default)]
pub(crate) struct LightPipelines {
    /// By variant: for a light buffer of one plane, and then for one of three.
    tracing: [[Option<wgpu::RenderPipeline>; 1 << LIGHT.switches.len()]; 2],
    smoothing: Option<wgpu::RenderPipeline>,
}

fn cached(
    slot: &mut Option<wgpu::RenderPipeline>,
    gpu: &Gpu,
    create: impl FnOnce() -> wgpu::RenderPipeline,
) -> Result<wgpu::RenderPipeline, RenderError> {
    match slot {
        Some(pipeline) => Ok(pipeline.clone()),
        None => Ok(slot.insert(gpu.checked(create)?).clone()),
    }
}

impl LightPipelines {
    pub fn warm_up(&mut self, gpu: &Gpu, with_directions: bool) -> Result<(), RenderError> {
        for variant in LIGHT.variants() {
            self.tracing(gpu, variant, false)?;
            self.tracing(gpu, variant, with_directions)?;
        }
        self.smoothing(gpu).map(drop)
    }

    pub(super) fn tracing(
        &mut self,
        gpu: &Gpu,
        variant: u32,
        has_directions: bool,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        cached(&mut self.tracing[usize::from(has_directions)][variant as usize], gpu, || {
            let (program, planes) = if has_directions { (LIGHT_DIRECTIONS, 3) } else { (LIGHT, 1) };
            let (Stages::Render(_, fragment) | Stages::Compute(fragment)) = program.stages;
            let sum = wgpu::BlendComponent {
                dst_factor: wgpu::BlendFactor::One,
                ..wgpu::BlendComponent::OVER
            };
            let target = wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState { color: sum, alpha: sum }),
                ..LIGHT_FORMAT.into()
            };
            let module = &gpu.shader(program.name, program.source);
            gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&program.variant_name(variant)),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<Job>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &wgpu::vertex_attr_array![0 => Uint32x4],
                    })],
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &Vec::from_iter(program.constants(variant)),
                        ..Default::default()
                    },
                    targets: &vec![Some(target); planes],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    pub(super) fn smoothing(&mut self, gpu: &Gpu) -> Result<wgpu::RenderPipeline, RenderError> {
        cached(&mut self.smoothing, gpu, || gpu.cover_pipeline(&SMOOTH, LIGHT_FORMAT.into(), 1))
    }
}
