//! One camera's buffers on the GPU, and the draw that is made from them.

use std::sync::Arc;

use glam::UVec2;
use hitofude_scene::sync::NodeIndex;

use super::features::Features;
use super::passes::{ComputeQueue, Draw, DrawCall, LightBuffer, PicturePasses, SmallPicture};
use super::pipelines::Pipelines;
use super::scene_buffers::SceneBuffers;
use super::scratch::Scratch;
use super::shared::Shared;
use super::timer::GpuTimer;
use super::vertices::{Source, Vertices};
use super::view_clips::ViewClips;
use super::view_pictures::{Destinations, ViewPictures};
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
    /// These four are only for a view with pictures, whose passes are submitted after the light pass.
    pub scratch: &'a mut Scratch,
    pub timer: &'a mut GpuTimer,
    pub lighting: &'a mut Option<wgpu::CommandBuffer>,
    pub stats: &'a mut FrameStats,
}

pub(crate) struct ViewBuffers {
    uniform_buffer: wgpu::Buffer,
    sent_uniform: Option<ViewUniform>,
    vertices: Vertices,
    clips: ViewClips,
    /// The draw's bind group, after what it was made for: the generations of the texture array and of the scene's
    /// buffers, the tier of the shader, and its own [textures](Self::textures).
    bindings: Option<([u32; 3], [wgpu::TextureView; 6], wgpu::BindGroup)>,
    /// It exists while the scene has any light or occluder.
    pub lighting: Option<Box<LightBuffer>>,
    /// It exists while the scene has any layer or backdrop, or the camera any effect.
    pub pictures: Option<Box<ViewPictures>>,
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
            pictures: None,
            small_picture: None,
            later_calls: Arc::default(),
        }
    }

    /// The memory of its vertices.
    pub fn bytes(&self) -> u64 {
        self.vertices.buffer().size()
    }

    pub fn has_lights(&self) -> bool {
        self.lighting.as_ref().is_some_and(|it| it.planes().is_some())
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
        self.pictures.iter().for_each(|it| it.zoom(gpu, center * (1.0 - scale), scale));
        self.vertices.outdate();
        self.project((gpu, buffers, textures), draw.features, pipelines, compute)
    }

    #[cfg(feature = "window")]
    pub fn undo_rescale(&mut self, gpu: &Gpu) {
        self.sent_uniform
            .inspect(|it| gpu.queue.write_buffer(&self.uniform_buffer, 0, bytemuck::bytes_of(it)));
        self.pictures.iter().for_each(|it| it.zoom(gpu, glam::Vec2::ZERO, 1.0));
        self.vertices.outdate();
    }

    /// Makes the draw, and submits the passes of any pictures that it shows anew. `None` if it would draw nothing.
    pub fn draw(&mut self, mut inputs: DrawInputs<'_>) -> Result<Option<Draw>, RenderError> {
        let DrawInputs { gpu, params, list, retained, textures, buffers, features, .. } = inputs;
        let keys = retained.parts().batch_keys;
        let pipeline = inputs.pipelines.for_run(
            gpu,
            (keys, None),
            (params.attachments, features),
            inputs.diagnostics,
        )?;
        let destinations = self
            .pictures
            .as_mut()
            .map(|it| it.upload(gpu, inputs.scratch, inputs.stats))
            .transpose()?
            .flatten();
        let section =
            self.pictures.as_ref().and_then(|it| it.planner.plan.camera_section).unwrap_or(0);
        let all =
            u32::from(!params.draws_background)..list.quads_before(list.entries().len() as u32);
        let Some(scissor) = params.scissor.filter(|_| !all.is_empty()) else { return Ok(None) };
        let quads =
            list.calls(section).next().map_or(0..0, |(_, it)| it.start.max(all.start)..it.end);
        let plain = DrawCall { pipeline, quads };
        self.list_later_calls(&mut inputs, section, !plain.quads.is_empty())?;

        self.project((gpu, buffers, textures), features, inputs.pipelines, inputs.compute)?;
        let shared = &mut inputs.pipelines.shared;
        let draw = Draw {
            first_call: plain,
            later_calls: Arc::clone(&self.later_calls),
            indices: shared.indices(gpu, all.end.into())?,
            bindings: self.bindings(gpu, shared, (buffers, textures), features),
            vertices: self.vertices.buffer().clone(),
            features,
            quads: list.quad_count(),
            scissor,
            target_size: params.target_size,
        };
        if let Some(destinations) = destinations {
            self.draw_pictures(inputs, &draw, &destinations)?;
        }
        Ok(Some(draw))
    }

    #[cold]
    fn draw_pictures(
        &self,
        inputs: DrawInputs<'_>,
        draw: &Draw,
        destinations: &Destinations,
    ) -> Result<(), RenderError> {
        let DrawInputs {
            gpu,
            params,
            list,
            retained,
            textures,
            pipelines,
            compute,
            diagnostics,
            timer,
            lighting,
            stats,
            ..
        } = inputs;
        let Some(pictures) = &self.pictures else { return Ok(()) };
        // A step reads a scratch texture in place of the pool, and finds a material's parameters in the picture table.
        let step_bindings = destinations.scratch.each_ref().map(|source| {
            let [clips, light, table, _, across, down] = self.textures(&pipelines.shared, textures);
            let tracks = wgpu::BindingResource::TextureView(table);
            self.bind(
                gpu,
                (&pipelines.shared, textures, draw.features),
                tracks,
                [clips, light, table, source, across, down],
            )
        });
        let (keys, draws_background, mut encoder) =
            (retained.parts().batch_keys, params.draws_background, gpu.encoder());
        compute.record(gpu, &mut encoder, Some(timer));
        let mut passes = PicturePasses {
            gpu,
            pipelines,
            diagnostics,
            list,
            keys,
            draw,
            draws_background,
            step_bindings,
        };
        passes.record(&mut encoder, (pictures, destinations), timer, stats)?;
        timer.resolve(&mut encoder);
        gpu.queue.submit(lighting.take().into_iter().chain([encoder.finish()]));
        Ok(())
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
        let pictures = self.pictures.as_ref().map_or(textures.frame_table(), |it| it.table.view());
        let source =
            Source { gpu, uniform: &self.uniform_buffer, buffers, textures, pictures, features };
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
        let views = self.textures(shared, textures);
        let purpose = [textures.generation, buffers.generation, features.tier() as u32];
        if let Some((made_for, bound, bindings)) = &self.bindings
            && (*made_for, bound.each_ref()) == (purpose, views)
        {
            return bindings.clone();
        }
        let [.., tracks, _] = buffers.bindings();
        let bindings = self.bind(gpu, (shared, textures, features), tracks, views);
        self.bindings.insert((purpose, views.map(Clone::clone), bindings)).2.clone()
    }

    /// Its clips, its light buffer, its picture table and pool, and the other two planes of its light buffer. Where it
    /// has none, any texture of the kind stands in.
    #[inline]
    fn textures<'a>(
        &'a self,
        shared: &'a Shared,
        textures: &'a TextureArray,
    ) -> [&'a wgpu::TextureView; 6] {
        let (any_table, planes) =
            (textures.frame_table(), self.lighting.as_ref().and_then(|it| it.planes()));
        let [light, across, down] = planes.unwrap_or([&shared.darkness; 3]);
        let (clips, pictures) = (self.clips.table().unwrap_or(any_table), self.pictures.as_ref());
        let pool = pictures.and_then(|it| it.pool.as_ref()).unwrap_or(&shared.darkness);
        [clips, light, pictures.map_or(any_table, |it| it.table.view()), pool, across, down]
    }

    fn bind(
        &self,
        gpu: &Gpu,
        (shared, textures, features): (&Shared, &TextureArray, Features),
        tracks: wgpu::BindingResource<'_>,
        own: [&wgpu::TextureView; 6],
    ) -> wgpu::BindGroup {
        use wgpu::BindingResource::{Sampler, TextureView};
        let (uniform, frames) =
            (self.uniform_buffer.as_entire_binding(), TextureView(textures.frame_table()));
        let (layers, sampler) = (TextureView(textures.view()), Sampler(&shared.sampler));
        let ([clips, light, table, pool, across, down], layout) =
            (own.map(TextureView), &shared.draws[features.tier()]);
        match features.tier() {
            0 => gpu.bind_group(layout, [uniform, layers, sampler]),
            1 => gpu.bind_group(layout, [uniform, frames, layers, sampler, clips, light]),
            _ => gpu.bind_group(
                layout,
                [uniform, frames, layers, sampler, clips, light, tracks, table, pool, across, down],
            ),
        }
    }

    /// Makes a call for each run of a section. Each call that follows another is recorded as a split.
    fn list_later_calls(
        &mut self,
        inputs: &mut DrawInputs<'_>,
        section: usize,
        after_plain: bool,
    ) -> Result<(), RenderError> {
        let (list, keys) = (inputs.list, inputs.retained.parts().batch_keys);
        let (target, calls) =
            ((inputs.params.attachments, inputs.features), Arc::make_mut(&mut self.later_calls));
        calls.clear();
        for (index, (run, quads)) in list.calls(section).skip(1).enumerate() {
            if index > 0 || after_plain {
                inputs.splits.push(list.split_before(keys, index));
            }
            let pipeline =
                inputs.pipelines.for_run(inputs.gpu, (keys, run), target, inputs.diagnostics)?;
            calls.push(DrawCall { pipeline, quads });
        }
        Ok(())
    }
}
