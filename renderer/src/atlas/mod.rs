//! The texture store: one texture array that holds every image and glyph of a renderer.
//!
//! The [`ImageStore`] decides on the CPU where each image goes, and the [`TextureArray`] sends the
//! texels there.

mod mips;
mod packer;
mod store;
mod texture_array;

pub(crate) use packer::{LAYER_SIZE, Packer, Tile};
pub(crate) use store::{ImageStore, WHITE_TEXEL};
pub use texture_array::AtlasUse;
pub(crate) use texture_array::TextureArray;
