//! Particle emitters: their settings, and the particles of a running one.

mod burst;
mod curve;
mod emitter;
mod load;
mod state;

pub use burst::Burst;
pub use emitter::{Emitter, Orbit, Spread};
pub use state::Particles;
