//! The renderer's side of the profiler.

use hitofude_scene::sync::{LayoutTime, NodeIndex, SceneView};
use hitofude_scene::{Camera, Scene};

use super::api::Renderer;
use super::submit::Frame;
use crate::camera::ViewParams;
use crate::cull::{ViewKey, ViewState};
use crate::frame::Resources;
use crate::gpu::{Redraw, ViewBuffers};
use crate::profile::{Cost, Diagram, DrawnScene, Report, Timings};
use crate::scene_state::SceneState;
use crate::{PassInfo, RenderError, SplitReason, Target};

/// # Profiling
impl Renderer {
    /// Draws as [`render`](Self::render) does, and reports what the frame cost and why.
    ///
    /// It reads the whole scene, so it takes far longer than the frame. That is left out of the
    /// report's timings, which it [takes](Self::take_timings).
    ///
    /// # Errors
    /// As [`render`](Self::render).
    pub fn profile(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        target: &Target<'_>,
    ) -> Result<Report, RenderError> {
        let was_timing = self.resources.stopwatch.is_on();
        self.set_timing(true);
        self.resources.stopwatch.is_examined = true;
        let frame = self.draw_frame(scene, camera, target);
        self.resources.stopwatch.is_examined = false;
        let timings = self.take_timings();
        self.set_timing(was_timing);
        Ok(self.report(&frame?, scene, camera, target).timed(timings, self.costs()))
    }

    /// Draws `diagram` in place of the picture that [`render`](Self::render) would draw.
    ///
    /// # Errors
    /// As [`render`](Self::render).
    pub fn render_diagram(
        &mut self,
        scene: &mut Scene,
        camera: &Camera,
        target: &Target<'_>,
        diagram: Diagram,
    ) -> Result<(), RenderError> {
        let frame = self.draw_frame(scene, camera, &target.clone().for_diagram(true))?;
        self.paint_diagram(&frame, target, diagram)
    }

    /// Sets whether frames are timed, for [`take_timings`](Self::take_timings). At first they are not.
    pub fn set_timing(&mut self, on: bool) {
        if self.resources.stopwatch.is_on() && !on {
            LayoutTime(None).set();
        }
        self.resources.stopwatch.set(on);
        self.resources.timer.set(&self.resources.gpu, on);
    }

    /// The time spent in all drawing since the last call. Call it once a frame. It never waits for the GPU.
    pub fn take_timings(&mut self) -> Timings {
        self.costs.end_frame();
        self.resources.stopwatch.take(self.resources.timer.end_frame(&self.resources.gpu))
    }

    /// What the time that was last [taken](Self::take_timings) went into, and for which nodes, with the costliest first.
    pub fn costs(&self) -> &[Cost] {
        self.costs.latest()
    }

    /// Analyses `frame`, which must be the latest. The report has no timings, and its findings are not ranked.
    pub(crate) fn report(
        &self,
        frame: &Frame,
        scene: &Scene,
        camera: &Camera,
        target: &Target<'_>,
    ) -> Report {
        let info = self.resources.gpu.device.adapter_info();
        let adapter = format!("{} on {}", info.name, info.backend);
        let mut report = self.examine(scene, camera, &target.pass, &frame.params);
        if frame.used_intermediate {
            report.add_srgb_copy(SceneView::new(scene).path(NodeIndex::ROOT));
        }
        let shader = frame.draw.as_ref().map(|_| frame.features.shader_name()).unwrap_or_default();
        Report {
            adapter,
            shader,
            stats: frame.stats,
            memory: self.memory(scene),
            atlas: self.resources.textures.usage(),
            layer_bytes: report.layer_bytes + self.resources.scratch.bytes(),
            ..report
        }
    }

    pub(crate) fn paint_diagram(
        &mut self,
        frame: &Frame,
        target: &Target<'_>,
        diagram: Diagram,
    ) -> Result<(), RenderError> {
        let drawn = (frame.draw.as_ref(), &frame.params);
        let Resources { gpu, pipelines, .. } = &mut self.resources;
        self.diagram_pass.paint(gpu, pipelines, diagram, drawn, target)
    }

