//! One camera's buffers on the GPU, and the draw that is made from them.

use std::sync::Arc;

use hitofude_scene::Blend;
use hitofude_scene::sync::NodeIndex;

use super::materials::ParameterBuffer;
use super::passes::{Draw, DrawCall, LightBuffer};
use super::pipelines::{Pipelines, Variant, blend_state};
use super::scene_buffers::SceneBuffers;
use crate::atlas::TextureArray;
use crate::camera::ViewParams;
use crate::cull::DrawList;
use crate::device::Gpu;
use crate::diagnostics::Diagnostics;
use crate::layout::{PageId, ViewUniform};
use crate::retained::RetainedScene;
use crate::{FrameStats, RenderError, SplitReason};

/// What a view's draw is made from besides its own buffers, and where its by-products go.
pub(crate) struct DrawInputs<'a> {
    pub gpu: &'a Gpu,
    pub params: &'a ViewParams,
    pub list: &'a DrawList,
    pub retained: &'a RetainedScene,
    pub buffers: &'a SceneBuffers,
    pub textures: &'a TextureArray,
    pub pipelines: &'a mut Pipelines,
    pub diagnostics: &'a mut Diagnostics,
    pub splits: &'a mut Vec<(NodeIndex, SplitReason)>,
    pub stats: &'a mut FrameStats,
}

pub(crate) struct ViewBuffers {
    uniform_buffer: wgpu::Buffer,
    list_buffer: wgpu::Buffer,
    /// What those two buffers hold.
    sent_uniform: Option<ViewUniform>,
    sent_list: Vec<PageId>,
    /// The bind group, after what it was made for: the generations of the scene's buffers and of the
    /// texture array, and the light buffer.
    bindings: Option<([u32; 2], wgpu::TextureView, wgpu::BindGroup)>,
    /// It exists while the scene has any light or occluder.
    pub lighting: Option<Box<LightBuffer>>,
    parameters: ParameterBuffer,
    /// Shared with the latest draw. Its memory is used again once that draw is dropped.
    later_calls: Arc<Vec<DrawCall>>,
}

