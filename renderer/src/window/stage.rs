//! What an application sees on each update.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use hitofude_scene::sync::Stepped;
use hitofude_scene::{Camera, Error, NodeId, Picture, Rect, Scene};
use winit::window::Fullscreen;

use super::clock::Clock;
use super::profiler::Profiler;
use super::screenshots::Screenshots;
use super::settings::Settings;
use super::{Cursor, Fit, Input};
use crate::profile::Recording;
use crate::target::Letterbox;
use crate::{FrameStats, PassInfo, RenderError, Renderer, Split};

/// The scene in a running window, and all that an update needs.
///
/// The parts that are often used together are fields, so that they can be borrowed separately.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stage {
    /// What is drawn. It [advances](Scene::advance) by itself. Assign another to change screens.
    pub scene: Scene,
    /// The main camera.
    pub camera: Camera,
    /// Further cameras, drawn in order over the main one: a minimap, or a second player's half.
    /// Each is one more draw call.
    pub extra_cameras: Vec<Camera>,
    /// A second scene and its camera, drawn over everything: a HUD that no zoom or turn of the main
    /// camera affects. Give that camera a transparent background. It is one more draw call.
    pub overlay: Option<(Scene, Camera)>,
    /// The keyboard, the mouse, touches and gamepads.
    pub input: Input,
    /// What draws the window, for [preloading](Renderer::preload) and for textures of your own. If its
    /// device is lost, the window goes on with a new one.
    pub renderer: Renderer,
    pub(super) settings: Settings,
    /// The window's, in physical pixels.
    pub(super) size: UVec2,
    screen_size: Vec2,
    pub(super) new_cursor: Option<Cursor>,
    pub(super) screenshots: Screenshots,
    pub(super) reloads: Vec<Result<PathBuf, Error>>,
    pub(super) clock: Clock,
    pub(super) steps: u64,
    pub(super) frames: u64,
    pub(super) stats: FrameStats,
    pub(super) splits: Vec<Split>,
    pub(super) window: Arc<winit::window::Window>,
    pub(super) format: wgpu::TextureFormat,
    pub(super) profiler: Profiler,
    pub(super) exiting: bool,
}

impl Stage {
    /// The size of the screen. With [`Fit::Bars`] it is always the design resolution.
    pub fn screen_size(&self) -> Vec2 {
        self.screen_size
    }

    /// The length of one fixed step.
    pub fn step_seconds(&self) -> f32 {
        self.clock.step().as_secs_f32()
    }

    /// Updates completed so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// In [`App::before_draw`](super::App::before_draw): how much of the next step has already
    /// passed, from 0 to 1.
    pub fn step_fraction(&self) -> f32 {
        self.clock.fraction()
    }

    /// Frames shown so far. While the window is minimised updates go on, but frames do not.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The counters of the last frame shown, for all cameras together.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// What split the draws of the last frame shown.
    pub fn splits(&self) -> &[Split] {
        &self.splits
    }

    /// Starts to record every frame's figures, and findings about twice a second. It goes on with
    /// a recording that is under way.
    pub fn start_recording(&mut self) {
        self.profiler.recording.get_or_insert_default();
    }

    /// Stops recording, and gives what was recorded.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.profiler.recording.take()
    }

    /// The node of the main scene under the pointer, as [`Camera::pick`] finds it for the main
    /// camera.
    pub fn pick(&self) -> Option<NodeId> {
        self.camera.pick(&self.scene, self.input.pointer()?)
    }

    /// With [hot reloading](super::Window::with_hot_reload): each file that has changed since the last update, or why its old version stays.
    pub fn reloads(&self) -> &[Result<PathBuf, Error>] {
        &self.reloads
    }

    /// Asks for a picture of the next frame, as the window shows it. It arrives a few updates later.
    pub fn request_screenshot(&mut self) {
        self.screenshots.is_wanted = true;
    }

    /// The picture that was [asked for](Self::request_screenshot), once it has arrived.
    pub fn take_screenshot(&mut self) -> Option<Result<Picture, RenderError>> {
        self.screenshots.finished.take()
    }

    /// The device in use. If it is lost, the window goes on with a new one.
    pub fn device(&self) -> &wgpu::Device {
        self.renderer.device()
    }

    /// Describes the window as a target, to [warm up](Renderer::warm_up) for a scene before it is shown.
    pub fn pass_info(&self) -> PassInfo {
        PassInfo::new(self.format, self.surface_size())
            .with_letterbox(self.screen_size)
            .with_whole_scale(self.settings.has_whole_scale)
    }

    /// Closes the window after this call to the application returns.
    pub fn exit(&mut self) {
        self.exiting = true;
    }
}

