//! The shapes that a pick can look under: a point, and a convex polygon.

use glam::{Affine2, Vec2};

use super::extras::Extras;
use crate::{Drawable, Rect};

/// A shape that is carried down the tree into each node's space.
pub(crate) trait Probe: Clone {
    fn bounds(&self) -> Rect;

    /// The same shape inside a node that has the transform `local`, which can be inverted.
    fn inside(&self, local: Affine2) -> Self;

    /// What is left of it within a node's clip and mask, if anything.
    fn cut(self, extras: &Extras) -> Option<Self>;

    fn hits(&self, drawable: &Drawable) -> bool;
}

impl Probe for Vec2 {
    fn bounds(&self) -> Rect {
        Rect { min: *self, max: *self }
    }

    fn inside(&self, local: Affine2) -> Self {
        local.matrix2.inverse() * (self - local.translation)
    }

    fn cut(self, extras: &Extras) -> Option<Self> {
        let passes = extras.clip.is_none_or(|clip| clip.contains(self))
            && extras.mask.as_ref().is_none_or(|mask| mask.primitive().is_solid_at(self));
        passes.then_some(self)
    }

    fn hits(&self, drawable: &Drawable) -> bool {
        drawable.is_hit(*self)
    }
}

/// A convex polygon. It hits whatever has bounds that it shares some area with.
#[derive(Clone, Debug)]
pub(crate) struct Polygon(Vec<Vec2>);

impl Polygon {
    /// The image of `area` under `place`. It is `None` if that is empty or not a number.
    pub fn of(area: Rect, place: impl Fn(Vec2) -> Vec2) -> Option<Self> {
        // Beyond this, cutting an edge would overflow.
        let area = area.intersection(Rect::from_center(Vec2::ZERO, Vec2::splat(1e18)));
        let [a, b, c, d] = area.corners().map(place);
        (!area.is_empty() && (a + b + c + d).is_finite()).then(|| Self(vec![a, b, d, c]))
    }

    fn within(mut self, area: Rect) -> Option<Self> {
        if !self.bounds().intersects(area) {
            return None;
        }
        for (axis, limit, side) in [
            (0, area.min.x, 1.0),
            (0, area.max.x, -1.0),
            (1, area.min.y, 1.0),
            (1, area.max.y, -1.0),
        ] {
            let depth = |point: Vec2| (point[axis] - limit) * side;
            let mut kept = Vec::with_capacity(self.0.len() + 1);
            for (&from, &to) in self.0.iter().zip(self.0.iter().cycle().skip(1)) {
                kept.extend((depth(from) >= 0.0).then_some(from));
                if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                    let mut crossing =
                        from + (to - from) * (depth(from) / (depth(from) - depth(to)));
                    crossing[axis] = limit;
                    kept.push(crossing);
                }
            }
            self.0 = kept;
        }
        Some(self).filter(|it| !it.bounds().is_empty())
    }
}

impl Probe for Polygon {
    fn bounds(&self) -> Rect {
        Rect::around(self.0.iter().copied())
    }

    fn inside(&self, local: Affine2) -> Self {
        Self(self.0.iter().map(|point| point.inside(local)).collect())
    }

    fn cut(self, extras: &Extras) -> Option<Self> {
        extras.windows().try_fold(self, Self::within)
    }

    fn hits(&self, drawable: &Drawable) -> bool {
        !matches!(drawable, Drawable::Particles(_))
            && !matches!(drawable, Drawable::Rope(it) if it.trail_seconds().is_some())
            && self.clone().within(drawable.bounds()).is_some()
    }
}
