//! The numbers of the Santa duel. Lengths are in units, speeds in units a tick.

use crate::{PIXEL, Point, TICKS_A_SECOND};

/// The size of the field, which is one screen.
pub const FIELD: Point = Point::from_pixels(960, 540);

/// How far each Santa stands from his side.
pub const MARGIN: i32 = 80 * PIXEL;

/// The highest that a Santa's centre goes: his feet stay below the horizon.
pub const TOP: i32 = 170 * PIXEL;

/// The lowest that a Santa's centre goes.
pub const BOTTOM: i32 = FIELD.y - SANTA_BOX.y / 2;

/// A Santa's hit box.
pub const SANTA_BOX: Point = Point::from_pixels(64, 96);

/// A present's hit box.
pub const PRESENT_BOX: Point = Point::from_pixels(32, 32);

/// 200 pixels a second.
pub const WALK_SPEED: i32 = 200;

/// 600 pixels a second.
pub const THROW_SPEED: i32 = 600;

/// Ticks from one throw to the next: 0.4 s.
pub const COOLDOWN: u8 = 24;

/// Ticks before the first throw.
pub const COUNTDOWN: u32 = 3 * TICKS_A_SECOND;

/// Points for a hit.
pub const HIT_POINTS: u32 = 10;

/// Points that end the match.
pub const WINNING_SCORE: u32 = 100;

/// The most ticks that a target is rewound for a shooter who sees it late: 350 ms.
pub const MAX_REWIND: u8 = 21;
