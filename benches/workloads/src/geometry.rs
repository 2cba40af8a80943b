//! Points on the screen, and random ones for generating scenes.

use fastrand::Rng;

/// A position or a size in pixels, with x to the right and y down.
pub type Point = [f32; 2];

/// The size of every workload's picture.
pub const SCREEN: Point = [1280.0, 720.0];

/// The time between two frames.
pub const STEP_SECONDS: f32 = 1.0 / 60.0;

/// A random point between the origin and `area`.
pub(crate) fn random_point(rng: &mut Rng, area: Point) -> Point {
    area.map(|side| rng.f32() * side)
}

/// A random offset of up to `range` in either direction along each axis.
pub(crate) fn random_offset(rng: &mut Rng, range: f32) -> Point {
    random_point(rng, [2.0 * range; 2]).map(|axis| axis - range)
}
