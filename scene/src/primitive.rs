//! The primitives that every drawable is made of, as a renderer receives them.

use glam::{Affine2, Vec2, Vec4};

use crate::shape_row::ShapeRow;
use crate::{Color, Image, Rect};

/// How a sprite's texels are sampled. An [atlas](crate::Atlas) may give its frames a default, and a
/// [scene](crate::Scene::set_default_filter) may give one to the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Smooth, and mipmapped when the sprite is shrunk.
    #[default]
    Linear,
    /// Every pixel shows exactly one texel, at any scale. For pixel art.
    Nearest,
    /// Texels are squares as with `Nearest`, but a pixel on the border between two shows some of each. So
    /// pixel art stays even at a fractional zoom, and does not shimmer as it moves or turns.
    Sharp,
}

impl Filter {
    /// The filter that the atlas of `image` asks for.
    #[inline]
    pub(crate) fn of_atlas(image: &Image) -> Option<Self> {
        image.prefers_nearest().then_some(Self::Nearest)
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

    pub(crate) fn is_finite(&self) -> bool {
        self.position.is_finite() && self.uv.is_finite()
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
    /// How texels are sampled. `None` leaves that to the scene.
    pub filter: Option<Filter>,
    /// Whether it is moved onto whole pixels when its texels are their size, as a glyph is.
    pub snaps: bool,
    /// Whether it is one of some tiles whose slanted edges fit together. Filtering would let what lies behind show between them, so
    /// each is opaque wherever it covers a quarter of a pixel.
    pub has_firm_edges: bool,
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
            filter: None,
            snaps: false,
            has_firm_edges: false,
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
    /// How texels are sampled. `None` leaves that to the scene.
    pub filter: Option<Filter>,
    /// Bit n is set if the edge from corner n to the next is antialiased.
    pub smooth_edges: u8,
}

impl Triangle<'_> {
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        let [a, b, c] = self.vertices.map(|vertex| vertex.position - point);
        let sides = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
        sides.iter().any(|&side| side > 0.0) != sides.iter().any(|&side| side < 0.0)
    }
}

/// A rectangle over which an image repeats, or of which only a part shows.
#[derive(Clone, Copy, Debug)]
pub struct PatternRect<'a> {
    /// The whole rectangle, and the region that repeats.
    pub rect: TexturedRect<'a>,
    /// The texels of the region at `from` and at `to`, which lie beyond it where it repeats.
    pub texels: [Vec2; 2],
    /// What the GPU needs besides.
    pub row: ShapeRow,
}

/// A box, an arc, or the fill or the stroke of a path.
#[derive(Clone, Copy, Debug)]
pub struct ShapePrimitive<'a> {
    /// Its middle in the node's space, which all else is relative to.
    pub center: Vec2,
    /// Its kind, size and colours.
    pub row: ShapeRow,
    /// A box's corners, clockwise from the top left.
    pub radii: [f32; 4],
    /// A gradient's start, and the way from there to where it ends.
    pub axis: [f32; 4],
    /// A gradient's stops, in order.
    pub stops: &'a [(f32, Color)],
    /// The number of a path's bands on each axis.
    pub bands: u32,
    /// A path's bands and curves, as the GPU reads them.
    pub curves: &'a [[u32; 4]],
}

impl ShapePrimitive<'_> {
    /// The box that holds it, in the node's space.
    pub fn bounds(&self) -> Rect {
        Rect { min: self.center - self.row.reach(), max: self.center + self.row.reach() }
    }
}

/// Receives a drawable's primitives, back to front.
pub trait PrimitiveSink {
    /// Takes a textured rectangle.
    fn rect(&mut self, rect: TexturedRect<'_>);

    /// Takes a triangle.
    fn triangle(&mut self, triangle: Triangle<'_>);

    /// Takes an image that repeats or is partly filled. By default it counts as a plain rectangle.
    fn pattern(&mut self, pattern: PatternRect<'_>) {
        self.rect(pattern.rect);
    }

    /// Takes a shape. By default it counts as a white rectangle around it.
    fn shape(&mut self, shape: ShapePrimitive<'_>) {
        self.rect(TexturedRect::new(None, shape.bounds().min, shape.bounds().max));
    }

    /// Stands for the rectangle of a glyph that was allowed to wait for its picture.
    fn postponed_glyph(&mut self) {}

    /// Takes a character of a text that none of its fonts has. It may come more than once.
    fn missing_character(&mut self, _: char) {}
}
