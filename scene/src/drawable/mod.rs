//! What a node can show.

mod mesh;
mod nine_slice;
mod rectangle;
mod shapes;
mod sprite;
mod stroke;

use glam::Vec2;
pub(crate) use mesh::Recipe;
pub use mesh::{Mesh, Vertex};
pub use nine_slice::NineSlice;
pub use rectangle::Rectangle;
pub use shapes::{Patch, ShapeSink, Triangle};
pub use sprite::{Filter, Sprite};

use crate::{Particles, Rect, Text, TileLayer};

pub(crate) const CENTER: Vec2 = Vec2::splat(0.5);

/// A box of `size` with the fraction `anchor` of it at the origin.
#[inline]
pub(crate) fn anchored(size: Vec2, anchor: Vec2) -> Rect {
    let min = -anchor * size;
    Rect { min, max: min + size }
}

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
    /// A label or a paragraph.
    Text(Text),
    /// Triangles, a line or a polygon.
    Mesh(Mesh),
    /// A running [`Emitter`](crate::Emitter).
    Particles(Particles),
    /// A layer of a [`TileMap`](crate::TileMap).
    TileLayer(TileLayer),
}

impl Drawable {
    /// The area it covers in its node's space, transparent parts included.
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
            _ => self.weight() == 0,
        }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        let settings = match self {
            Self::NineSlice(panel) => panel.insets().iter().all(|inset| inset.is_finite()),
            Self::Text(text) => text.is_finite(),
            Self::Particles(particles) => particles.emitter().is_finite(),
            _ => true,
        };
        settings && {
            let bounds = self.bounds();
            bounds.min.is_finite() && bounds.max.is_finite()
        }
    }

    /// Roughly how many quads it takes.
    #[inline]
    pub(crate) fn weight(&self) -> usize {
        match self {
            Self::Sprite(_) | Self::Rectangle(_) => 1,
            Self::NineSlice(_) => 9,
            Self::Text(text) => text.weight(),
            Self::Mesh(mesh) => mesh.triangles().len(),
            Self::Particles(particles) => particles.emitter().capacity as usize,
            Self::TileLayer(layer) => layer.tile_count(),
        }
    }

    /// Whether it changes as the scene advances.
    #[inline]
    pub(crate) fn ticks(&self) -> bool {
        match self {
            Self::Particles(_) => true,
            Self::TileLayer(layer) => layer.is_animated(),
            _ => false,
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

drawables!(Sprite, Rectangle, NineSlice, Text, Mesh, Particles, TileLayer);

/// How a drawable combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, by the drawable's alpha.
    #[default]
    Normal,
    /// Adds light to it.
    Add,
    /// Darkens it. This splits the draw call.
    Multiply,
    /// Lightens it, without ever passing white. This splits the draw call.
    Screen,
}
