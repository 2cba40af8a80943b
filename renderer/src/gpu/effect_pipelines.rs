//! The pipelines for the steps of effects. Each is compiled on its first use, or by a warm-up.

use hitofude_shaders::{EFFECTS, Stages};

use super::shared::PICTURE_FORMAT;
use crate::RenderError;
use crate::device::Gpu;
use crate::layout::GpuStep;

const VECTORS: usize = size_of::<GpuStep>() / 16;

#[derive(Default)]
pub(crate) struct EffectPipelines {
    module: Option<wgpu::ShaderModule>,
    by_kind: [Option<wgpu::RenderPipeline>; EFFECTS.len()],
}

impl EffectPipelines {
    /// `kind` is a place in [`EFFECTS`]. Every step has the same `bindings` as `looks.wgsl`.
    pub(super) fn get(
        &mut self,
        gpu: &Gpu,
        kind: usize,
        bindings: &wgpu::BindGroupLayout,
    ) -> Result<wgpu::RenderPipeline, RenderError> {
        if let Some(pipeline) = &self.by_kind[kind] {
            return Ok(pipeline.clone());
        }
        let program = &EFFECTS[kind];
        let (Stages::Render(vertex, fragment) | Stages::Compute(vertex @ fragment)) =
            program.stages;
        let attributes: [_; VECTORS] = std::array::from_fn(|at| wgpu::VertexAttribute {
            format: wgpu::VertexFormat::Float32x4,
            offset: 16 * at as u64,
            shader_location: at as u32,
        });
        let pipeline = gpu.checked(|| {
            let module = &*self.module.get_or_insert_with(|| gpu.shader("effects", program.source));
            gpu.render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(program.name),
                layout: Some(&gpu.pipeline_layout(&[bindings])),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<GpuStep>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &attributes,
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
                    compilation_options: Default::default(),
                    targets: &[Some(PICTURE_FORMAT.into())],
                }),
                multiview_mask: None,
                cache: None,
            })
        })?;
        Ok(self.by_kind[kind].insert(pipeline).clone())
    }
}
