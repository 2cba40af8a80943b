//! Particle emitters: their settings, and the particles of a running one.

mod emitter;
mod load;
mod state;

pub use emitter::{Emitter, Orbit, Spread};
pub use state::Particles;
