//! Choosing a window's settings, and opening it.

use glam::UVec2;
use hitofude_scene::{Camera, Picture, Scene};

use super::settings::Settings;
use super::{App, Fit, KeyCode, Stage, runner};
use crate::RenderError;

/// The settings of a window, and the loop that runs it.
#[derive(Clone, Debug)]
#[must_use = "a window opens only when it is run"]
pub struct Window {
    settings: Settings,
}

impl Window {
    /// A window with a design resolution of `screen_size`.
    ///
    /// It opens at that many logical pixels, or smaller if the monitor is. At any size the screen
    /// is scaled to fit, with black bars, and drawn at the display's full resolution.
    pub fn new(title: impl Into<String>, screen_size: impl Into<UVec2>) -> Self {
        let screen_size = screen_size.into();
        let settings = Settings {
            title: title.into(),
            design_size: screen_size,
            camera: Camera::new(screen_size.as_vec2()),
            updates_per_second: 60,
            vsync: true,
            frame_cap: None,
            fit: Fit::Bars,
            has_whole_scale: false,
            is_fullscreen: false,
            icon: None,
            interpolates: false,
            reloads: false,
            draws_on_change: false,
            profiler_key: Some(KeyCode::F3),
        };
        Self { settings }
    }

    /// Sets the camera to start with.
    pub fn with_camera(mut self, camera: Camera) -> Self {
        self.settings.camera = camera;
        self
    }

    /// Sets the rate of the fixed step, from 1 to 10,000. The default is 60.
    pub fn with_updates_per_second(mut self, rate: u32) -> Self {
        self.settings.updates_per_second = rate.clamp(1, 10_000);
        self
    }

    /// Sets whether frames wait for the display. The default is true.
    pub fn with_vsync(mut self, vsync: bool) -> Self {
        self.settings.vsync = vsync;
        self
    }

    /// Sets the most frames a second, or no limit, which is the default. Updates keep their own rate.
    pub fn with_frame_cap(mut self, frames_per_second: impl Into<Option<u32>>) -> Self {
        self.settings.frame_cap = frames_per_second.into();
        self
    }

    /// Sets whether nodes and cameras are shown between the places that the last two updates gave them, so that motion
    /// is smooth at any frame rate. What is shown is then up to one step old. The default is false.
    ///
    /// Updates see only the true places. For a jump, use [`NodeMut::teleport`](crate::NodeMut::teleport) and [`Camera::teleport`].
    pub fn with_interpolation(mut self, interpolates: bool) -> Self {
        self.settings.interpolates = interpolates;
        self
    }

    /// Sets whether the images, atlases, maps and shaders in use are reloaded when their files change. The default is false.
    ///
    /// It visits every node four times a second, so leave it off in a shipped game. See [`Stage::reloads`].
    pub fn with_hot_reload(mut self, reloads: bool) -> Self {
        self.settings.reloads = reloads;
        self
    }

    /// Sets whether frames are drawn only when a scene, a camera or an image has changed. The default is false.
    ///
    /// Updates go on. If your own pass or a shader's time needs a frame, call `stage.window().request_redraw()`.
    pub fn with_draw_on_change(mut self, draws_on_change: bool) -> Self {
        self.settings.draws_on_change = draws_on_change;
        self
    }

    /// Sets whether it opens over the whole monitor, without borders. The default is false.
    pub fn with_fullscreen(mut self, is_fullscreen: bool) -> Self {
        self.settings.is_fullscreen = is_fullscreen;
        self
    }

    /// Sets its icon on Windows and X11. Other systems take the icon from the installed application.
    pub fn with_icon(mut self, icon: Picture) -> Self {
        self.settings.icon = Some(icon);
        self
    }

    /// Sets how the screen is fitted to the window. The default is [`Fit::Bars`].
    pub fn with_fit(mut self, fit: Fit) -> Self {
        self.settings.fit = fit;
        self
    }

    /// Sets whether the screen is enlarged only by whole numbers, with wider bars, as pixel art wants. The
    /// default is false. The window then opens at the largest such size that fits in three quarters of the monitor.
    pub fn with_whole_scale(mut self, is_whole: bool) -> Self {
        self.settings.has_whole_scale = is_whole;
        self
    }

    /// Sets the key that opens the profiler and turns its pages, or none. The default is F3.
    pub fn with_profiler_key(mut self, key: impl Into<Option<KeyCode>>) -> Self {
        self.settings.profiler_key = key.into();
        self
    }

    /// Opens the window and calls `update` at the fixed rate until the window closes.
    ///
    /// Call it from the main thread, once in a process. In a browser it never returns, and shows an error in the page.
    ///
    /// # Errors
    /// If there is no display or no usable adapter, or the device fails for good. A camera that cannot
    /// be drawn with, such as one at zoom 0, only skips frames, with a message on standard error.
    pub fn run(self, scene: Scene, update: impl FnMut(&mut Stage)) -> Result<(), RenderError> {
        struct Closure<F>(F);

        impl<F: FnMut(&mut Stage)> App for Closure<F> {
            fn update(&mut self, stage: &mut Stage) {
                self.0(stage);
            }
        }

        self.run_app(scene, &mut Closure(update))
    }

    /// As [`run`](Self::run), for an [`App`].
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn run_app(self, scene: Scene, app: &mut impl App) -> Result<(), RenderError> {
        runner::run(self.settings, scene, app)
    }
}
