//! What a loaded map and all its layers share.

use glam::{Affine2, Vec2};
use hitofude_formats::map as format;

use crate::storage::Location;
use crate::{Image, Rect};

pub(super) struct Contents {
    pub file: Location,
    pub map: format::Map,
    /// By tile. Each is an image of its own, so filtering leaves no seams.
    pub images: Vec<Image>,
    /// By layer: its bounds, and the animated tiles that it places.
    pub layers: Vec<(Rect, Vec<u32>)>,
}

pub(super) fn unit_square_to_layer(placement: &format::Placement) -> Affine2 {
    Affine2::from_cols(placement.across.into(), placement.down.into(), placement.corner.into())
}

pub(super) fn corners(placement: &format::Placement) -> [Vec2; 4] {
    let unit = Rect::new(0.0, 0.0, 1.0, 1.0).corners();
    unit.map(|corner| unit_square_to_layer(placement).transform_point2(corner))
}

/// A layer's bounds, and the animated tiles that it places.
pub(super) fn summarise(layer: &format::Layer, tiles: &[format::Tile]) -> (Rect, Vec<u32>) {
    let corners = layer.placements.iter().flat_map(corners);
    let used = layer.placements.iter().map(|placement| placement.tile);
    let mut animated: Vec<_> =
        used.filter(|&tile| !tiles[tile as usize].animation.is_empty()).collect();
    animated.sort_unstable();
    animated.dedup();
    (Rect::around(corners), animated)
}
