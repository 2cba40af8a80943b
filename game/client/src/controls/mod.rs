//! Turns the keyboard, the mouse and gamepads into each mode's input, and into moves in the menus.

mod bindings;
mod intent;
mod navigation;
mod pad;
mod santa;
mod ship;

pub use bindings::{Action, Bindings, key_name};
pub use intent::Intent;
pub use navigation::{Navigation, Navigator};
pub use pad::Pad;
pub use santa::SantaControls;
pub use ship::ShipControls;
