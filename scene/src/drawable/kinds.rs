//! The list of drawables, and everything that the engine asks of each kind.

use glam::Vec2;

use super::{Mesh, NineSlice, Rectangle, Rope, Sprite};
use crate::primitive::{PrimitiveSink, TexturedRect, Triangle};
use crate::rect::anchored;
use crate::text::{GlyphCache, Resolution};
use crate::{Emitter, Image, Particles, Rect, Shape, Skeleton, Text, TileLayer};

/// The one thing that a node shows. All of them share the one draw call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Drawable {
    /// An image, or a part of one.
    Sprite(Sprite),
    /// A filled rectangle.
    Rectangle(Rectangle),
    /// An image that stretches without distorting its border.
    NineSlice(NineSlice),
    /// A label, a paragraph or a rich text.
    Text(Text),
    /// Triangles, a line or a polygon.
    Mesh(Mesh),
    /// A running [`Emitter`](crate::Emitter).
    Particles(Particles),
    /// A grid of tiles, or a layer of a [`TileMap`](crate::TileMap).
    TileLayer(TileLayer),
    /// A rectangle, a circle, an arc or a path, with smooth edges.
    Shape(Shape),
    /// A ribbon through some points, or a trail.
    Rope(Rope),
    /// A character whose images follow bones.
    Skeleton(Skeleton),
}

