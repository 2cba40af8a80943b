//! Cutting a convex polygon to a rectangle.

use glam::Vec2;
use hitofude_scene::Rect;

/// A corner of a polygon, with whatever it carries.
pub(crate) trait Corner: Copy {
    /// Where it lies in the rectangle's space.
    fn place(self) -> Vec2;

    /// The corner that lies `share` of the way to `other`, at `place`.
    fn towards(self, other: Self, share: f32, place: Vec2) -> Self;
}

impl Corner for Vec2 {
    fn place(self) -> Vec2 {
        self
    }

    fn towards(self, _: Self, _: f32, place: Vec2) -> Self {
        place
    }
}

/// The part of a convex polygon that lies in `area`.
pub(crate) fn within<C: Corner>(corners: &[C], area: Rect) -> Vec<C> {
    let mut polygon = corners.to_vec();
    for (axis, limit, sign) in
        [(0, area.min.x, 1.0), (0, area.max.x, -1.0), (1, area.min.y, 1.0), (1, area.max.y, -1.0)]
    {
        let depth = |corner: C| (corner.place()[axis] - limit) * sign;
        let before = std::mem::take(&mut polygon);
        for (&from, &to) in before.iter().zip(before.iter().cycle().skip(1)) {
            polygon.extend((depth(from) >= 0.0).then_some(from));
            if depth(from) * depth(to) < 0.0 {
                // From the same end each time, so that all who share this edge get the same point.
                let (low, high) =
                    if from.place()[axis] < to.place()[axis] { (from, to) } else { (to, from) };
                let share = (limit - low.place()[axis]) / (high.place()[axis] - low.place()[axis]);
                let mut place = low.place().lerp(high.place(), share);
                place[axis] = limit;
                polygon.push(low.towards(high, share, place));
            }
        }
    }
    polygon
}
