//! Bounding boxes.

use glam::{Affine2, Vec2};
use hitofude_scene::Rect;

/// The box that a union starts from: adding it to any box changes nothing.
pub(crate) const NOWHERE: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

pub(crate) const EVERYWHERE: Rect = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

/// The smallest box that holds `area` after `transform`.
#[inline]
pub(crate) fn enclose(transform: Affine2, area: Rect) -> Rect {
    let half = transform.matrix2.abs() * area.size() * 0.5;
    let center = transform.transform_point2(area.center());
    Rect { min: center - half, max: center + half }
}

#[inline]
pub(crate) fn translated(area: Rect, by: Vec2) -> Rect {
    Rect { min: area.min + by, max: area.max + by }
}

#[inline]
pub(crate) fn grown(area: Rect, by: f32) -> Rect {
    Rect { min: area.min - by, max: area.max + by }
}
