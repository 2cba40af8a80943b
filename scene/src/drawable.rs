//! What a node can show.

use glam::Vec2;

use crate::{Color, Image, Rect};

const CENTER: Vec2 = Vec2::splat(0.5);

/// The one thing that a node shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Drawable {
    /// An image, or a part of one.
    Sprite(Sprite),
    /// A filled rectangle.
    Rectangle(Rectangle),
}

impl Drawable {
    /// The area it covers in its node's space, transparent parts included.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let (size, anchor) = match self {
            Self::Sprite(sprite) => (sprite.size(), sprite.anchor),
            Self::Rectangle(rectangle) => (rectangle.size, rectangle.anchor),
        };
        let min = -anchor * size;
        Rect { min, max: min + size }
    }

    /// Whether drawing it could change no pixel.
    #[inline]
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Sprite(sprite) => {
                sprite.size().min_element() <= 0.0
                    || sprite.region().intersection(sprite.image.trimmed()).is_empty()
            }
            Self::Rectangle(rectangle) => {
                rectangle.size.min_element() <= 0.0 || rectangle.color.alpha() == 0
            }
        }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        let bounds = self.bounds();
        bounds.min.is_finite() && bounds.max.is_finite()
    }
}

/// How a drawable combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it, by the drawable's alpha.
    #[default]
    Normal,
    /// Adds light to it.
    Add,
}

/// How a sprite's texels are sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Smooth, and mipmapped when the sprite is shrunk.
    #[default]
    Linear,
    /// Every pixel shows exactly one texel, at any scale. For pixel art.
    Nearest,
}

/// An image, or a part of one, placed around a node's origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    image: Image,
    /// x, y, width and height, in texels.
    pub(crate) region: Option<[u16; 4]>,
    pub(crate) size: Option<Vec2>,
    anchor: Vec2,
    flip: [bool; 2],
    filter: Filter,
}

impl Sprite {
    /// The whole image at its own size, centred on the node.
    #[inline]
    pub fn new(image: &Image) -> Self {
        image.clone().into()
    }

    /// Shows another image and keeps every other setting.
    #[must_use]
    pub fn with_image(mut self, image: &Image) -> Self {
        self.image = image.clone();
        self
    }

    /// Shows only this part of the image, in texels from its top left.
    ///
    /// Texels outside the region never bleed in. Any part beyond the image is transparent.
    #[must_use]
    pub fn with_region(mut self, x: u32, y: u32, width: u32, height: u32) -> Self {
        self.region = Some([x, y, width, height].map(|n| n.try_into().unwrap_or(u16::MAX)));
        self
    }

    /// Stretches it to `size` pixels. A size of 0 or less draws nothing.
    #[inline]
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Vec2>) -> Self {
        self.size = Some(size.into());
        self
    }

    /// Sets the fraction of the size that lies at the node's origin: `[0.0, 0.0]` is the top left.
    #[must_use]
    pub fn with_anchor(mut self, anchor: impl Into<Vec2>) -> Self {
        self.anchor = anchor.into();
        self
    }

    /// Mirrors the picture inside its bounds: left to right, and top to bottom.
    #[must_use]
    pub fn with_flip(mut self, x: bool, y: bool) -> Self {
        self.flip = [x, y];
        self
    }

    /// Sets how texels are sampled.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = filter;
        self
    }

    /// The image.
    #[inline]
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The part of the image that is shown, in texels.
    #[inline]
    pub fn region(&self) -> Rect {
        match self.region {
            Some([x, y, width, height]) => {
                Rect::new(x.into(), y.into(), width.into(), height.into())
            }
            None => Rect { min: Vec2::ZERO, max: self.image.size().as_vec2() },
        }
    }

    /// The size in the node's space: the region's, unless one was set.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.size.unwrap_or_else(|| self.region().size())
    }

    /// The fraction of the size that lies at the node's origin.
    pub fn anchor(&self) -> Vec2 {
        self.anchor
    }

    /// Whether it is mirrored left to right, and top to bottom.
    #[inline]
    pub fn flip(&self) -> [bool; 2] {
        self.flip
    }

    /// How texels are sampled.
    #[inline]
    pub fn filter(&self) -> Filter {
        self.filter
    }
}

/// A filled rectangle, placed around a node's origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Rectangle {
    size: Vec2,
    anchor: Vec2,
    color: Color,
}

impl Rectangle {
    /// A rectangle of `size` pixels, centred on the node. A size of 0 or less draws nothing.
    pub fn new(size: impl Into<Vec2>, color: Color) -> Self {
        Self { size: size.into(), anchor: CENTER, color }
    }

    /// Sets the fraction of the size that lies at the node's origin: `[0.0, 0.0]` is the top left.
    #[must_use]
    pub fn with_anchor(mut self, anchor: impl Into<Vec2>) -> Self {
        self.anchor = anchor.into();
        self
    }

    /// The size in the node's space.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The fraction of the size that lies at the node's origin.
    pub fn anchor(&self) -> Vec2 {
        self.anchor
    }

    /// The fill.
    #[inline]
    pub fn color(&self) -> Color {
        self.color
    }
}

impl From<Image> for Sprite {
    #[inline]
    fn from(image: Image) -> Self {
        Self {
            image,
            region: None,
            size: None,
            anchor: CENTER,
            flip: [false; 2],
            filter: Filter::Linear,
        }
    }
}

impl From<&Image> for Sprite {
    #[inline]
    fn from(image: &Image) -> Self {
        Self::new(image)
    }
}

impl From<Sprite> for Drawable {
    #[inline]
    fn from(sprite: Sprite) -> Self {
        Self::Sprite(sprite)
    }
}

impl From<Rectangle> for Drawable {
    fn from(rectangle: Rectangle) -> Self {
        Self::Rectangle(rectangle)
    }
}
