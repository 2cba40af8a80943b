//! Images on nodes.

use glam::{BVec2, Vec2};

use crate::primitive::TexturedRect;
use crate::rect::{CENTER, anchored};
use crate::{Filter, Image, Rect};

/// An image, or a part of one, placed around a node's origin.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # std::env::set_current_dir("../assets/art").unwrap();
/// use hitofude::{Drawable, Image, Rect, Sprite};
///
/// let sheet = Image::load("meadow/tiles.png")?;
/// let standing = Sprite::new(&sheet).with_region(32, 0, 32, 32).with_anchor([0.5, 1.0]);
/// assert_eq!(Drawable::from(standing).bounds(), Rect::new(-16.0, -32.0, 32.0, 32.0));
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    image: Image,
    /// x, y, width and height, in texels.
    pub(crate) region: Option<[u16; 4]>,
    pub(crate) size: Option<Vec2>,
    pub(crate) anchor: Option<Vec2>,
    flip: [bool; 2],
    pub(crate) filter: Option<Filter>,
}

impl Sprite {
    /// The whole image at its own size, around its atlas's pivot or else its centre.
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
        self.anchor = Some(anchor.into());
        self
    }

    /// Mirrors the picture inside its bounds: left to right, and top to bottom.
    #[must_use]
    pub fn with_flip(mut self, x: bool, y: bool) -> Self {
        self.flip = [x, y];
        self
    }

    /// Sets how texels are sampled, whatever the atlas of this or any later image says.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = Some(filter);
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
            None => self.image.area(),
        }
    }

    /// The size in the node's space: the region's, unless one was set.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.size.unwrap_or_else(|| self.region().size())
    }

    /// The fraction of the size that lies at the node's origin.
    #[inline]
    pub fn anchor(&self) -> Vec2 {
        self.anchor.or(self.image.pivot()).unwrap_or(CENTER)
    }

    /// Whether it is mirrored left to right, and top to bottom.
    #[inline]
    pub fn flip(&self) -> [bool; 2] {
        self.flip
    }

    /// How texels are sampled: as was set, or else as the image's atlas says, or else linearly.
    #[inline]
    pub fn filter(&self) -> Filter {
        self.filter.unwrap_or_else(|| Filter::default_for(&self.image))
    }

    /// Takes another image if that changes only its texels, and returns whether it did.
    #[inline]
    pub(crate) fn swap_image(&mut self, image: &Image) -> bool {
        let swaps = self.image != *image && self.region.is_none() && self.image.is_like(image);
        if swaps {
            self.image = image.clone();
        }
        swaps
    }

    /// This sprite with the image and the region of an animation's frame.
    pub(crate) fn showing(&self, frame: &Self) -> Self {
        Self { image: frame.image.clone(), region: frame.region, ..*self }
    }

    /// All but its image and its region, in a form that can be hashed.
    pub(crate) fn settings_bits(&self) -> [u32; 5] {
        let [size, anchor] = [self.size, self.anchor].map(|it| it.unwrap_or(Vec2::NAN));
        let filter = self.filter.map_or(0, |filter| filter as u32 + 1);
        let switches = u32::from(self.flip[0]) | u32::from(self.flip[1]) << 1 | filter << 2;
        [size.x.to_bits(), size.y.to_bits(), anchor.x.to_bits(), anchor.y.to_bits(), switches]
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        anchored(self.size(), self.anchor())
    }

    #[inline]
    pub(crate) fn primitive(&self) -> TexturedRect<'_> {
        let (bounds, region, flip) = (self.bounds(), self.region(), BVec2::from_array(self.flip));
        let mut from = Vec2::select(flip, bounds.max, bounds.min);
        let mut to = Vec2::select(flip, bounds.min, bounds.max);
        if self.image.subtexel_offset() != Vec2::ZERO {
            let shift = self.image.subtexel_offset() * (to - from) / region.size();
            (from, to) = (from + shift, to + shift);
        }
        TexturedRect {
            region,
            filter: self.filter(),
            ..TexturedRect::new(Some(&self.image), from, to)
        }
    }
}

impl From<Image> for Sprite {
    #[inline]
    fn from(image: Image) -> Self {
        Self { image, region: None, size: None, anchor: None, flip: [false; 2], filter: None }
    }
}

impl From<&Image> for Sprite {
    #[inline]
    fn from(image: &Image) -> Self {
        Self::new(image)
    }
}

impl From<&Self> for Sprite {
    fn from(sprite: &Self) -> Self {
        sprite.clone()
    }
}
