//! One camera's buffers on the GPU, and the draw that is made from them.

use std::sync::Arc;

use glam::UVec2;
use hitofude_scene::Blend;
use hitofude_scene::sync::NodeIndex;

use super::features::Features;
use super::passes::{ComputeQueue, Draw, DrawCall, LightBuffer, SmallPicture};
use super::pipelines::{Pipelines, Variant};
use super::scene_buffers::SceneBuffers;
use super::shared::Shared;
use super::vertices::{Source, Vertices};
use super::view_clips::ViewClips;
use crate::atlas::TextureArray;
use crate::camera::{Enlargement, ViewParams};
use crate::cull::DrawList;
use crate::device::Gpu;
use crate::diagnostics::Diagnostics;
use crate::layout::ViewUniform;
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
    pub features: Features,
    pub pipelines: &'a mut Pipelines,
    pub compute: &'a mut ComputeQueue,
    pub diagnostics: &'a mut Diagnostics,
    pub splits: &'a mut Vec<(NodeIndex, SplitReason)>,
}

pub(crate) struct ViewBuffers {
    uniform_buffer: wgpu::Buffer,
    sent_uniform: Option<ViewUniform>,
    vertices: Vertices,
    clips: ViewClips,
    /// The draw's bind group, after what it was made for: the generations of the texture array and of the scene's
    /// buffers, the tier of the shader, the clips and the light buffer.
    bindings: Option<([u32; 3], [wgpu::TextureView; 2], wgpu::BindGroup)>,
    /// It exists while the scene has any light or occluder.
    pub lighting: Option<Box<LightBuffer>>,
    small_picture: Option<SmallPicture>,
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
            sent_uniform: None,
            vertices: Vertices::new(gpu),
            clips: ViewClips::default(),
            bindings: None,
            lighting: None,
            small_picture: None,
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
        let before = self.sent_uniform.replace(*uniform);
        if before != Some(*uniform) {
            gpu.write(&self.uniform_buffer, 0, bytemuck::bytes_of(uniform), stats);
            if before.is_none_or(|before| {
                *uniform
                    != ViewUniform {
                        seconds: uniform.seconds,
                        looped_seconds: uniform.looped_seconds,
                        ..before
                    }
            }) {
                self.vertices.outdate();
            }
        }
        new_list.inspect(|list| self.vertices.set_list(gpu, list, stats));
    }

    /// Makes the vertices of `draw`, which is this view's latest, again with everything `scale` times as
    /// large. Submit that and the draw, and then call [`Self::undo_rescale`].
    #[cfg(feature = "window")]
    pub fn rescale(
        &mut self,
        draw: &Draw,
        scale: f32,
        (gpu, buffers, textures): (&Gpu, &SceneBuffers, &TextureArray),
        pipelines: &mut Pipelines,
        compute: &mut ComputeQueue,
    ) -> Result<(), RenderError> {
        let Some(sent) = self.sent_uniform.filter(|_| scale != 1.0) else { return Ok(()) };
        let center = sent.center_on_target();
        let scaled = ViewUniform {
            light_corner: center + (sent.light_corner - center) * scale,
            light_scale: sent.light_scale / scale,
            x_axis: sent.x_axis * scale,
            y_axis: sent.y_axis * scale,
            snap_scale: sent.snap_scale * scale,
            ..sent
        };
        gpu.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(&scaled));
        self.vertices.outdate();
        self.project((gpu, buffers, textures), draw.features, pipelines, compute)
    }

    #[cfg(feature = "window")]
    pub fn undo_rescale(&mut self, gpu: &Gpu) {
        self.sent_uniform
            .inspect(|it| gpu.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(it)));
        self.vertices.outdate();
    }

    /// Makes the draw; `None` if it would draw nothing.
    pub fn draw(&mut self, mut inputs: DrawInputs<'_>) -> Result<Option<Draw>, RenderError> {
        let DrawInputs { gpu, params, list, textures, buffers, features, .. } = inputs;
        let pipeline = inputs
            .pipelines
            .plain(gpu, Variant::new(params.attachments, features, Blend::Normal))?;
        let entries = list.pages().len() as u32;
        let quads = u32::from(!params.draws_background)..list.quads_before(entries);
        let Some(scissor) = params.scissor.filter(|_| !quads.is_empty()) else { return Ok(None) };
        let first_change = list.quads_before(list.runs().first().map_or(entries, |run| run.start));
        let plain = DrawCall { pipeline, quads: quads.start..first_change };
        self.list_later_calls(&mut inputs, !plain.quads.is_empty())?;

        self.project((gpu, buffers, textures), features, inputs.pipelines, inputs.compute)?;
        let shared = &mut inputs.pipelines.shared;
        Ok(Some(Draw {
            first_call: plain,
            later_calls: Arc::clone(&self.later_calls),
            indices: shared.indices(gpu, quads.end.into())?,
            bindings: self.bindings(gpu, shared, (buffers, textures), features),
            vertices: self.vertices.buffer().clone(),
            features,
            quads: list.quad_count(),
            scissor,
            target_size: params.target_size,
        }))
    }

    /// The picture that a low-resolution camera's own draw goes to, and the draw that enlarges it.
    pub fn enlarge(
        &mut self,
        (gpu, pipelines): (&Gpu, &mut Pipelines),
        (params, enlargement): (&ViewParams, Enlargement),
        stats: &mut FrameStats,
    ) -> Result<(wgpu::TextureView, Draw), RenderError> {
        let picture = SmallPicture::fit(&mut self.small_picture, gpu, pipelines, params)?;
        let draw =
            picture.draw((gpu, pipelines), enlargement, self.vertices.buffer().clone(), stats)?;
        Ok((picture.view.clone(), draw))
    }

    /// A draw of one clear quad on one pixel, for a warm-up.
    pub(super) fn empty_draw(
        &mut self,
        (gpu, buffers, textures): (&Gpu, &SceneBuffers, &TextureArray),
        features: Features,
        pipeline: wgpu::RenderPipeline,
        pipelines: &mut Pipelines,
        compute: &mut ComputeQueue,
    ) -> Result<Draw, RenderError> {
        let uncounted = &mut FrameStats::default();
        self.vertices.set_list(gpu, &DrawList::background_only(), uncounted);
        self.project((gpu, buffers, textures), features, pipelines, compute)?;
        Ok(Draw {
            first_call: DrawCall { pipeline, quads: 0..1 },
            later_calls: Arc::default(),
            indices: pipelines.shared.indices(gpu, 1)?,
            bindings: self.bindings(gpu, &pipelines.shared, (buffers, textures), features),
            vertices: self.vertices.buffer().clone(),
            features,
            quads: 0,
            scissor: (UVec2::ZERO, UVec2::ONE),
            target_size: UVec2::ONE,
        })
    }

    /// Queues the making of the vertices and the clips, if they are out of date.
    #[inline]
    fn project(
        &mut self,
        (gpu, buffers, textures): (&Gpu, &SceneBuffers, &TextureArray),
        features: Features,
        pipelines: &mut Pipelines,
        compute: &mut ComputeQueue,
    ) -> Result<(), RenderError> {
        let source = Source { gpu, uniform: &self.uniform_buffer, buffers, textures, features };
        if self.vertices.update(&source, pipelines, compute)? && features.contains(Features::CLIPS)
        {
            self.clips.update(&source, pipelines, compute)?;
        }
        Ok(())
    }

    #[inline]
    fn bindings(
        &mut self,
        gpu: &Gpu,
        shared: &Shared,
        (buffers, textures): (&SceneBuffers, &TextureArray),
        features: Features,
    ) -> wgpu::BindGroup {
        use wgpu::BindingResource::{Sampler, TextureView};
        let light = self.lighting.as_ref().and_then(|it| it.view()).unwrap_or(&shared.darkness);
        // With no clips, any table will do in their place.
        let clips = self.clips.table().unwrap_or(textures.frame_table());
        let (tier, views) = (features.tier(), [clips, light]);
        let purpose = [textures.generation, buffers.generation, tier as u32];
        self.bindings
            .take_if(|(made_for, bound, _)| (*made_for, bound.each_ref()) != (purpose, views));
        let (.., bindings) = self.bindings.get_or_insert_with(|| {
            let (uniform, frames) =
                (self.uniform_buffer.as_entire_binding(), TextureView(textures.frame_table()));
            let (layers, sampler) = (TextureView(textures.view()), Sampler(&shared.sampler));
            let ([clips, light], [.., tracks, _]) = (views.map(TextureView), buffers.bindings());
            let layout = &shared.draws[tier];
            let bindings = match tier {
                0 => gpu.bind_group(layout, [uniform, layers, sampler]),
                1 => gpu.bind_group(layout, [uniform, frames, layers, sampler, clips, light]),
                _ => {
                    gpu.bind_group(layout, [uniform, frames, layers, sampler, clips, light, tracks])
                }
            };
            (purpose, views.map(Clone::clone), bindings)
        });
        bindings.clone()
    }

    /// Makes a call for each run of the list. Each call that follows another is recorded as a split.
    fn list_later_calls(
        &mut self,
        inputs: &mut DrawInputs<'_>,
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
            let variant = Variant::new(inputs.params.attachments, inputs.features, blend);
            let custom = material.and_then(|material| {
                let pipeline = inputs.pipelines.material(gpu, material, variant);
                let refuse =
                    |cause| format!("the material {} was left out: {cause}", material.name());
                pipeline.map_err(|cause| inputs.diagnostics.warn(run.node, || refuse(cause))).ok()
            });
            let pipeline = custom.map_or_else(|| inputs.pipelines.plain(gpu, variant), Ok)?;
            let end = runs.get(index + 1).map_or(list.pages().len() as u32, |next| next.start);
            let quads = list.quads_before(run.start)..list.quads_before(end);
            calls.push(DrawCall { pipeline, quads });
        }
        Ok(())
    }
}
