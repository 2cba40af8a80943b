//! Ricochet: two ships, and bullets that bounce. Both players step it from the same inputs.
//!
//! A replay holds only inputs, so no rule here may change for a released [`Replay`] version. The
//! arena's centre is the origin, and y points down at the first player.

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

/// The steps in one of the arena's units of length.
pub const UNIT: i32 = 6000;

/// The arena's size.
pub const ARENA: Point = Point { x: UNIT * 9 / 2, y: UNIT * 11 };

/// A block's size.
pub const BLOCK: Point = Point { x: UNIT * 5 / 4, y: UNIT * 3 / 10 };

/// The blocks' centres. A half turn leaves them as they are, so neither side is favoured.
pub const BLOCKS: [Point; 7] = [
    units(0, 0),
    units(0, 4),
    units(0, -4),
    units(1, 2),
    units(-1, 2),
    units(1, -2),
    units(-1, -2),
];

/// A ship's box.
pub const SHIP: Point = Point { x: UNIT * 12 / 25, y: UNIT * 12 / 25 };

/// A bullet's box.
pub const BULLET: Point = Point { x: UNIT / 5, y: UNIT / 5 };

/// What a ship starts with.
pub const HEALTH: u8 = 100;

/// What a hit takes.
pub const DAMAGE: u8 = 5;

/// The tick at which ships can first move and fire.
pub const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;

/// After an hour the healthier ship wins, which bounds a replay.
pub const LAST_TICK: u32 = 3600 * TICKS_PER_SECOND;

/// In steps a tick.
const SHIP_SPEED: i32 = 4 * UNIT / TICKS_PER_SECOND as i32;
const BULLET_SPEED: i32 = 3 * UNIT / TICKS_PER_SECOND as i32;

const BOUNCES: u8 = 2;
const COOLDOWN: u8 = 24;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// He starts at the bottom.
    First,
    /// He starts at the top, and sees the arena turned by half a turn.
    Second,
}

impl Side {
    /// Both, in the order of every pair of values.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// From his view to the arena's, or back.
    pub fn orient(self, point: Point) -> Point {
        point.times(if self == Self::First { 1 } else { -1 })
    }

    /// Where he is in a roster.
    pub fn seat(self) -> Seat {
        Seat(self as u8)
    }

    /// The one at `seat`, if it is one of the first two.
    pub fn from_seat(seat: Seat) -> Option<Self> {
        Self::BOTH.get(seat.index()).copied()
    }
}

const fn units(x: i32, y: i32) -> Point {
    Point { x: x * UNIT, y: y * UNIT }
}
