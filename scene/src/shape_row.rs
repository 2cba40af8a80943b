//! The numbers from which the GPU draws a shape, a pattern or a debug mark. `shaders/src/records.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Color;
use crate::color::premultiply;

/// What a [`ShapeRow`] describes. With no kind it is a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ShapeFlags(u32);

bitflags::bitflags! {
    impl ShapeFlags: u32 {
        /// A part of a circle. This and the next three are the other kinds.
        const ARC = 1;
        /// An area within curves.
        const PATH = 1 << 1;
        /// An image that repeats or is partly filled.
        const PATTERN = 1 << 2;
        /// A glyph of a debug text, whose row has a layout of its own.
        const GLYPH = 1 << 3;
        /// The box has a radius for each corner.
        const RADII = 1 << 4;
        /// The box is a circle.
        const DISC = 1 << 5;
        /// Without this or the next, a stroke's corners are mitred.
        const ROUND_JOIN = 1 << 6;
        /// The stroke's corners are cut off.
        const BEVEL_JOIN = 1 << 7;
        /// Without this or the next, an arc's stroke has flat ends.
        const ROUND_CAP = 1 << 8;
        /// The arc's stroke goes on for half its width.
        const SQUARE_CAP = 1 << 9;
        /// Without this or the next, the fill is one colour.
        const LINEAR_GRADIENT = 1 << 10;
        /// The fill changes with the distance from a point.
        const RADIAL_GRADIENT = 1 << 11;
        /// It is a debug mark, so its stroke's width is in the screen's pixels.
        const MARK = 1 << 12;
        /// The debug mark is a line, and its half size leads from its middle to one end.
        const LINE = 1 << 13;
        /// The pattern repeats across.
        const REPEAT_X = 1 << 14;
        /// The pattern repeats downwards.
        const REPEAT_Y = 1 << 15;
        /// The pattern shows only behind a line.
        const LINEAR_FILL = 1 << 16;
        /// The pattern shows only in a slice of a pie.
        const RADIAL_FILL = 1 << 17;
    }
}

/// Two texels of the GPU's track table. Lengths are in the node's space, and from the shape's middle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ShapeRow {
    /// Of the outline, without the stroke.
    pub half_size: Vec2,
    /// Of the stroke.
    pub half_width: f32,
    /// What it is.
    pub flags: ShapeFlags,
    /// Premultiplied.
    pub fill: [u8; 4],
    /// Premultiplied.
    pub stroke: [u8; 4],
    /// For an arc or a radial fill: the angle of its middle, clockwise from up, and half its sweep. For a linear
    /// fill: the angle that it grows towards, and how far it has come. For a debug mark: its middle in the world.
    pub place: Vec2,
}

impl ShapeRow {
    /// A row with no stroke and no colour.
    #[inline]
    pub fn new(half_size: Vec2, flags: ShapeFlags) -> Self {
        Self { half_size, flags, ..Self::zeroed() }
    }

    /// Half the size of a box that holds its stroke too.
    pub fn reach(&self) -> Vec2 {
        let factor = if self.flags.contains(ShapeFlags::SQUARE_CAP) { 1.5 } else { 1.0 };
        self.half_size + self.half_width * factor
    }
}

/// A colour as a row holds it.
#[inline]
pub(crate) fn packed(color: Color) -> [u8; 4] {
    if color.alpha() == 255 { color.to_array() } else { premultiply(color.to_array()) }
}
