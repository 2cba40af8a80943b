//! The game's numbers. Lengths are in units, speeds in units a tick.

use crate::{PIXEL, Point, TICKS_PER_SECOND};

/// One screen, which is the duel's field.
pub const SCREEN: Point = Point::from_pixels(960, 540);

/// How far each Santa stands from his side in a duel.
pub const MARGIN: i32 = 80 * PIXEL;

/// The highest that a Santa's centre goes: his feet stay below the horizon.
pub const TOP: i32 = 170 * PIXEL;

/// The lowest that a Santa's centre goes.
pub const BOTTOM: i32 = SCREEN.y - SANTA_BOX.y / 2;

/// A Santa's hit box.
pub const SANTA_BOX: Point = Point::from_pixels(64, 96);

/// The ground that he takes up, for bumping into trees and walls.
pub const FOOTPRINT: Point = Point::from_pixels(40, 16);

/// A present's hit box.
pub const PRESENT_BOX: Point = Point::from_pixels(32, 32);

/// 200 pixels a second.
pub const WALK_SPEED: i32 = 200;

/// The same along each axis of a diagonal.
pub const DIAGONAL_SPEED: i32 = 141;

/// 600 pixels a second.
pub const THROW_SPEED: i32 = 600;

/// Ticks from one throw to the next: 0.4 s.
pub const COOLDOWN: u8 = 24;

/// Ticks before a round in which nobody can throw.
pub const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;

/// A rematch's countdown starts this many ticks after it is called, so that clients, who run ahead
/// of the server, hear of it before they get there.
pub const REMATCH_DELAY: u32 = TICKS_PER_SECOND / 2;

/// The length of a Snowfield round.
pub const ROUND_TICKS: u32 = 120 * TICKS_PER_SECOND;

/// Ticks from the end of a Snowfield round to the next one's countdown.
pub const INTERMISSION: u32 = 10 * TICKS_PER_SECOND;

/// Points for a hit.
pub const HIT_POINTS: u32 = 10;

/// Points that end a duel.
pub const WINNING_SCORE: u32 = 100;

/// The most ticks that a target is rewound for a shooter who sees it late: 350 ms.
pub const MAX_REWIND: u8 = 21;
