//! Bounding boxes.

use glam::Vec2;
use hitofude_scene::Rect;
pub(crate) use hitofude_scene::sync::enclose;

/// The box that a union starts from: adding it to any box changes nothing.
pub(crate) const NOWHERE: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

pub(crate) const EVERYWHERE: Rect = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

#[inline]
pub(crate) fn translated(area: Rect, by: Vec2) -> Rect {
    Rect { min: area.min + by, max: area.max + by }
}

#[inline]
pub(crate) fn grown(area: Rect, by: f32) -> Rect {
    Rect { min: area.min - by, max: area.max + by }
}