impl Drawable {
    /// The area it covers in its node's space, transparent parts included. That of a tile layer does not shrink as tiles are taken away, until
    /// its cells are all empty.
    #[inline]
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Sprite(sprite) => sprite.bounds(),
            Self::Rectangle(rectangle) => anchored(rectangle.size(), rectangle.anchor()),
            Self::NineSlice(panel) => anchored(panel.size(), panel.anchor()),
            Self::Text(text) => anchored(text.size(), text.anchor()),
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Particles(particles) => particles.bounds(),
            Self::TileLayer(layer) => layer.bounds(),
            Self::Shape(shape) => shape.bounds(),
            Self::Rope(rope) => rope.bounds(),
            Self::Skeleton(skeleton) => skeleton.bounds(),
        }
    }

    /// A distance from the node's origin beyond which it cannot be picked.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        match self {
            // The first would have to be laid out, and the others change in place.
            Self::Text(_) | Self::TileLayer(_) | Self::Rope(_) | Self::Skeleton(_) => f32::INFINITY,
            Self::Particles(_) => 0.0,
            _ => {
                // A sprite's picture may be shifted by a part of a texel, so a whole size is added.
                let bounds = self.bounds();
                (bounds.min.abs().max(bounds.max.abs()) + bounds.size().abs()).element_sum()
            }
        }
    }

    /// Whether drawing it could change no pixel.
    #[inline]
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Sprite(sprite) => {
                sprite.size().min_element() <= 0.0
                    || sprite.region().intersection(sprite.image().trimmed()).is_empty()
            }
            Self::Rectangle(rectangle) => {
                rectangle.size().min_element() <= 0.0 || rectangle.color().alpha() == 0
            }
            Self::NineSlice(panel) => {
                panel.size().min_element() <= 0.0 || panel.image().trimmed().is_empty()
            }
            Self::Text(text) => text.is_blank(),
            Self::Shape(shape) => shape.is_blank(),
            _ => self.estimated_quads() == 0,
        }
    }

    /// Whether it is of a kind in which a backdrop shows.
    pub(crate) fn takes_backdrop(&self) -> bool {
        matches!(self, Self::Rectangle(_) | Self::Shape(_) | Self::Sprite(_) | Self::NineSlice(_))
    }

    /// Whether a backdrop shows in it even if it is wholly clear.
    #[inline(never)]
    pub(crate) fn is_pane(&self) -> bool {
        match self {
            Self::Rectangle(rectangle) => rectangle.size().min_element() > 0.0,
            Self::Shape(shape) => shape.quad_count() > 0,
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        let settings = match self {
            Self::NineSlice(panel) => panel.insets().iter().all(|inset| inset.is_finite()),
            Self::Text(text) => return text.is_finite(),
            Self::Particles(particles) => return particles.emitter().is_finite(),
            Self::Skeleton(_) => return true,
            Self::Sprite(sprite) => sprite.has_finite_pattern(),
            Self::Shape(shape) => shape.is_finite(),
            Self::Rope(rope) => rope.is_finite(),
            _ => true,
        };
        settings && {
            let bounds = self.bounds();
            bounds.min.is_finite() && bounds.max.is_finite()
        }
    }

    /// Roughly how many quads it takes.
    #[inline]
    pub(crate) fn estimated_quads(&self) -> usize {
        match self {
            Self::Sprite(_) | Self::Rectangle(_) => 1,
            Self::NineSlice(_) => 9,
            Self::Text(text) => text.estimated_quads(),
            Self::Mesh(mesh) => mesh.triangles().len(),
            Self::Particles(particles) => particles.emitter().capacity as usize,
            Self::TileLayer(layer) => layer.tile_count(),
            Self::Shape(shape) => shape.quad_count(),
            Self::Rope(rope) => rope.triangle_count(),
            Self::Skeleton(skeleton) => skeleton.rig().quads,
        }
    }

    /// Whether it changes as the scene advances.
    #[inline]
    pub(crate) fn is_animated(&self) -> bool {
        match self {
            Self::Particles(_) => true,
            Self::TileLayer(layer) => layer.is_animated(),
            Self::Rope(rope) => rope.trail_seconds().is_some(),
            Self::Skeleton(skeleton) => skeleton.rig().is_nested(),
            _ => false,
        }
    }

    /// The image that the application gave it, if it takes one.
    pub(crate) fn image(&self) -> Option<&Image> {
        match self {
            Self::Sprite(sprite) => Some(sprite.image()),
            Self::NineSlice(panel) => Some(panel.image()),
            Self::Mesh(mesh) => mesh.image(),
            Self::Particles(particles) => particles.emitter().images().first(),
            Self::Rope(rope) => rope.image(),
            Self::Rectangle(_)
            | Self::Text(_)
            | Self::TileLayer(_)
            | Self::Shape(_)
            | Self::Skeleton(_) => None,
        }
    }

    /// Every image that the application gave it.
    pub(crate) fn images(&self) -> impl Iterator<Item = &Image> {
        let (frames, spans) = match self {
            Self::Particles(particles) => (particles.emitter().images(), &[][..]),
            Self::Text(text) => (&[][..], text.spans()),
            _ => (self.image().map_or(&[][..], std::slice::from_ref), &[][..]),
        };
        let skeleton = if let Self::Skeleton(skeleton) = self { Some(skeleton) } else { None };
        let of_spans = spans.iter().filter_map(|span| span.image.as_ref());
        let layer = if let Self::TileLayer(layer) = self { Some(layer) } else { None };
        let of_others = skeleton
            .into_iter()
            .flat_map(Skeleton::images)
            .chain(layer.into_iter().flat_map(TileLayer::images));
        frames.iter().chain(of_spans).chain(of_others)
    }

    /// Sends its primitives to `sink`, back to front. Text is rasterised for `scale` pixels in each
    /// unit of the node's space.
    #[inline]
    pub(crate) fn primitives(
        &self,
        glyphs: &mut GlyphCache,
        scale: f32,
        sink: &mut impl PrimitiveSink,
    ) {
        match self {
            Self::Sprite(sprite) => sprite.send(sink),
            Self::Rectangle(rectangle) => {
                let (Rect { min, max }, color) = (self.bounds(), rectangle.color().premultiplied());
                sink.rect(TexturedRect { color, ..TexturedRect::new(None, min, max) });
            }
            Self::NineSlice(panel) => panel.send(sink),
            Self::Shape(shape) => shape.send(sink),
            Self::Skeleton(skeleton) => skeleton.send(sink),
            Self::Rope(rope) => rope.primitives().for_each(|triangle| sink.triangle(triangle)),
            Self::Text(text) => text.primitives(glyphs, Resolution::exact(scale), sink),
            Self::Mesh(mesh) => mesh.primitives().for_each(|triangle| sink.triangle(triangle)),
            Self::Particles(particles) => particles.primitives().for_each(|rect| sink.rect(rect)),
            Self::TileLayer(layer) => layer.send(sink),
        }
    }

    /// Whether a pointer at `point`, in the node's space, is on it.
    pub(crate) fn is_hit(&self, point: Vec2) -> bool {
        let holds_point = |triangle: Triangle<'_>| triangle.contains(point);
        match self {
            Self::Sprite(sprite) => sprite.is_hit(point),
            Self::Skeleton(skeleton) => skeleton.is_hit(point),
            Self::Particles(_) => false,
            _ if !self.bounds().contains(point) => false,
            Self::Mesh(mesh) => mesh.primitives().any(holds_point),
            Self::Rope(rope) => {
                rope.trail_seconds().is_none() && rope.primitives().any(holds_point)
            }
            Self::Shape(shape) => shape.contains(point),
            Self::TileLayer(layer) => layer.is_hit(point),
            Self::Rectangle(_) | Self::NineSlice(_) | Self::Text(_) => true,
        }
    }
}

macro_rules! drawables {
    ($($kind:ident),+) => {$(
        impl From<$kind> for Drawable {
            #[inline]
            fn from(drawable: $kind) -> Self {
                Self::$kind(drawable)
            }
        }
    )+};
}

drawables!(Sprite, Rectangle, NineSlice, Text, Mesh, Particles, TileLayer, Shape, Rope, Skeleton);

impl From<Emitter> for Drawable {
    fn from(emitter: Emitter) -> Self {
        Particles::new(emitter).into()
    }
}
