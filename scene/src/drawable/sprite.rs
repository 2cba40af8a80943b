//! Images on nodes.

use std::fmt;

use glam::{BVec2, Vec2};

use super::pattern::{FillDirection, Pattern};
use crate::primitive::{PatternRect, PrimitiveSink, TexturedRect};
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
    pub(crate) size: OptionalVec2,
    pub(crate) anchor: OptionalVec2,
    flip: [bool; 2],
    pub(crate) filter: Option<Filter>,
    /// It never holds the default.
    pattern: Option<Box<Pattern>>,
}

/// An `Option<Vec2>` in 8 bytes, which keeps every node's row small. One NaN stands for `None`.
#[derive(Clone, Copy)]
pub(crate) struct OptionalVec2([u32; 2]);

impl OptionalVec2 {
    const NONE: Self = Self([u32::MAX; 2]);

    #[inline]
    pub fn get(self) -> Option<Vec2> {
        (self.0 != Self::NONE.0).then(|| bytemuck::cast(self.0))
    }
}

impl From<Vec2> for OptionalVec2 {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self(bytemuck::cast(vector))
    }
}

impl PartialEq for OptionalVec2 {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for OptionalVec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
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
        self.size = size.into().into();
        self
    }

    /// Sets the fraction of the size that lies at the node's origin: `[0.0, 0.0]` is the top left.
    #[must_use]
    pub fn with_anchor(mut self, anchor: impl Into<Vec2>) -> Self {
        self.anchor = anchor.into().into();
        self
    }

    /// Mirrors the picture inside its bounds: left to right, and top to bottom.
    #[must_use]
    pub fn with_flip(mut self, x: bool, y: bool) -> Self {
        self.flip = [x, y];
        self
    }

    /// Sets how texels are sampled, whatever the scene or the atlas of this or any later image says.
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = Some(filter);
        self
    }

    /// Sets whether the image or the region is tiled over the [size](Self::with_size) from its top left, in
    /// place of being stretched. A texel is then one unit of the node's space.
    #[must_use]
    pub fn with_repeat(self, repeats: bool) -> Self {
        self.with_pattern(|pattern| pattern.repeats = repeats)
    }

    /// Moves the tiles of a sprite that [repeats](Self::with_repeat), within its bounds.
    #[must_use]
    pub fn with_scroll(self, texels: impl Into<Vec2>) -> Self {
        self.with_pattern(|pattern| pattern.scroll = texels.into())
    }

    /// Shows only the share `amount` of it, from 0 to 1, as a gauge or a cooldown does. A flip mirrors this too.
    #[must_use]
    pub fn with_fill(self, direction: FillDirection, amount: f32) -> Self {
        self.with_pattern(|pattern| pattern.fill = Some((direction, amount.clamp(0.0, 1.0))))
    }

    fn with_pattern(mut self, edit: impl FnOnce(&mut Pattern)) -> Self {
        edit(self.pattern.get_or_insert_default());
        self.pattern.take_if(|pattern| **pattern == Pattern::default());
        self
    }

    /// Whether it is tiled.
    pub fn repeat(&self) -> bool {
        self.pattern.as_ref().is_some_and(|pattern| pattern.repeats)
    }

    /// How far its tiles are moved.
    pub fn scroll(&self) -> Vec2 {
        self.pattern.as_ref().map_or(Vec2::ZERO, |pattern| pattern.scroll)
    }

    /// The direction and the amount of its fill, if it has one.
    pub fn fill(&self) -> Option<(FillDirection, f32)> {
        self.pattern.as_ref()?.fill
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
        self.size.get().unwrap_or_else(|| self.region().size())
    }

    /// The fraction of the size that lies at the node's origin.
    #[inline]
    pub fn anchor(&self) -> Vec2 {
        self.anchor.get().or(self.image.pivot()).unwrap_or(CENTER)
    }

    /// Whether it is mirrored left to right, and top to bottom.
    #[inline]
    pub fn flip(&self) -> [bool; 2] {
        self.flip
    }

    /// How texels are sampled: as was set, or else as the image's atlas says, or else linearly. Where neither
    /// says, a scene draws it with its [default filter](crate::Scene::set_default_filter).
    #[inline]
    pub fn filter(&self) -> Filter {
        self.own_filter().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn own_filter(&self) -> Option<Filter> {
        self.filter.or_else(|| Filter::of_atlas(&self.image))
    }

    /// Whether it neither repeats, nor scrolls, nor has a fill.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.pattern.is_none()
    }

    #[inline]
    pub(super) fn has_finite_pattern(&self) -> bool {
        self.pattern.as_deref().is_none_or(Pattern::is_finite)
    }

    /// Takes another image if that changes only its texels, and returns whether it did.
    #[inline]
    pub(crate) fn swap_image(&mut self, image: &Image) -> bool {
        let swaps = self.image != *image
            && self.region.is_none()
            && self.is_plain()
            && self.image.is_like(image);
        if swaps {
            self.image = image.clone();
        }
        swaps
    }

    /// This sprite with the image and the region of an animation's frame.
    pub(crate) fn showing(&self, frame: &Self) -> Self {
        Self {
            image: frame.image.clone(),
            region: frame.region,
            pattern: self.pattern.clone(),
            ..*self
        }
    }

    /// All of a plain sprite but its image and its region, in a form that can be hashed.
    pub(crate) fn settings_bits(&self) -> [u32; 5] {
        let [size, anchor] = [self.size, self.anchor].map(|it| it.get().unwrap_or(Vec2::NAN));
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
            filter: self.own_filter(),
            ..TexturedRect::new(Some(&self.image), from, to)
        }
    }

    #[inline]
    pub(super) fn send(&self, sink: &mut impl PrimitiveSink) {
        match &self.pattern {
            None => sink.rect(self.primitive()),
            Some(pattern) => sink.pattern(self.pattern_primitive(pattern)),
        }
    }

    /// Whether `point`, in the node's space, lies on a texel that has any alpha. A sprite that repeats counts
    /// everywhere in its bounds, and a fill is ignored.
    pub(super) fn is_hit(&self, point: Vec2) -> bool {
        if self.repeat() {
            self.bounds().contains(point)
        } else {
            self.primitive().is_solid_at(point)
        }
    }

    #[inline(never)]
    fn pattern_primitive(&self, pattern: &Pattern) -> PatternRect<'_> {
        let (mut rect, size) = (self.primitive(), self.size());
        let mut texels = [Vec2::ZERO, rect.region.size()];
        if pattern.repeats {
            rect.region = rect.region.intersection(self.image.area());
            let start = (-pattern.scroll).rem_euclid(rect.region.size());
            texels = [start, start + size];
        }
        PatternRect { rect, texels, row: pattern.row(size / 2.0) }
    }
}

impl From<Image> for Sprite {
    #[inline]
    fn from(image: Image) -> Self {
        let (size, anchor) = (OptionalVec2::NONE, OptionalVec2::NONE);
        Self { image, region: None, size, anchor, flip: [false; 2], filter: None, pattern: None }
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