/// # The window
impl Stage {
    /// The winit window, for its title, its size or grabbing the cursor.
    pub fn window(&self) -> &winit::window::Window {
        &self.window
    }

    /// Sets whether frames wait for the display. In a browser they always do.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.settings.vsync = vsync;
    }

    /// Sets the most frames a second, or no limit.
    pub fn set_frame_cap(&mut self, frames_per_second: impl Into<Option<u32>>) {
        self.settings.frame_cap = frames_per_second.into();
    }

    /// Sets how the screen is fitted to the window.
    pub fn set_fit(&mut self, fit: Fit) {
        self.settings.fit = fit;
        self.fit_screen();
    }

    /// Whether the window covers its monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.window.fullscreen().is_some()
    }

    /// Sets whether the window covers its monitor, without borders. A browser allows it only just after a click or a key.
    pub fn set_fullscreen(&mut self, is_fullscreen: bool) {
        self.window.set_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
    }

    /// Sets what the pointer looks like. A picture may be up to 2,048 pixels a side, or 128 in most browsers.
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.new_cursor = Some(cursor);
    }
}

impl Stage {
    pub(super) fn new(
        (settings, scene): (Settings, Scene),
        window: Arc<winit::window::Window>,
        renderer: Renderer,
        format: wgpu::TextureFormat,
    ) -> Self {
        let (screen_size, size) = (settings.design_size.as_vec2(), window.inner_size());
        let mut stage = Self {
            scene,
            camera: settings.camera.clone(),
            extra_cameras: Vec::new(),
            overlay: None,
            input: Input::new(Letterbox::fit(screen_size, settings.design_size, false)),
            renderer,
            size: UVec2::new(size.width, size.height),
            screen_size,
            new_cursor: None,
            screenshots: Screenshots::default(),
            reloads: Vec::new(),
            clock: Clock::new(settings.updates_per_second),
            steps: 0,
            frames: 0,
            stats: FrameStats::default(),
            splits: Vec::new(),
            format,
            profiler: Profiler::new(settings.profiler_key),
            exiting: false,
            settings,
            window,
        };
        stage.input.scale_factor = stage.window.scale_factor() as f32;
        stage.fit_screen();
        stage
    }

    /// The main scene and the overlay's, each with its cameras.
    pub(super) fn parts(&mut self) -> impl Iterator<Item = Stepped<'_>> {
        let Self { scene, camera, extra_cameras, overlay, .. } = self;
        let overlay = overlay.as_mut().map(|(scene, camera)| Stepped {
            scene,
            camera,
            extra_cameras: &mut [],
        });
        [Stepped { scene, camera, extra_cameras }].into_iter().chain(overlay)
    }

    /// Fits the screen to the window, and the cameras that filled the screen to its new size.
    pub(super) fn fit_screen(&mut self) {
        if self.size.min_element() == 0 {
            return;
        }
        let size = self.settings.screen_size(self.size, self.input.scale_factor);
        let [design, before, now] = [self.settings.design_size.as_vec2(), self.screen_size, size]
            .map(|max| Rect { min: Vec2::ZERO, max });
        let keeps_corner = self.settings.fit == Fit::Resize;
        self.parts().for_each(|it| it.fit_cameras([design, before], now, keeps_corner));
        self.screen_size = size;
        self.input.letterbox = Letterbox::fit(size, self.size, self.settings.has_whole_scale);
    }

    fn surface_size(&self) -> UVec2 {
        self.size.clamp(UVec2::ONE, UVec2::splat(self.device().limits().max_texture_dimension_2d))
    }
}
