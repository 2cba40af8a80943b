//! Turns the keyboard and the mouse into each mode's input.

mod keys;
mod santa;
mod ship;

pub use santa::SantaControls;
pub use ship::ShipControls;
