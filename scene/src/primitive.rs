//! The two primitives that every drawable is made of, as a renderer receives them.

use glam::{Affine2, Vec2, Vec4};

use crate::{Color, Image, Rect};

/// How a sprite's texels are sampled. An [atlas](crate::Atlas) may give its frames a default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Smooth, and mipmapped when the sprite is shrunk.
    #[default]
    Linear,
    /// Every pixel shows exactly one texel, at any scale. For pixel art.
    Nearest,
}

impl Filter {
    /// The filter for `image` where none is set: the one that its atlas names, or else `Linear`.
    #[inline]
    pub(crate) fn default_for(image: &Image) -> Self {
        if image.prefers_nearest() { Self::Nearest } else { Self::Linear }
    }
}

/// A corner of a [`Mesh`](crate::Mesh)'s triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the node's space.
    pub position: Vec2,
    /// A fraction of the image's untrimmed size, from its top left. Beyond 0 and 1 it is clear.
    pub uv: Vec2,
    /// Multiplies the image, and is blended across each triangle.
    pub color: Color,
}

impl Vertex {
    /// A white vertex.
    pub fn new(position: impl Into<Vec2>, uv: impl Into<Vec2>) -> Self {
        Self { position: position.into(), uv: uv.into(), color: Color::WHITE }
    }

    /// Sets the colour.
    #[must_use]
    pub fn with_color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }
}

/// A part of an image stretched over a parallelogram.
#[derive(Clone, Copy, Debug)]
pub struct TexturedRect<'a> {
    /// The image, or `None` for plain white.
    pub image: Option<&'a Image>,
    /// The part of the image, in texels. Filtering reads nothing outside it.
    pub region: Rect,
    /// Where the region's top left lies. A flip swaps it with `to`.
    pub from: Vec2,
    /// Where its bottom right lies.
    pub to: Vec2,
    /// From the space of `from` and `to` to the node's.
    pub transform: Option<Affine2>,
    /// What the texels are multiplied by, with premultiplied alpha.
    pub color: Vec4,
    /// How texels are sampled.
    pub filter: Filter,
    /// Whether it is moved onto whole pixels when its texels are their size, as a glyph is.
    pub snaps: bool,
    /// For an animated tile, its index among the tiles of its layer.
    pub animated_tile: Option<u32>,
}

impl<'a> TexturedRect<'a> {
    /// All of an image, untinted.
    #[inline]
    pub fn new(image: Option<&'a Image>, from: Vec2, to: Vec2) -> Self {
        Self {
            image,
            region: image.map_or(Rect::new(0.0, 0.0, 1.0, 1.0), Image::area),
            from,
            to,
            transform: None,
            color: Vec4::ONE,
            filter: Filter::Linear,
            snaps: false,
            animated_tile: None,
        }
    }

    /// Whether `point`, in the node's space, lies on a texel that has any alpha.
    pub(crate) fn is_solid_at(&self, point: Vec2) -> bool {
        let point =
            self.transform.map_or(point, |to_node| to_node.inverse().transform_point2(point));
        let texel =
            self.region.min + (point - self.from) / (self.to - self.from) * self.region.size();
        self.region.contains(texel) && self.image.is_none_or(|image| image.is_solid_at(texel))
    }
}

/// A triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Triangle<'a> {
    /// The image, or `None` for plain white.
    pub image: Option<&'a Image>,
    /// The corners, in the node's space.
    pub vertices: [Vertex; 3],
    /// How texels are sampled.
    pub filter: Filter,
}

/// Receives a drawable's primitives, back to front.
pub trait PrimitiveSink {
    /// Takes a textured rectangle.
    fn rect(&mut self, rect: TexturedRect<'_>);

    /// Takes a triangle.
    fn triangle(&mut self, triangle: Triangle<'_>);

    /// Stands for the rectangle of a glyph that was allowed to wait for its picture.
    fn postponed_glyph(&mut self) {}

    /// Takes a character of a text that none of its fonts has. It may come more than once.
    fn missing_character(&mut self, _: char) {}
}
