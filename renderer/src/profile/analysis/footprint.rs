//! The pixels that a quad covers.

use glam::{Affine2, Vec2};
use hitofude_scene::Rect;

use crate::polygon;

/// A convex shape on the target, corner after corner. A triangle repeats one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint(pub [Vec2; 4]);

impl Footprint {
    /// The box with the opposite corners `from` and `to`, transformed.
    pub fn of_box(from: Vec2, to: Vec2, transform: Affine2) -> Self {
        let corners = [from, from.with_x(to.x), to, from.with_y(to.y)];
        Self(corners.map(|corner| transform.transform_point2(corner)))
    }

    pub fn bounds(&self) -> Rect {
        let [a, b, c, d] = self.0;
        Rect { min: a.min(b).min(c.min(d)), max: a.max(b).max(c.max(d)) }
    }

    /// The area of its part inside `window`; 0 if its numbers have overflowed.
    pub fn area_in(&self, window: Rect) -> f64 {
        let bounds = self.bounds();
        let area = if bounds.intersection(window).is_empty() {
            0.0
        } else if bounds.intersection(window) == bounds {
            area(&self.0)
        } else {
            area(&polygon::within(&self.0, window))
        };
        if area.is_finite() { area } else { 0.0 }
    }

    /// Where the line at `y` enters and leaves it.
    pub fn span_at(&self, y: f32) -> Option<(f32, f32)> {
        let crossing = edges(&self.0).filter(|(from, to)| (from.y <= y) != (to.y <= y));
        let places =
            crossing.map(|(from, to)| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)));
        places.map(|x| (x, x)).reduce(|(left, right), (x, _)| (left.min(x), right.max(x)))
    }
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn area(corners: &[Vec2]) -> f64 {
    let triangles = edges(corners).map(|(from, to)| from.as_dvec2().perp_dot(to.as_dvec2()));
    triangles.sum::<f64>().abs() / 2.0
}
