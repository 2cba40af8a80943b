//! The pictures of one camera: of layers, of backdrops, and its own if it has effects. Nothing here knows wgpu.
//!
//! The [`Planner`] keeps each picture in a [`pool`] for as long as its [`key`] stays the same. A picture that must be
//! drawn is a *job*, whose effects are cut into [`steps`]. The [`Plan`] sorts those of all jobs into shared passes.

mod key;
mod patch;
mod picture;
mod placement;
mod plan;
mod planner;
mod pool;
mod steps;
mod visit;

pub(crate) use key::{Reason, Stamps};
pub(crate) use placement::Inputs;
pub(crate) use plan::{Destination, Plan, Task, Work};
pub(crate) use planner::{PictureCost, Planner};
