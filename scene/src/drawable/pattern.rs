//! How a sprite repeats its image, or shows only a share of it.

use std::f32::consts::PI;

use glam::Vec2;

use crate::shape_row::{ShapeFlags, ShapeRow};

/// The way in which a [sprite's fill](crate::Sprite::with_fill) grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FillDirection {
    /// From its left edge.
    #[default]
    Right,
    /// From its right edge.
    Left,
    /// From its bottom edge.
    Up,
    /// From its top edge.
    Down,
    /// Around its middle, from twelve o'clock.
    Clockwise,
    /// The same, the other way round.
    Counterclockwise,
}

/// The settings that few sprites have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pattern {
    pub repeats: bool,
    pub scroll: Vec2,
    pub fill: Option<(FillDirection, f32)>,
}

impl Pattern {
    pub fn is_finite(&self) -> bool {
        self.scroll.is_finite() && self.fill.is_none_or(|(_, amount)| !amount.is_nan())
    }

    pub fn row(&self, half_size: Vec2) -> ShapeRow {
        let mut row = ShapeRow::new(half_size, ShapeFlags::PATTERN);
        row.flags.set(ShapeFlags::REPEAT_X | ShapeFlags::REPEAT_Y, self.repeats);
        let Some((direction, amount)) = self.fill.filter(|&(_, amount)| amount < 1.0) else {
            return row;
        };
        let linear = |quarters: f32, half: f32| {
            (ShapeFlags::LINEAR_FILL, Vec2::new(quarters * PI / 2.0, half * (2.0 * amount - 1.0)))
        };
        let radial = |sign: f32| (ShapeFlags::RADIAL_FILL, Vec2::new(sign, 1.0) * PI * amount);
        let (kind, place) = match direction {
            // The smooth edge of an empty linear fill would leave a faint line.
            _ if amount <= 0.0 => radial(0.0),
            FillDirection::Up => linear(0.0, half_size.y),
            FillDirection::Right => linear(1.0, half_size.x),
            FillDirection::Down => linear(2.0, half_size.y),
            FillDirection::Left => linear(3.0, half_size.x),
            FillDirection::Clockwise => radial(1.0),
            FillDirection::Counterclockwise => radial(-1.0),
        };
        ShapeRow { flags: row.flags | kind, place, ..row }
    }
}
