//! Particle emitters: their settings, and the particles of a running one.
//!
//! No particle is stored. Each has a serial number, from which its emitter's [`recipe`] draws all that is
//! random, and [`births`] says when and where it was born. The rest follows from its age.

mod births;
mod burst;
mod curve;
mod emitter;
mod load;
mod recipe;
mod state;

pub use births::{Cohort, Moment};
pub use burst::Burst;
pub use emitter::{Emitter, Orbit, Spread};
pub use recipe::Recipe;
pub(crate) use state::Progress;
pub use state::{ParticleData, Particles, Present};
