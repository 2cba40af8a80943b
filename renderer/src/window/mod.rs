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
//! the [profiler](crate::profile), which F3 opens. The same program runs in a browser, in a canvas.

mod app;
mod builder;
mod cameras;
mod changes;
mod clock;
mod display;
mod frame;
mod input;
mod messages;
mod motion;
mod nudger;
mod pacing;
mod painter;
mod platform;
mod profiler;
mod reloader;
mod runner;
mod running;
mod screenshots;
mod settings;
mod stage;

pub use app::App;
pub use builder::Window;
pub use frame::WindowFrame;
pub use input::{CaretMove, Gamepad, GamepadButton, Input, Touch, Typed};
pub use settings::{Cursor, Fit};
pub use stage::Stage;
pub use winit::event::MouseButton;
pub use winit::keyboard::KeyCode;
pub use winit::window::CursorIcon;
