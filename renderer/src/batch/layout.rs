//! The rows of the GPU's tables. A test compares them with the WGSL.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

/// Quad ids in a page.
pub(crate) const PAGE_SIZE: usize = 64;

/// The grid that a quad's corners are relative to, in pixels. Quads in one cell share exact
/// corners, and a quad far from its matrix's origin keeps its shape.
pub(crate) const CELL_SIZE: f32 = 1024.0;

/// Steps in a texel of a packed uv.
pub(crate) const UV_STEPS: f32 = 32.0;

/// The bit of [`GpuQuad::sampling`] that asks for nearest filtering.
pub(crate) const NEAREST: u32 = 1 << 16;

macro_rules! table_index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
        #[repr(transparent)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub const NONE: Self = Self(u32::MAX);

            #[inline]
            pub fn row(self) -> usize {
                self.0 as usize
            }

            #[inline]
            pub fn get(self) -> Option<Self> {
                (self != Self::NONE).then_some(self)
            }
        }
    };
}

table_index! {
    /// A row of the quad table. It is stable for as long as the quad is shown.
    QuadId
}
table_index! {
    /// A row of the matrix palette.
    MatrixIndex
}
table_index! {
    /// A row of the page table. In a draw list, `NONE` stands for the camera's background.
    PageId
}

/// Quad ids in paint order, then [`QuadId::NONE`] to the end.
pub(crate) type Slots = [QuadId; PAGE_SIZE];

/// The four vertices of a quad, with what they share stored once.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuQuad {
    /// The corners at the top left, top right, bottom left and bottom right of `uv`, in the
    /// matrix's space, less `cell`.
    pub corners: [Vec2; 4],
    /// Left, top, right and bottom in the layer, in [`UV_STEPS`].
    pub uv: [u16; 4],
    /// Left, top, right and bottom of the texels that filtering may read, in whole texels.
    pub frame: [u16; 4],
    /// The origin of `corners` in units of [`CELL_SIZE`], plus 32768.
    pub cell: [u16; 2],
    /// Premultiplied. Alpha is 0 for additive blending.
    pub color: [u8; 4],
    pub matrix: MatrixIndex,
    /// The layer, and [`NEAREST`].
    pub sampling: u32,
}

/// A palette entry without its translation. That has a table of its own, so that sliding a node
/// sends 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Basis {
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    /// Premultiplied.
    pub tint: [u8; 4],
    pub padding: u32,
}

impl Basis {
    pub const IDENTITY: Self =
        Self { x_axis: Vec2::X, y_axis: Vec2::Y, tint: [255; 4], padding: 0 };

    #[inline]
    pub fn apply(&self, vector: Vec2) -> Vec2 {
        self.x_axis * vector.x + self.y_axis * vector.y
    }
}

/// One camera on one target.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    /// The world's axes in clip space.
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    /// The camera's centre in the world, which is subtracted before anything is scaled.
    pub center: Vec2,
    pub center_in_clip: Vec2,
    /// Target pixels for each world pixel, to choose mip levels by.
    pub pixels_per_unit: f32,
    /// Premultiplied.
    pub background: [u8; 4],
    pub padding: [u32; 2],
}

/// Rounds channels from 0..=1 to bytes.
#[inline]
pub(crate) fn pack_color(color: Vec4) -> [u8; 4] {
    if color == Vec4::ONE {
        return [255; 4];
    }
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}
