//! Recording and submitting the passes of a frame: its render textures first, and then its scene.

use std::time::Duration;

use hitofude_scene::sync::{self, Activity, ImageData, LayoutTime, NodeIndex, SceneView};
use hitofude_scene::{Camera, Scene};

use super::api::Renderer;
use crate::camera::ViewParams;
use crate::charges::charge;
use crate::cull::ViewKey;
use crate::frame::{self, Prepared, Resources};
use crate::gpu::{self, Draw, Features, Redraw};
use crate::timing::Phase;
use crate::{FrameStats, PassInfo, RenderError, Split, SplitReason, Target};

/// A frame that has just been drawn, for the profiler to analyse.
pub(crate) struct Frame {
    pub stats: FrameStats,
    pub(super) draw: Option<Draw>,
    pub(super) features: Features,
    pub(super) params: ViewParams,
    /// Whether it was drawn to an intermediate texture and copied, because the target has an sRGB
    /// format.
    pub(super) used_intermediate: bool,
}

impl Renderer {
    pub(crate) fn draw_frame(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        target: &Target<'_>,
    ) -> Result<Frame, RenderError> {
        let _span = tracing::debug_span!("render").entered();
        if !target.view.texture().usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err(RenderError::target("its texture lacks the RENDER_ATTACHMENT usage"));
        }
        let (mut pass, pipelines_before) =
            (target.pass.clone(), self.resources.gpu.pipelines_made());
        let intermediate = if target.clear {
            self.srgb_copy.intermediate(&self.resources.gpu, &mut pass)?
        } else {
            None
        };
        let mut params = ViewParams::new(camera, &pass, target.clear)?;
        let mut stats = FrameStats::default();
        self.begin_frame(scene, &mut stats)?;
        let key = ViewKey::of(camera, pass.size);
        let Prepared { mut draw, mut lighting, features, is_first, .. } =
            self.prepare_frame(scene, &mut params, key, &mut stats)?;
        if let Some(end) = pass.last_quad {
            draw = draw.map(|it| it.part(0..end, None));
        }