impl ViewBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            uniform_buffer: gpu.buffer(
                "hitofude camera",
                size_of::<ViewUniform>() as u64,
                wgpu::BufferUsages::UNIFORM,
            ),
            list_buffer: list_buffer(gpu, 1024),
            sent_uniform: None,
            sent_list: Vec::new(),
            bindings: None,
            lighting: None,
            parameters: ParameterBuffer::default(),
            later_calls: Arc::default(),
        }
    }

    pub fn has_lights(&self) -> bool {
        self.lighting.as_ref().is_some_and(|it| it.view().is_some())
    }

    /// Sends the camera if it changed, and the part of `new_list` that differs from the last list.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        uniform: &ViewUniform,
        new_list: Option<&DrawList>,
        stats: &mut FrameStats,
    ) {
        if self.sent_uniform.replace(*uniform) != Some(*uniform) {
            gpu.write(&self.uniform_buffer, 0, bytemuck::bytes_of(uniform), stats);
        }
        let Some(pages) =
            new_list.map(DrawList::pages).filter(|it| !self.sent_list.starts_with(it))
        else {
            return;
        };
        if size_of_val(pages) as u64 > self.list_buffer.size() {
            self.list_buffer = list_buffer(gpu, size_of_val(pages).next_power_of_two());
            self.sent_list.clear();
        }
        let differs = |at: &usize| self.sent_list.get(*at) != Some(&pages[*at]);
        if let (Some(first), Some(last)) =
            ((0..pages.len()).find(differs), (0..pages.len()).rfind(differs))
        {
            gpu.write(
                &self.list_buffer,
                first * size_of::<PageId>(),
                bytemuck::cast_slice(&pages[first..=last]),
                stats,
            );
        }
        self.sent_list.clear();
        self.sent_list.extend_from_slice(pages);
    }

    /// Runs `draw`, which must submit what it records, with everything `scale` times as large.
    #[cfg(feature = "window")]
    pub fn while_scaled(&self, gpu: &Gpu, scale: f32, draw: impl FnOnce()) {
        let Some(sent) = self.sent_uniform.filter(|_| scale != 1.0) else { return draw() };
        let center = sent.center_on_target();
        let scaled = ViewUniform {
            light_corner: center + (sent.light_corner - center) * scale,
            light_scale: sent.light_scale / scale,
            x_axis: sent.x_axis * scale,
            y_axis: sent.y_axis * scale,
            pixels_per_unit: sent.pixels_per_unit * scale,
            ..sent
        };
        gpu.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(&scaled));
        draw();
        gpu.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(&sent));
    }

    /// Makes the draw; `None` if it would draw nothing.
    pub fn draw(&mut self, mut inputs: DrawInputs<'_>) -> Result<Option<Draw>, RenderError> {
        let DrawInputs { gpu, params, list, retained, textures, buffers, .. } = inputs;
        let variant = Variant {
            attachments: params.attachments,
            clipped: retained.has_clips(),
            parallax: retained.parts().palette.has_parallax(),
            lit: params.lit,
            blend: blend_state(Blend::Normal),
        };
        let pipeline = inputs.pipelines.plain(gpu, variant)?;
        let pages = u32::from(!params.draws_background)..list.pages().len() as u32;
        let Some(scissor) = params.scissor.filter(|_| !pages.is_empty()) else { return Ok(None) };
        let first_change = list.runs().first().map_or(pages.end, |run| run.start);
        let plain = DrawCall { pipeline, pages: pages.start..first_change, parameters: None };
        self.list_later_calls(&mut inputs, variant, !plain.pages.is_empty())?;

        let shared = &inputs.pipelines.shared;
        let generations = [buffers.generation, textures.generation];
        let light = self.lighting.as_ref().and_then(|it| it.view()).unwrap_or(&shared.darkness);
        self.bindings.take_if(|(made_for, bound, _)| *made_for != generations || bound != light);
        let (.., bindings) = self.bindings.get_or_insert_with(|| {
            let [quads, offsets, bases, tints, pages, clips, parallax] = buffers.bindings();
            let layers = wgpu::BindingResource::TextureView(&textures.view);
            let sampler = wgpu::BindingResource::Sampler(&shared.sampler);
            let resources = [
                self.uniform_buffer.as_entire_binding(),
                quads,
                offsets,
                bases,
                tints,
                pages,
                clips,
                parallax,
                layers,
                sampler,
                wgpu::BindingResource::TextureView(light),
            ];
            (generations, light.clone(), gpu.bind_group(&shared.bindings, resources))
        });
        Ok(Some(Draw {
            first_call: plain,
            later_calls: Arc::clone(&self.later_calls),
            bindings: bindings.clone(),
            parameters: self.parameters.bindings(),
            indices: shared.indices.clone(),
            list: self.list_buffer.clone(),
            quads: list.quad_count(),
            scissor,
            target_size: params.target_size,
        }))
    }

    /// Makes a call for each run of the list. Each call that follows another is recorded as a split.
    fn list_later_calls(
        &mut self,
        inputs: &mut DrawInputs<'_>,
        plain: Variant,
        after_plain: bool,
    ) -> Result<(), RenderError> {
        let (gpu, list, keys) = (inputs.gpu, inputs.list, inputs.retained.parts().batch_keys);
        let (runs, calls) = (list.runs(), Arc::make_mut(&mut self.later_calls));
        calls.clear();
        for (index, run) in runs.iter().enumerate() {
            let key = keys.get(run.batch_key);
            let material = key.and_then(|key| key.material.as_ref());
            if index > 0 || after_plain {
                inputs.splits.push(list.split_before(keys, index));
            }

            let blend = key.map_or(Blend::Normal, |key| key.blend);
            // A quad that multiplies is not lit, since what lies behind it has been lit already.
            let lit = plain.lit && blend != Blend::Multiply;
            let variant = Variant { blend: blend_state(blend), lit, ..plain };
            let custom = material.and_then(|material| {
                let pipeline = inputs.pipelines.custom(gpu, material, variant);
                let refuse =
                    |cause| format!("the material {} was left out: {cause}", material.name());
                let pipeline = pipeline
                    .map_err(|cause| inputs.diagnostics.warn(run.node, || refuse(cause)))
                    .ok()?;
                Some((pipeline, Some(self.parameters.push(material))))
            });
            let (pipeline, parameters) = match custom {
                Some(custom) => custom,
                None => (inputs.pipelines.plain(gpu, variant)?, None),
            };
            let end = runs.get(index + 1).map_or(list.pages().len() as u32, |next| next.start);
            calls.push(DrawCall { pipeline, pages: run.start..end, parameters });
        }
        self.parameters.upload(gpu, &inputs.pipelines.shared.parameters, inputs.stats);
        Ok(())
    }
}

fn list_buffer(gpu: &Gpu, bytes: usize) -> wgpu::Buffer {
    gpu.buffer("hitofude draw list", bytes as u64, wgpu::BufferUsages::VERTEX)
}