    /// Paints the quads of `frame` again at `scale`, which shows what was sent beyond the screen.
    /// Returns the boxes that culling tested in that larger area, and whether each was drawn.
    #[cfg(feature = "window")]
    pub(crate) fn paint_zoomed_out(
        &mut self,
        frame: &Frame,
        (scene, camera): (&Scene, &Camera),
        target: &Target<'_>,
        scale: f32,
    ) -> Result<Vec<(hitofude_scene::Rect, bool)>, RenderError> {
        let Resources { gpu, textures, pipelines, compute, .. } = &mut self.resources;
        let Some(state) = self.scenes.get_mut(SceneView::new(scene)) else { return Ok(Vec::new()) };
        let Some(view) = state.views.get_mut(&ViewKey::of(camera, target.pass.size)) else {
            return Ok(Vec::new());
        };
        // If the frame used an intermediate texture, its pipelines do not fit the target.
        let draw = frame.draw.as_ref().filter(|_| !frame.used_intermediate);
        if let Some(draw) = draw {
            view.gpu.rescale(draw, scale, (gpu, &state.buffers, textures), pipelines, compute)?;
        }
        let (mut encoder, load) = (gpu.encoder(), wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        compute.record(gpu, &mut encoder, None);
        crate::gpu::draw_pass(&mut encoder, target.view, load, None, draw, &mut Default::default());
        gpu.queue.submit([encoder.finish()]);
        view.gpu.undo_rescale(gpu);
        let zoomed_out = camera.clone().with_zoom(camera.zoom() * scale);
        let area = crate::camera::CullRect::new(&zoomed_out, zoomed_out.zoom());
        Ok(view.list.culling_boxes(state.retained.parts(), &state.page_bounds, &area))
    }

    pub(super) fn latest(
        &self,
        scene: &Scene,
        camera: &Camera,
        pass: &PassInfo,
    ) -> Option<(&SceneState, &ViewState<ViewBuffers>)> {
        let key = ViewKey::of(camera, pass.size);
        let state = self.scenes.get(SceneView::new(scene))?;
        Some((state, state.views.get(&key)?))
    }

    /// The report on one scene and its render textures. It recurses as deep as those nest.
    fn examine(
        &self,
        scene: &Scene,
        camera: &Camera,
        pass: &PassInfo,
        params: &ViewParams,
    ) -> Report {
        let (nodes, mut report) = (SceneView::new(scene), Report::default());
        for texture in scene.render_textures() {
            let (image, camera) = (texture.image(), &texture.camera);
            let pass = PassInfo::new(wgpu::TextureFormat::Rgba8Unorm, image.size());
            let (Some((redraw, user)), Ok(mut params)) =
                (self.render_textures.latest(image), ViewParams::new(camera, &pass, true))
            else {
                continue;
            };
            let has_lights = self
                .latest(&texture.scene, camera, &pass)
                .is_some_and(|(_, view)| view.gpu.has_lights());
            params.apply_lighting(texture.scene.ambient(), has_lights);
            let user = user.filter(|&user| {
                user.row() < nodes.rows() && nodes.images(user).any(|it| it == image)
            });
            let user = nodes.path(user.unwrap_or(NodeIndex::ROOT));
            report.add_texture_pass(user, image, redraw == Redraw::Again);
            if redraw != Redraw::Skipped {
                let mut inner = self.examine(&texture.scene, camera, &pass, &params);
                // Waste in a texture that is drawn only once is not worth mending.
                inner.findings.retain(|_| redraw == Redraw::Again);
                report.append(inner, Some(image.name()), SplitReason::RenderTexture);
            }
        }
        let Some((state, view)) = self.latest(scene, camera, pass) else { return report };
        let pictures = view.gpu.pictures.as_ref();
        let listed = (
            &view.list,
            &state.layer_contents,
            pictures.map(|it| it.planner.costs()).unwrap_or_default(),
        );
        let own = DrawnScene::new(nodes, state.retained.parts(), &state.animated, listed, params)
            .examine();
        report.layer_bytes += pictures.map_or(0, |it| it.bytes());
        let (root, nodes, overdraw) = (nodes.path(NodeIndex::ROOT), own.nodes, own.overdraw);
        report.append(own, None, SplitReason::RenderTexture);
        params.enlargement.inspect(|_| report.add_enlargement(root));
        Report { nodes, overdraw, ..report }
    }
}
