//! The two shapes that every drawable is made of, as the renderer receives them.

use glam::{Affine2, Vec2, Vec4};

use super::{Drawable, Vertex};
use crate::text::GlyphCache;
use crate::{Filter, Image, Rect};

/// A part of an image stretched over a parallelogram.
#[derive(Clone, Copy, Debug)]
pub struct Patch<'a> {
    /// `None` is plain white.
    pub image: Option<&'a Image>,
    /// In texels. Filtering reads nothing outside it.
    pub region: Rect,
    /// Where the region's top left lies. A flip swaps it with `to`.
    pub from: Vec2,
    /// Where its bottom right lies.
    pub to: Vec2,
    /// From the space of `from` and `to` to the node's.
    pub transform: Option<Affine2>,
    /// Premultiplied.
    pub color: Vec4,
    /// How texels are sampled.
    pub filter: Filter,
    /// When a texel is the size of a pixel, it is shifted to lie exactly on one.
    pub snaps: bool,
    /// Its place among the tiles of its layer, if it is an animated one.
    pub animated: Option<u32>,
}

impl<'a> Patch<'a> {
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
            animated: None,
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
    /// `None` is plain white.
    pub image: Option<&'a Image>,
    /// In the node's space.
    pub vertices: [Vertex; 3],
    /// How texels are sampled.
    pub filter: Filter,
}

/// Receives a drawable's shapes, back to front.
pub trait ShapeSink {
    /// Takes a patch.
    fn patch(&mut self, patch: Patch<'_>);

    /// Takes a triangle.
    fn triangle(&mut self, triangle: Triangle<'_>);
}

impl Drawable {
    /// Text is rasterised for `scale` pixels in each unit of the node's space.
    #[inline]
    pub(crate) fn shapes(&self, glyphs: &mut GlyphCache, scale: f32, sink: &mut impl ShapeSink) {
        match self {
            Self::Sprite(sprite) => sink.patch(sprite.patch()),
            Self::Rectangle(rectangle) => {
                let (Rect { min, max }, color) = (self.bounds(), rectangle.color().premultiplied());
                sink.patch(Patch { color, ..Patch::new(None, min, max) });
            }
            Self::NineSlice(panel) => panel.patches().for_each(|patch| sink.patch(patch)),
            Self::Text(text) => text.shapes(glyphs, scale, sink),
            Self::Mesh(mesh) => mesh.shapes().for_each(|triangle| sink.triangle(triangle)),
            Self::Particles(particles) => particles.patches().for_each(|patch| sink.patch(patch)),
            Self::TileLayer(layer) => {
                (0..layer.tile_count()).for_each(|at| sink.patch(layer.patch(at)))
            }
        }
    }

    /// Whether a pointer at `point`, in the node's space, is on it.
    pub(crate) fn is_hit(&self, point: Vec2) -> bool {
        match self {
            Self::Sprite(sprite) => sprite.patch().is_solid_at(point),
            Self::Particles(_) => false,
            _ if !self.bounds().contains(point) => false,
            Self::Mesh(mesh) => mesh.shapes().any(|triangle| {
                let [a, b, c] = triangle.vertices.map(|vertex| vertex.position - point);
                let sides = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
                sides.iter().any(|&side| side > 0.0) != sides.iter().any(|&side| side < 0.0)
            }),
            Self::TileLayer(layer) => {
                (0..layer.tile_count()).any(|at| layer.patch(at).is_solid_at(point))
            }
            Self::Rectangle(_) | Self::NineSlice(_) | Self::Text(_) => true,
        }
    }
}
