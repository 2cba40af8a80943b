//! The renderer's public face. The phases of a frame are in [`crate::frame`].

// The API reference shows the groups of methods in this order.
mod api;

mod profiling;
mod submit;

pub use api::Renderer;
#[cfg(feature = "window")]
pub(crate) use submit::Frame;