        let Resources { gpu, compute, stopwatch, timer, .. } = &mut self.resources;
        // A texture view does not tell which levels and layers it shows, so wgpu must check it.
        let texture = target.view.texture();
        let needs_check = texture.mip_level_count() > 1 || texture.depth_or_array_layers() > 1;
        if needs_check {
            compute.submit(gpu, lighting.take());
        }
        let lap = stopwatch.start(Phase::Draw);
        let submit = || {
            let mut encoder = gpu.encoder();
            compute.record(gpu, &mut encoder, Some(timer));
            let view = intermediate.as_ref().unwrap_or(target.view);
            let timestamps = timer.timestamps(gpu);
            gpu::draw_pass(
                &mut encoder,
                view,
                params.target_load(target.clear),
                timestamps,
                draw.as_ref(),
                &mut stats,
            );
            if intermediate.is_some() {
                let timestamps = timer.timestamps(gpu);
                self.srgb_copy.finish(&mut encoder, target.view, timestamps, &mut stats);
            }
            timer.resolve(&mut encoder);
            gpu.queue.submit(lighting.into_iter().chain([encoder.finish()]));
        };
        if needs_check {
            let advice = "its view must show only the first mip level of one layer";
            gpu.checked(submit)
                .map_err(|error| RenderError::target(format!("{advice} ({error})")))?;
        } else {
            submit();
        }
        stopwatch.stop(lap);
        stats.pipelines_made = gpu.pipelines_made() - pipelines_before;
        self.close_ledger(scene, is_first, None);
        Ok(Frame { stats, draw, features, params, used_intermediate: intermediate.is_some() })
    }

    /// Frees what was kept for dropped scenes and render textures, and draws those of `scene`.
    pub(super) fn begin_frame(
        &mut self,
        scene: &mut Scene,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        self.splits.clear();
        self.scenes.sweep();
        self.render_textures.sweep();
        self.draw_render_textures(scene, stats)
    }

    /// Draws those render textures of `scene` that have changed. It recurses as deep as they nest.
    fn draw_render_textures(
        &mut self,
        scene: &mut Scene,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        let mut image_index = None;
        sync::set_timing(scene, self.resources.stopwatch.is_on());
        for index in 0..scene.render_textures().len() {
            let texture = &mut sync::render_textures_mut(scene)[index];
            self.draw_render_textures(&mut texture.scene, stats)?;
            let (image, camera) = (texture.image().clone(), &texture.camera);
            let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, image.size());
            let (mut params, earlier_splits) =
                (ViewParams::new(camera, &pass, true)?, self.splits.len());
            let (key, mut own) = (ViewKey::of(camera, pass.size), FrameStats::default());
            let prepared = self.prepare_frame(&mut texture.scene, &mut params, key, &mut own)?;

            let Resources { gpu, compute, stopwatch, timer, textures, .. } = &mut self.resources;
            let target = self.render_textures.target(gpu, &image)?;
            // A texture that shows itself would otherwise never be current.
            let state = self.scenes.get(SceneView::new(&texture.scene)).into_iter();
            let shown = state.flat_map(|it| it.retained.changing_images());
            let others = shown.filter(|&address| address != ImageData(&image).address());
            let edits = others.map(|it| textures.images.last_edit_of(it)).max().unwrap_or(0);
            let versions = [prepared.version, edits];
            let is_current =
                target.is_current_for(SceneView::new(&texture.scene), versions, camera);
            if is_current && own.writes == prepared.texture_writes && compute.is_empty() {
                target.redraw = Redraw::Skipped;
                self.splits.truncate(earlier_splits);
                stats.writes += own.writes;
                stats.bytes_uploaded += own.bytes_uploaded;
                let time = self.close_ledger(&texture.scene, false, Some(image.name()));
                sync::charge(scene, Activity::RenderTextures, (NodeIndex::NONE, 0), time);
                continue;
            }
            let node = target.shown_by(SceneView::new(scene), &image, &mut image_index);
            self.splits.push(Split { node, reason: SplitReason::RenderTexture });
            let lap = stopwatch.start(Phase::Draw);
            let (mut encoder, view) = (gpu.encoder(), target.view.clone());
            compute.record(gpu, &mut encoder, Some(timer));
            let timestamps = timer.timestamps(gpu);
            gpu::draw_pass(
                &mut encoder,
                &view,
                params.target_load(true),
                timestamps,
                prepared.draw.as_ref(),
                &mut own,
            );
            timer.resolve(&mut encoder);
            if let Some(lighting) = prepared.lighting {
                gpu.queue.submit([lighting]);
            }
            textures.draw_and_copy_from(gpu, encoder, &view, &image, &mut own)?;
            stopwatch.stop(lap);
            *stats += own;
            let inner = &scene.render_textures()[index].scene;
            let time = self.close_ledger(inner, prepared.is_first, Some(image.name()));
            let user = SceneView::new(scene).index_of(node).unwrap_or(NodeIndex::NONE);
            sync::charge(scene, Activity::RenderTextures, (user, 1), time);
        }
        Ok(())
    }

    /// Enters what drawing `scene` has cost into the book. Of a render `texture`, it returns the time that was not worth an entry.
    #[inline]
    pub(super) fn close_ledger(
        &mut self,
        scene: &Scene,
        is_first: bool,
        texture: Option<&str>,
    ) -> Duration {
        let Resources { gpu, diagnostics, stopwatch, .. } = &mut self.resources;
        let ledger = &mut diagnostics.ledger;
        if !ledger.is_on() {
            return Duration::ZERO;
        }
        charge(ledger, gpu, Activity::Submitting, 0);
        ledger.set_on(false);
        LayoutTime(Some(Default::default())).set();
        self.costs.enter(ledger, (SceneView::new(scene), texture), is_first, stopwatch.is_examined)
    }

    /// Does everything in a frame up to its main pass.
    pub(super) fn prepare_frame(
        &mut self,
        scene: &mut Scene,
        params: &mut ViewParams,
        key: ViewKey,
        stats: &mut FrameStats,
    ) -> Result<Prepared, RenderError> {
        let Resources { gpu, textures, .. } = &self.resources;
        let state = self.scenes.find_or_add(gpu, SceneView::new(scene), textures.epoch);
        frame::prepare(&mut self.resources, state, scene, params, key, stats, &mut self.splits)
    }
}
