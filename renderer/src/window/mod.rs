//! A window that runs a scene: a fixed-step update, input, and a letterboxed design resolution.
//!
//! ```no_run
//! use hitofude::window::{KeyCode, Window};
//! use hitofude::{Color, Node, Scene};
//!
//! let mut scene = Scene::new();
//! let square = scene.add(scene.root(), Node::rect([40.0, 40.0], Color::WHITE).at(320.0, 180.0));
//! Window::new("Square", [640, 360]).run(scene, |stage| {
//!     if stage.input.key_down(KeyCode::ArrowRight) {
//!         let distance = 200.0 * stage.step_seconds();
//!         stage.scene.node_mut(square).translate([distance, 0.0]);
//!     }
//! })?;
//! # Ok::<(), hitofude::RenderError>(())
//! ```
//!
//! Resizing, minimising, a change of display scale and a lost surface or device need no code. Nor does
//! the [profiler](crate::profile), which F3 opens.

mod clock;
mod display;
mod input;
mod profiler;
mod runner;
mod stage;
mod typing;

use glam::UVec2;
use hitofude_scene::{Camera, Scene};
pub use input::Input;
pub use stage::Stage;
pub use typing::Typed;
pub use winit::event::MouseButton;
pub use winit::keyboard::KeyCode;

use crate::RenderError;

/// A game, for [`Window::run_app`].
pub trait App {
    /// Advances by one fixed step. A frame may have none of these, or several.
    fn update(&mut self, stage: &mut Stage);

    /// Runs once before each frame is drawn, after that frame's updates. Place nodes between two
    /// steps here, with [`Stage::step_fraction`].
    fn before_draw(&mut self, _stage: &mut Stage) {}

    /// Runs once as the window closes, unless an error closed it. Save the game here.
    fn on_exit(&mut self, _stage: &mut Stage) {}
}

/// The settings of a window, and the loop that runs it.
#[derive(Clone, Debug)]
#[must_use = "a window opens only when it is run"]
pub struct Window {
    title: String,
    screen_size: UVec2,
    camera: Camera,
    updates_per_second: u32,
    vsync: bool,
    profiler_key: Option<KeyCode>,
}

impl Window {
    /// A window with a design resolution of `screen_size`.
    ///
    /// It opens at that many logical pixels, or smaller if the monitor is. At any size the screen
    /// is scaled to fit, with black bars, and drawn at the display's full resolution.
    pub fn new(title: impl Into<String>, screen_size: impl Into<UVec2>) -> Self {
        let screen_size = screen_size.into();
        Self {
            title: title.into(),
            screen_size,
            camera: Camera::new(screen_size.as_vec2()),
            updates_per_second: 60,
            vsync: true,
            profiler_key: Some(KeyCode::F3),
        }
    }

    /// Sets the camera to start with.
    pub fn with_camera(mut self, camera: Camera) -> Self {
        self.camera = camera;
        self
    }

    /// Sets the rate of the fixed step, from 1 to 10,000. The default is 60.
    pub fn with_updates_per_second(mut self, rate: u32) -> Self {
        self.updates_per_second = rate.clamp(1, 10_000);
        self
    }

    /// Sets whether frames wait for the display. The default is true.
    pub fn with_vsync(mut self, vsync: bool) -> Self {
        self.vsync = vsync;
        self
    }

    /// Sets the key that opens the profiler and turns its pages, or none. The default is F3.
    pub fn with_profiler_key(mut self, key: impl Into<Option<KeyCode>>) -> Self {
        self.profiler_key = key.into();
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
        runner::run(self, scene, app)
    }
}

fn window_error(cause: impl ToString) -> RenderError {
    RenderError::Window { cause: cause.to_string() }
}
