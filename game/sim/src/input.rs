//! A Santa player's input for one tick. Any value is safe to step with, so it needs no validation.

use serde::{Deserialize, Serialize};

use crate::rules::{DIAGONAL_SPEED, WALK_SPEED};
use crate::{BySeat, Point};

/// One player's input for one tick. The default stands still and throws nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input {
    /// Which way to walk.
    pub direction: WalkDirection,
    /// A throw, if the player wants one. It is ignored during the cooldown and the countdown.
    pub throw: Option<Throw>,
}

/// Every seat's input for one tick.
pub type Inputs = BySeat<Input>;

/// One of the eight directions to walk in, or standing still, which is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WalkDirection(u8);

impl WalkDirection {
    /// Standing still.
    pub const NONE: Self = Self(0);

    /// The direction that has the signs of `x` and `y`. Their sizes do not matter.
    pub fn new(x: i32, y: i32) -> Self {
        Self((x.signum().rem_euclid(3) + 3 * y.signum().rem_euclid(3)) as u8)
    }

    /// The inverse of [`code`](Self::code). Every byte gives a valid direction.
    pub fn from_code(code: u8) -> Self {
        Self(code % 9)
    }

    /// The direction as a number below 9, for packing into four bits.
    pub fn code(self) -> u8 {
        self.0
    }

    /// The direction along x and along y, each as -1, 0 or 1.
    pub fn signs(self) -> [i32; 2] {
        [self.0 % 3, self.0 / 3].map(|digit| [0, 1, -1][usize::from(digit)])
    }

    /// The velocity of a Santa who walks this way, in units a tick.
    pub fn velocity(self) -> Point {
        let [x, y] = self.signs();
        Point { x, y }.times(if x != 0 && y != 0 { DIAGONAL_SPEED } else { WALK_SPEED })
    }
}

/// A request to throw a present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Throw {
    /// The offset from the thrower to the point that he aims at. Only its direction matters, and
    /// zero throws straight ahead.
    pub aim: Point,
    /// How many ticks in the past the thrower sees the other players. The rules cap it at
    /// [`MAX_REWIND`](crate::rules::MAX_REWIND).
    pub view_delay: u8,
}
