//! What the light shader reads. A test compares it with the WGSL.
//!
//! Nearly all of it is in one *heap* of [`Texel`]s. Each light's map is a block there, whose
//! addresses count from its own start:
//!
//! | Part | Texels |
//! |---|---|
//! | samples | x and y from the light's origin, and the address of its bins |
//! | polygons that are concave and lit inside | their edges, from the light's origin |
//! | for each sample, its bins | the depth of the nearest edge; the depth past which all is dark; the address of its list; two counts of 16 bits |
//! | and their lists | an edge's ends from the sample, for the first count; that and the address range of its polygon, for the second |
//!
//! If the samples share their bins, these follow the samples instead:
//!
//! | Part | Texels |
//! |---|---|
//! | the disc around the samples | its centre from the light's origin, and its radius |
//! | the bins | the distance of the nearest edge; where its list starts and ends |
//! | their lists | an edge's ends from the light's origin |
//!
//! The frame is one more block:
//!
//! | Part | Texels |
//! |---|---|
//! | for each light | its origin from the camera's centre, 1 / range and falloff; its colour for one sample, and its height; its cone's axis, least cosine and slope; its map's address, its bins, the samples between two phases, and the address of its disc or 0; the frame of its cookie or 0 |
//! | for each part in a job's list | the address of a light, its first sample and how many |

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

pub(crate) type Texel = [u32; 4];

/// The heap is a texture of this width.
pub(crate) const HEAP_WIDTH: u32 = 2048;

/// The side of a tile, in texels of the light buffer.
pub(crate) const TILE_SIZE: u32 = 32;

/// One tile, and some or all of the lights that reach it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    pub tile: [u32; 2],
    /// Where its list starts and ends in the heap.
    pub list: [u32; 2],
}

/// The light buffer's place in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightUniform {
    /// Its top left, from the camera's centre, and the steps to the next texel.
    pub origin: Vec2,
    pub across: Vec2,
    pub down: Vec2,
    /// In texels.
    pub size: Vec2,
    pub smoothing: u32,
    pub padding: u32,
}

pub(super) fn texel(numbers: [f32; 4]) -> Texel {
    numbers.map(f32::to_bits)
}
