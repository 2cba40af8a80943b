//! The passes that a frame can have, with a file for each.

mod diagram;
mod draw;
mod light;
mod srgb_copy;
mod store;

pub(crate) use diagram::DiagramPass;
pub(super) use draw::DrawCall;
pub(crate) use draw::{Draw, draw_pass};
pub(super) use light::LightBuffer;
pub(crate) use light::LightPass;
pub(crate) use srgb_copy::SrgbCopy;
#[cfg(test)]
pub(crate) use store::Job as StoreJob;
pub(super) use store::StorePass;
