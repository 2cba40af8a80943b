//! The renderer's public face. The phases of a frame are in [`crate::frame`].

// The API reference shows the groups of methods in this order.
mod api;

mod images;
mod warm_up;

mod profiling;
mod submit;

pub use api::Renderer;
pub use images::Progress;
#[cfg(feature = "window")]
pub(crate) use submit::Frame;
