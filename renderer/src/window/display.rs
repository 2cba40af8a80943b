//! A window's surface, and drawing the stage on it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use glam::UVec2;
use hitofude_scene::sync::SceneView;
use hitofude_scene::{Camera, Scene};
use wgpu::CurrentSurfaceTexture as Acquired;

use super::Stage;
use crate::camera::check_camera;
use crate::{FrameStats, PassInfo, RenderError, Renderer, Target, gpu};

/// What became of a frame.
#[derive(Debug)]
pub(super) enum Outcome {
    Shown(FrameStats),
    /// The window has no area, is hidden or is busy. Try again later.
    Skipped,
    /// The surface or the device is gone, for this reason. Drop the display and open another.
    Lost(String),
}

pub(super) struct Display {
    device: wgpu::Device,
    /// For the profiler's overlay, while that is open.
    overlay_renderer: Option<Renderer>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The format that is drawn in: the surface's, or its non-sRGB twin.
    format: wgpu::TextureFormat,
    configured: bool,
    /// The main scene and the overlay, as they were when the renderer last warmed up for each.
    warmed_up: [Weak<()>; 2],
    device_lost: Arc<AtomicBool>,
    /// The first error that wgpu raised since the last frame.
    error: Arc<Mutex<Option<String>>>,
}

impl Display {
    /// Also gives the renderer to draw on it with.
    pub fn open(
        instance: &wgpu::Instance,
        window: &Arc<winit::window::Window>,
        vsync: bool,
    ) -> Result<(Self, Renderer), RenderError> {
        let surface = match instance.create_surface(window.clone()) {
            Ok(surface) => surface,
            // A machine with no driver at all fails here, and should get the advice about adapters.
            Err(error) => {
                return Err(gpu::open(instance, None)
                    .err()
                    .unwrap_or_else(|| RenderError::window(error)));
            }
        };
        let (adapter, gpu) = gpu::open(instance, Some(&surface))?;
        let (device_lost, error) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
        let (flag, slot) = (Arc::clone(&device_lost), Arc::clone(&error));
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if let Ok(mut slot) = slot.lock() {
                slot.get_or_insert_with(|| error.to_string());
            }
        }));

        let capabilities = surface.get_capabilities(&adapter);
        let can_reinterpret = adapter
            .get_downlevel_capabilities()
            .flags
            .contains(wgpu::DownlevelFlags::SURFACE_VIEW_FORMATS);
        let (Some((stored, format)), Some(mut config)) = (
            choose_format(&capabilities.formats, can_reinterpret),
            surface.get_default_config(&adapter, 1, 1),
        ) else {
            return Err(RenderError::window("its surface offers no format"));
        };
        config.format = stored;
        config.view_formats = if format == stored { Vec::new() } else { vec![format] };
        config.present_mode =
            if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        if capabilities.alpha_modes.contains(&wgpu::CompositeAlphaMode::Opaque) {
            config.alpha_mode = wgpu::CompositeAlphaMode::Opaque;
        }
        let renderer = Renderer::new(&gpu.device, &gpu.queue)?;
        let display = Self {
            device: gpu.device,
            overlay_renderer: None,
            surface,
            config,
            format,
            configured: false,
            device_lost,
            error,
            warmed_up: Default::default(),
        };
        Ok((display, renderer))
    }

    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.format
    }

    /// Draws the stage in a window of `size` physical pixels.
    pub fn show(&mut self, stage: &mut Stage, size: UVec2) -> Result<Outcome, RenderError> {
        let outcome = self.draw(stage, size);
        if !matches!(outcome, Ok(Outcome::Shown(_))) {
            // The lost-device callback runs only from a poll or a submit.
            _ = self.device().poll(wgpu::PollType::Poll);
        }
        if self.device_lost.load(Ordering::Relaxed) {
            return Ok(Outcome::Lost("the device was lost".to_owned()));
        }
        match self.error.lock().ok().and_then(|mut slot| slot.take()) {
            Some(error) => Ok(Outcome::Lost(error)),
            None => outcome,
        }
    }

    fn draw(&mut self, stage: &mut Stage, size: UVec2) -> Result<Outcome, RenderError> {
        // Cameras are checked before a frame is acquired, since an acquired frame must be presented.
        let pass = PassInfo::new(self.format, size);
        let cameras = [&stage.camera].into_iter().chain(&stage.extra_cameras);
        for camera in cameras.chain(stage.overlay.as_ref().map(|(_, camera)| camera)) {
            check_camera(camera, &pass)?;
        }
        let overlay = stage.overlay.as_ref().map(|(scene, _)| scene);
        overlay
            .into_iter()
            .chain([&stage.scene])
            .try_for_each(|it| check_inner_cameras(it, &pass))?;
        // A surface must never be configured with no area.
        if size.min_element() == 0 {
            return Ok(Outcome::Skipped);
        }
        for (scene, known) in [Some(&stage.scene), overlay].into_iter().zip(&mut self.warmed_up) {
            let identity = scene.map(|it| Arc::downgrade(SceneView::new(it).identity()));
            if let Some((scene, identity)) = scene.zip(identity).filter(|(_, it)| !it.ptr_eq(known))
            {
                stage.renderer.warm_up(scene, &pass)?;
                *known = identity;
            }
        }
        if !self.configured || (self.config.width, self.config.height) != size.into() {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(&self.device, &self.config);
            self.configured = true;
        }
        let frame = match self.surface.get_current_texture() {
            Acquired::Success(frame) => frame,
            Acquired::Suboptimal(frame) => {
                self.configured = false;
                frame
            }
            Acquired::Outdated => {
                self.configured = false;
                return Ok(Outcome::Skipped);
            }
            Acquired::Timeout | Acquired::Occluded => return Ok(Outcome::Skipped),
            Acquired::Lost | Acquired::Validation => {
                return Ok(Outcome::Lost("the surface was lost".to_owned()));
            }
        };
        let view = frame.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.format),
            ..Default::default()
        });
        let target = Target::new(&view).with_format(self.format).with_letterbox(stage.screen_size);
        let target = target
            .with_whole_scale(stage.has_whole_scale)
            .for_diagram(stage.profiler.paints_quads());
        // A frame that is not presented can be given back only by configuring the surface again.
        let stats = self.draw_cameras(stage, &target).inspect_err(|_| self.configured = false)?;
        stage.window.pre_present_notify();
        stage.renderer.queue().present(frame);
        Ok(Outcome::Shown(stats))
    }

    fn draw_cameras(
        &mut self,
        stage: &mut Stage,
        target: &Target<'_>,
    ) -> Result<FrameStats, RenderError> {
        let Stage {
            scene, camera, extra_cameras, overlay, splits, profiler, window, renderer, ..
        } = stage;
        let mut stats = FrameStats::default();
        splits.clear();
        profiler.begin_frame(renderer);
        let mut draw = |scene: &mut Scene, camera: &Camera, name: Option<&str>| {
            let target = target.clone().with_clear(name.is_none());
            let frame = renderer.draw_frame(scene, camera, &target)?;
            stats += frame.stats;
            splits.extend(renderer.splits());
            profiler.after_camera(renderer, &frame, (scene, camera, name), &target)
        };
        draw(scene, camera, None)?;
        extra_cameras.iter().try_for_each(|camera| draw(scene, camera, Some("extra camera")))?;
        overlay.iter_mut().try_for_each(|(scene, camera)| draw(scene, camera, Some("overlay")))?;
        let renderers = (renderer, &mut self.overlay_renderer);
        profiler.end_frame(renderers, stats, target, window.scale_factor() as f32)?;
        Ok(stats)
    }
}

