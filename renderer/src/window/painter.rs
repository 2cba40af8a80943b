//! Drawing the stage and the application's own passes on a display.

use std::sync::{Arc, Weak};

use hitofude_scene::Scene;
use hitofude_scene::sync::SceneView;

use super::cameras::Cameras;
use super::display::{Display, Miss};
use super::screenshots::Shot;
use super::{App, Stage, WindowFrame};
use crate::camera::check_camera;
use crate::gpu::Readback;
use crate::{FrameStats, PassInfo, RenderError, Renderer, Target};

/// A display, and all else that goes when its device does.
pub(super) struct Painter {
    pub display: Display,
    /// For the profiler's overlay, while that is open.
    overlay_renderer: Option<Renderer>,
    /// The main scene and the overlay, as they were when the renderer last warmed up for each.
    warmed_up: [Weak<()>; 2],
    screenshot: Option<Readback>,
}

impl Painter {
    pub fn new(display: Display) -> Self {
        Self { display, overlay_renderer: None, warmed_up: Default::default(), screenshot: None }
    }

    pub fn is_reading_screenshot(&self) -> bool {
        self.screenshot.is_some()
    }

    /// Gives the stage its screenshot, if that has arrived.
    pub fn deliver_screenshot(&mut self, stage: &mut Stage) {
        if let Some(readback) = &self.screenshot {
            self.display.poll();
            if let Some(picture) = readback.try_opaque_picture() {
                (stage.screenshots.finished, self.screenshot) = (Some(picture), None);
            }
        }
    }

    pub fn show(&mut self, stage: &mut Stage, app: &mut dyn App) -> Result<FrameStats, Miss> {
        // Cameras are checked before a texture is acquired, since an acquired one should be presented.
        let pass = stage.pass_info();
        let cameras = [&stage.camera].into_iter().chain(&stage.extra_cameras);
        for camera in cameras.chain(stage.overlay.as_ref().map(|(_, camera)| camera)) {
            check_camera(camera, &PassInfo::new(stage.format, pass.size))?;
        }
        let scenes = [Some(&stage.scene), stage.overlay.as_ref().map(|(scene, _)| scene)];
        scenes
            .into_iter()
            .flatten()
            .try_for_each(|it| check_inner_cameras(it, &PassInfo::new(stage.format, pass.size)))?;
        // A surface must never be configured with no area.
        if stage.size.min_element() == 0 {
            return Err(Miss::Skipped);
        }
        // A browser compiles so slowly that warming up would leave its page blank for seconds.
        let scenes = scenes.map(|it| it.filter(|_| !cfg!(target_arch = "wasm32")));
        for (scene, known) in scenes.into_iter().zip(&mut self.warmed_up) {
            let identity = scene.map(|it| Arc::downgrade(SceneView::new(it).identity()));
            if let Some((scene, identity)) = scene.zip(identity).filter(|(_, it)| !it.ptr_eq(known))
            {
                stage.renderer.warm_up(scene, &pass)?;
                *known = identity;
            }
        }
        let frame = self.display.acquire(pass.size, stage.settings.vsync)?;
        let view = frame.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(stage.format),
            ..Default::default()
        });
        let stats = self.draw(stage, app, &view, pass).inspect_err(|_| self.display.give_up())?;
        // On Wayland this holds the next frame back until the display wants one.
        if stage.settings.vsync {
            stage.window.pre_present_notify();
        }
        stage.renderer.queue().present(frame);
        Ok(stats)
    }

    fn draw(
        &mut self,
        stage: &mut Stage,
        app: &mut dyn App,
        window: &wgpu::TextureView,
        pass: PassInfo,
    ) -> Result<FrameStats, RenderError> {
        let shot = stage
            .screenshots
            .is_wanted
            .then(|| Shot::new(&stage.renderer.resources.gpu, &pass))
            .transpose()?;
        stage.screenshots.is_wanted = false;
        let target = Target { view: shot.as_ref().map_or(window, |it| &it.0), pass, clear: true };
        let target = target.for_diagram(stage.profiler.paints_quads());
        let mut behind = WindowFrame::new(stage.device(), &target, true);
        app.draw_behind(stage, &mut behind);
        let has_drawn = behind.submit(stage.renderer.queue());
        let stats = draw_cameras(stage, &target.clone().with_clear(!has_drawn))?;
        let mut over = WindowFrame::new(stage.device(), &target, false);
        app.draw_over(stage, &mut over);
        over.submit(stage.renderer.queue());
        let renderers = (&mut stage.renderer, &mut self.overlay_renderer);
        stage.profiler.end_frame(renderers, stats, &target, stage.window.scale_factor() as f32)?;
        match shot.map(|it| it.show_and_read(&stage.renderer.resources.gpu, window)) {
            Some(Ok(readback)) => self.screenshot = Some(readback),
            Some(Err(error)) => stage.screenshots.finished = Some(Err(error)),
            None => {}
        }
        Ok(stats)
    }
}

fn draw_cameras(stage: &mut Stage, target: &Target<'_>) -> Result<FrameStats, RenderError> {
    let Stage { scene, camera, extra_cameras, overlay, splits, profiler, renderer, .. } = stage;
    let mut cameras =
        Cameras { main: (scene, camera), extra: extra_cameras, overlay: overlay.as_mut() };
    if profiler.draw_paused(renderer, &mut cameras, target)? {
        return Ok(stage.stats);
    }
    let mut stats = FrameStats::default();
    splits.clear();
    profiler.begin_frame(renderer);
    cameras.each(|scene, camera, name| {
        let target = target.clone().with_clear(target.clear && name.is_none());
        renderer.costs.scene_name = name;
        let frame = renderer.draw_frame(scene, camera, &target);
        renderer.costs.scene_name = None;
        let frame = frame?;
        stats += frame.stats;
        splits.extend(renderer.splits());
        profiler.after_camera(renderer, &frame, (scene, camera, name), &target)
    })?;
    Ok(stats)
}

/// Checks the cameras of render textures. It recurses as deep as they nest.
fn check_inner_cameras(scene: &Scene, pass: &PassInfo) -> Result<(), RenderError> {
    scene.render_textures().iter().try_for_each(|texture| {
        check_camera(&texture.camera, pass)?;
        check_inner_cameras(&texture.scene, pass)
    })
}
