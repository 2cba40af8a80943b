//! The renderer's public face. The phases of a frame are in [`crate::frame`].

// The API reference shows the groups of methods in this order.
mod api;

mod images;
mod warm_up;

mod inspect;
mod memory;
mod profiling;
#[cfg(feature = "window")]
mod steps;
mod submit;

pub use api::Renderer;
pub use images::Progress;
#[cfg(feature = "window")]
pub(crate) use steps::{Step, StepView};
#[cfg(feature = "window")]
pub(crate) use submit::Frame;