/// Checks the cameras of render textures. It recurses as deep as they nest.
fn check_inner_cameras(scene: &Scene, pass: &PassInfo) -> Result<(), RenderError> {
    scene.render_textures().iter().try_for_each(|texture| {
        check_camera(&texture.camera, pass)?;
        check_inner_cameras(&texture.scene, pass)
    })
}

/// The format to store and the one to draw in. Blending is in sRGB space, so the second should be
/// a plain 8-bit format, although surfaces list their sRGB ones first.
fn choose_format(
    offered: &[wgpu::TextureFormat],
    can_reinterpret: bool,
) -> Option<(wgpu::TextureFormat, wgpu::TextureFormat)> {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
    let plain = offered.iter().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm));
    let stored = *plain
        .or_else(|| offered.iter().find(|format| format.has_srgb_suffix()))
        .or(offered.first())?;
    Some((stored, if can_reinterpret { stored.remove_srgb_suffix() } else { stored }))
}

#[cfg(test)]
mod tests {
    use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba16Float};

    use super::choose_format;

    #[test]
    fn a_plain_format_is_preferred_and_not_required() {
        assert_eq!(
            choose_format(&[Bgra8UnormSrgb, Rgba16Float, Bgra8Unorm], false),
            Some((Bgra8Unorm, Bgra8Unorm))
        );
        assert_eq!(
            choose_format(&[Rgba16Float, Bgra8UnormSrgb], true),
            Some((Bgra8UnormSrgb, Bgra8Unorm))
        );
        assert_eq!(choose_format(&[Bgra8UnormSrgb], false), Some((Bgra8UnormSrgb, Bgra8UnormSrgb)));
        assert_eq!(choose_format(&[], true), None);
    }
}
