//! What a player asks for in one tick. Every value is safe to step with.

use serde::{Deserialize, Serialize};

use crate::rules::{DIAGONAL_SPEED, WALK_SPEED};
use crate::{BySeat, Point};

/// One player's wishes for one tick. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input {
    /// Which way to walk.
    pub direction: WalkDirection,
    /// A throw. It is ignored during the cooldown and the countdown.
    pub throw: Option<Throw>,
}

/// Everyone's wishes for one tick.
pub type Inputs = BySeat<Input>;

/// One of the eight ways to walk, or standing, which is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WalkDirection(u8);

impl WalkDirection {
    /// Nowhere.
    pub const NONE: Self = Self(0);

    /// By the signs of `x` and `y`.
    pub fn new(x: i32, y: i32) -> Self {
        Self((x.signum().rem_euclid(3) + 3 * y.signum().rem_euclid(3)) as u8)
    }

    /// The stride of a [`code`](Self::code). Any byte gives some stride.
    pub fn from_code(code: u8) -> Self {
        Self(code % 9)
    }

    /// A number below 9.
    pub fn code(self) -> u8 {
        self.0
    }

    /// -1, 0 or 1 along x and y.
    pub fn signs(self) -> [i32; 2] {
        [self.0 % 3, self.0 / 3].map(|digit| [0, 1, -1][usize::from(digit)])
    }

    /// How far it goes in a tick.
    pub fn velocity(self) -> Point {
        let [x, y] = self.signs();
        Point { x, y }.times(if x != 0 && y != 0 { DIAGONAL_SPEED } else { WALK_SPEED })
    }
}

/// A request to throw a present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Throw {
    /// From the thrower to where he aims.
    pub aim: Point,
    /// How many ticks in the past he sees the others. It is capped at
    /// [`MAX_REWIND`](crate::rules::MAX_REWIND).
    pub view_delay: u8,
}
