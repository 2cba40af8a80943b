//! What the player does, as seen from one fixed step.

mod gamepad;
#[cfg(target_os = "linux")]
mod linux_gamepads;
#[cfg(not(target_os = "linux"))]
mod portable_gamepads;
mod state;
mod switches;
mod touch;
mod typing;

pub use gamepad::{Gamepad, GamepadButton};
#[cfg(target_os = "linux")]
pub(super) use linux_gamepads::GamepadSource;
#[cfg(not(target_os = "linux"))]
pub(super) use portable_gamepads::GamepadSource;
pub use state::Input;
pub use touch::Touch;
pub use typing::{CaretMove, Typed};
