//! The passes that a frame can have, with a file for each.

mod compute;
mod diagram;
mod draw;
mod enlarge;
mod light;
mod pictures;
mod srgb_copy;

pub(crate) use compute::ComputeQueue;
pub(crate) use diagram::DiagramPass;
pub(super) use draw::DrawCall;
pub(crate) use draw::{Draw, draw_pass};
pub(super) use enlarge::SmallPicture;
pub(super) use light::LightBuffer;
pub(crate) use light::LightPass;
pub(super) use pictures::PicturePasses;
pub(crate) use srgb_copy::SrgbCopy;
