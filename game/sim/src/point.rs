//! Positions and velocities.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// Units in a pixel. With as many as there are ticks in a second, a speed in pixels a second is
/// the same number in units a tick.
pub const PIXEL: i32 = 60;

/// A position or an offset in units, from the top left of the field, with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Point {
    /// To the right.
    pub x: i32,
    /// Down.
    pub y: i32,
}

impl Point {
    /// The point at these whole pixels.
    pub const fn from_pixels(x: i32, y: i32) -> Self {
        Self { x: x.saturating_mul(PIXEL), y: y.saturating_mul(PIXEL) }
    }

    /// In pixels, for drawing.
    pub const fn to_pixels(self) -> [f32; 2] {
        [self.x as f32 / PIXEL as f32, self.y as f32 / PIXEL as f32]
    }

    /// This offset, `count` times over.
    #[must_use]
    pub fn times(self, count: i32) -> Self {
        Self { x: self.x.wrapping_mul(count), y: self.y.wrapping_mul(count) }
    }

    /// The distance to `other` along both axes together.
    pub(crate) fn manhattan_distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// An offset of `length` that leads from here towards `target`; `None` if that is here.
    /// Any target is safe, so it may come straight from the network.
    pub(crate) fn towards(self, target: Self, length: i32) -> Option<Self> {
        // The extra bits keep the root precise for a target that is only a few units away.
        let [x, y] = [(self.x, target.x), (self.y, target.y)]
            .map(|(from, to)| (i128::from(to) - i128::from(from)) << 16);
        let distance = (x * x + y * y).isqrt();
        let scale = |component: i128| {
            ((2 * component * i128::from(length) + component.signum() * distance) / (2 * distance))
                as i32
        };
        (distance > 0).then(|| Self { x: scale(x), y: scale(y) })
    }

    /// Whether a box of `size` centred here overlaps one of `other_size` centred on `other`.
    /// Boxes that only touch do not.
    pub fn overlaps(self, size: Self, other: Self, other_size: Self) -> bool {
        let (offset, total_size) = (self - other, size + other_size);
        2 * offset.x.abs() < total_size.x && 2 * offset.y.abs() < total_size.y
    }
}

/// Sums wrap, so that numbers from the network cannot overflow before they are checked.
impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x.wrapping_add(other.x), y: self.y.wrapping_add(other.y) }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x.wrapping_sub(other.x), y: self.y.wrapping_sub(other.y) }
    }
}
