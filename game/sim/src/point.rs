//! Positions, sizes and velocities in integer units.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// The number of units in a pixel. It equals the number of ticks in a second, so a speed is the
/// same number in pixels a second and in units a tick.
pub const PIXEL: i32 = 60;

/// A position, an offset or a size, in units. A Santa field's origin is its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Point {
    /// Increases to the right.
    pub x: i32,
    /// Increases downwards.
    pub y: i32,
}

impl Point {
    /// Converts whole pixels to units.
    pub const fn from_pixels(x: i32, y: i32) -> Self {
        Self { x: x.saturating_mul(PIXEL), y: y.saturating_mul(PIXEL) }
    }

    /// Converts to pixels, for drawing. No rule may depend on the result.
    pub const fn to_pixels(self) -> [f32; 2] {
        [self.x as f32 / PIXEL as f32, self.y as f32 / PIXEL as f32]
    }

    /// Multiplies both coordinates by `count`, wrapping on overflow.
    #[must_use]
    pub fn times(self, count: i32) -> Self {
        Self { x: self.x.wrapping_mul(count), y: self.y.wrapping_mul(count) }
    }

    pub(crate) fn manhattan_distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// An offset of `length` units that points from here towards `target`, or `None` if the two are
    /// the same point. No target can overflow it, so one may come straight from the network.
    pub(crate) fn towards(self, target: Self, length: i32) -> Option<Self> {
        // The 16 extra bits keep the square root precise when the target is only a few units away.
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

/// Sums wrap, so that numbers from the network cannot cause a panic before they are validated.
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
