//! The texture store: one texture array that holds every image and glyph of a renderer.
//!
//! An image's texels are stored as one *piece*, or as several if it is large. A *frame* is a region
//! of an image as one piece holds it, with mip levels of its own. Quads name frames, and the frame
//! table says where those lie, so texels can move without any quad being written again.
//!
//! The [`ImageStore`] decides on the CPU where everything goes, and the [`TextureArray`] carries that
//! out on the GPU.

mod allocator;
mod area;
mod frames;
mod levels;
mod packer;
mod pieces;
mod staging;
mod store;
mod texture_array;
mod transfer;

pub(crate) use allocator::{Allocator, RectId};
pub(crate) use area::{Area, texels_in};
pub(crate) use frames::{FrameHold, Part};
#[cfg(test)]
pub(crate) use packer::ArrayLimits;
pub(crate) use store::ImageStore;
pub use texture_array::AtlasUse;
pub(crate) use texture_array::TextureArray;
#[cfg(test)]
pub(crate) use transfer::Job as TransferJob;
