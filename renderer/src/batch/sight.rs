//! What a camera sees, as boxes to test against.

use glam::Vec2;
use hitofude_scene::{Camera, Culling, Rect};

use super::extents::EVERYWHERE;

/// The part of the world that must be drawn. It is endless along an axis that is not culled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sight {
    pub(super) bounds: Rect,
    /// A quarter wider on each side. What lies within this is not worth splitting.
    near: Rect,
    /// What the camera really sees, whatever it culls.
    seen: Rect,
}

impl Sight {
    pub fn new(camera: &Camera, pixels_per_unit: f32) -> Self {
        let seen = camera.world_bounds();
        // A pixel for the rounded scissor, and a few ulps for the GPU's different order of sums.
        let margin = 2.0 / pixels_per_unit + seen.min.abs().max(seen.max.abs()) * 1e-6;
        let culled = match camera.culling() {
            Culling::None => glam::BVec2::FALSE,
            Culling::Both => glam::BVec2::TRUE,
            _ => glam::BVec2::new(true, false),
        };
        let grown = |by: Vec2| Rect {
            min: Vec2::select(culled, seen.min - by, EVERYWHERE.min),
            max: Vec2::select(culled, seen.max + by, EVERYWHERE.max),
        };
        Self { bounds: grown(margin), near: grown(margin + seen.size() * 0.25), seen }
    }

    #[inline]
    pub(super) fn misses(&self, world: Rect) -> bool {
        are_apart(world, self.bounds)
    }

    /// Whether no pixel can show any of `world`, even if it is submitted.
    pub fn hides(&self, world: Rect) -> bool {
        are_apart(world, self.seen)
    }

    /// Whether `world` is hidden only on an axis that is not culled.
    pub fn could_cull(&self, world: Rect) -> bool {
        let apart = world.max.cmplt(self.seen.min) | world.min.cmpgt(self.seen.max);
        (apart & self.bounds.min.cmpeq(EVERYWHERE.min)).any() && !self.misses(world)
    }

    #[inline]
    pub(super) fn is_near(&self, world: Rect) -> bool {
        (world.min.cmpge(self.near.min) & world.max.cmple(self.near.max)).all()
    }
}

#[inline]
fn are_apart(a: Rect, b: Rect) -> bool {
    (a.max.cmplt(b.min) | a.min.cmpgt(b.max)).any()
}
