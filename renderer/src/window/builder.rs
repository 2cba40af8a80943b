//! Choosing a window's settings, and opening it.

use glam::UVec2;
use hitofude_scene::{Camera, Scene};

use super::runner::{self, Settings};
use super::{App, KeyCode, Stage};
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
            screen_size,
            camera: Camera::new(screen_size.as_vec2()),
            updates_per_second: 60,
            vsync: true,
            has_whole_scale: false,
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
    /// Call it from the main thread, once in a process.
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
