//! Axis-aligned rectangles.

use glam::{Affine2, Vec2};

/// The anchor that puts the middle of a drawable at its node's origin.
pub(crate) const CENTER: Vec2 = Vec2::splat(0.5);

/// A box of `size` with the fraction `anchor` of it at the origin.
#[inline]
pub(crate) fn anchored(size: Vec2, anchor: Vec2) -> Rect {
    let min = -anchor * size;
    Rect { min, max: min + size }
}

/// An axis-aligned rectangle, with y pointing down.
///
/// ```
/// # use hitofude_scene as hitofude;
/// use hitofude::Rect;
///
/// let hero = Rect::from_center([10.0, 10.0], [8.0, 20.0]);
/// assert_eq!(hero, Rect::new(6.0, 0.0, 8.0, 20.0));
/// assert!(hero.intersects(Rect::around([[0.0, 19.0], [100.0, 40.0]])));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Rect {
    /// A rectangle from its top-left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// A rectangle from its middle and its size.
    pub fn from_center(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (center, half) = (center.into(), size.into() * 0.5);
        Self { min: center - half, max: center + half }
    }

    /// The smallest rectangle that holds every point; with none, an empty one at the origin.
    pub fn around(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let boxes = points.into_iter().map(Into::into).map(|min| Self { min, max: min });
        boxes.reduce(Self::union).unwrap_or(Self::new(0.0, 0.0, 0.0, 0.0))
    }

    /// Top left, top right, bottom left and bottom right.
    pub(crate) fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max.with_x(self.min.x), self.max]
    }

    /// The smallest box that holds it after `transform`.
    #[inline]
    pub(crate) fn enclosed(self, transform: Affine2) -> Self {
        let half = transform.matrix2.abs() * self.size() * 0.5;
        let center = transform.transform_point2(self.center());
        Self { min: center - half, max: center + half }
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Whether it has no area.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Whether `point` is inside. The top and left edges count; the bottom and right do not.
    pub fn contains(self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        self.min.cmple(point).all() && point.cmplt(self.max).all()
    }

    /// Whether they share any area. Touching does not count.
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The part shared with `other`, which [is empty](Self::is_empty) if they do not overlap.
    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The smallest rectangle that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}
