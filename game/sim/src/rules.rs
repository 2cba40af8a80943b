//! The constants of the Santa modes. Lengths are in units (see [`PIXEL`]), speeds are in units a
//! tick, and times are in ticks.

use crate::{PIXEL, Point, TICKS_PER_SECOND};

/// The size of one screen, which is also the duel's field.
pub const SCREEN: Point = Point::from_pixels(960, 540);

/// How far each Santa stands from his edge of the screen in a duel.
pub const MARGIN: i32 = 80 * PIXEL;

/// The smallest y of a Santa's centre. It keeps his feet below the horizon.
pub const TOP: i32 = 170 * PIXEL;

/// The largest y of a Santa's centre.
pub const BOTTOM: i32 = SCREEN.y - SANTA_BOX.y / 2;

/// The size of a Santa's hit box.
pub const SANTA_BOX: Point = Point::from_pixels(64, 96);

/// The size of the box with which a Santa collides with trees and walls.
pub const FOOTPRINT: Point = Point::from_pixels(40, 16);

/// The size of a present's hit box.
pub const PRESENT_BOX: Point = Point::from_pixels(32, 32);

/// A Santa's walking speed: 200 pixels a second.
pub const WALK_SPEED: i32 = 200;

/// The speed along each axis when he walks diagonally, so that he is no faster that way.
pub const DIAGONAL_SPEED: i32 = 141;

/// A present's speed: 600 pixels a second.
pub const THROW_SPEED: i32 = 600;

/// The time from one throw to the next: 0.4 s.
pub const COOLDOWN: u8 = 24;

/// The length of the countdown before a round, during which nobody can throw.
pub const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;

/// The time from agreeing on a rematch to the start of its countdown. Clients run ahead of the
/// server, and this lets them hear of the countdown before they reach it.
pub const REMATCH_DELAY: u32 = TICKS_PER_SECOND / 2;

/// The length of a Snowfield round.
pub const ROUND_TICKS: u32 = 120 * TICKS_PER_SECOND;

/// The time from the end of a Snowfield round to the next round's countdown.
pub const INTERMISSION: u32 = 10 * TICKS_PER_SECOND;

/// The points that a hit earns.
pub const POINTS_PER_HIT: u32 = 10;

/// The score that wins a duel.
pub const WINNING_SCORE: u32 = 100;

/// The furthest that lag compensation rewinds a target: 350 ms.
pub const MAX_REWIND: u8 = 21;
