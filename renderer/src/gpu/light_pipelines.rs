//! The pipelines that make light buffers. Each is compiled on its first use, or by a warm-up.

use hitofude_scene::Blend;
use hitofude_shaders::{LIGHT, SMOOTH};

use super::pipelines::blend_state;
use super::shared::LIGHT_FORMAT;
use crate::RenderError;
use crate::device::Gpu;
use crate::lights::Job;

#[derive(Default)]
pub(crate) struct LightPipelines {
    /// The second one has the code for concave occluders that are lit inside.
    tracing: [Option<wgpu::RenderPipeline>; 2],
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
    pub fn warm_up(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        self.tracing(gpu, false)?;
        self.tracing(gpu, true)?;
        self.smoothing(gpu).map(drop)
    }

    pub(super) fn tracing(
        &mut self,
        gpu: &Gpu,
        no_self_shadow: bool,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        cached(&mut self.tracing[usize::from(no_self_shadow)], gpu, || {
            let module = &gpu.shader(LIGHT.name, LIGHT.source);
            gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(LIGHT.name),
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
                    entry_point: None,
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &[("0", f64::from(no_self_shadow))],
                        ..Default::default()
                    },
                    targets: &[Some(wgpu::ColorTargetState {
                        blend: Some(blend_state(Blend::Add)),
                        ..LIGHT_FORMAT.into()
                    })],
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
