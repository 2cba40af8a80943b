//! A camera on a target, as the numbers that culling and the GPU need.

mod cull_rect;
mod params;

pub(crate) use cull_rect::{Audience, CullRect};
#[cfg(feature = "window")]
pub(crate) use params::check_camera;
pub(crate) use params::{Enlargement, ViewParams};
