//! Ricochet: two ships, and bullets that bounce. Both clients simulate it from the same inputs.
//!
//! A replay stores only inputs, so the rules here must never change for a released [`Replay`]
//! version.
//!
//! Lengths are in integer *steps*, of which [`UNIT`] make one of the units that the docs speak
//! of. The origin is the arena's centre, and y points down, towards the first player's end.

mod arena;
mod bot;
mod input;
mod record;
mod replay;

pub use arena::{Arena, Bullet, Ship};
pub use bot::ShipBot;
pub use input::{Heading, ShipInput};
pub use record::{MatchRecord, StateHash};
pub use replay::{Replay, ReplayError};

use crate::{Point, Seat, TICKS_PER_SECOND};

/// The number of steps in one of the arena's units of length.
pub const UNIT: i32 = 6000;

/// The arena's size, in steps.
pub const ARENA: Point = Point { x: UNIT * 9 / 2, y: UNIT * 11 };

/// A block's size, in steps.
pub const BLOCK: Point = Point { x: UNIT * 5 / 4, y: UNIT * 3 / 10 };

/// The blocks' centres. The layout is the same after a half turn, so neither side is favoured.
pub const BLOCKS: [Point; 7] = [
    units(0, 0),
    units(0, 4),
    units(0, -4),
    units(1, 2),
    units(-1, 2),
    units(1, -2),
    units(-1, -2),
];

/// The size of a ship's hit box, in steps.
pub const SHIP: Point = Point { x: UNIT * 12 / 25, y: UNIT * 12 / 25 };

/// The size of a bullet's hit box, in steps.
pub const BULLET: Point = Point { x: UNIT / 5, y: UNIT / 5 };

/// The health that a ship starts with.
pub const HEALTH: u8 = 100;

/// The health that a hit takes away.
pub const DAMAGE: u8 = 5;

/// The length of the countdown, in ticks. Ships cannot move or fire until it is over.
pub const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;

/// A match ends after an hour, and the healthier ship wins. This bounds the size of a replay.
pub const LAST_TICK: u32 = 3600 * TICKS_PER_SECOND;

/// A ship's speed, in steps a tick.
pub const SHIP_SPEED: i32 = 4 * UNIT / TICKS_PER_SECOND as i32;

/// A bullet's speed, in steps a tick.
const BULLET_SPEED: i32 = 3 * UNIT / TICKS_PER_SECOND as i32;

/// How many bounces a bullet survives.
const BOUNCES: u8 = 2;
/// The ticks from one shot to the next.
const COOLDOWN: u8 = 24;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The player who starts at the bottom.
    First,
    /// The player who starts at the top. He sees the arena rotated by half a turn.
    Second,
}

impl Side {
    /// Both sides, in the order of every array that is indexed by side.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opponent's side.
    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Converts a point from this player's view to the arena's coordinates. The conversion is its
    /// own inverse, so it also converts back.
    pub fn orient(self, point: Point) -> Point {
        point.times(if self == Self::First { 1 } else { -1 })
    }

    /// This side's seat in the roster.
    pub fn seat(self) -> Seat {
        Seat(self as u8)
    }

    /// The side that sits in `seat`, or `None` if that is not one of the first two seats.
    pub fn from_seat(seat: Seat) -> Option<Self> {
        Self::BOTH.get(seat.index()).copied()
    }
}

const fn units(x: i32, y: i32) -> Point {
    Point { x: x * UNIT, y: y * UNIT }
}
