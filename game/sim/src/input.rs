//! What a player asks for in one tick. Every value is safe to step with.

use crate::Point;

/// One player's wishes for one tick. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input {
    /// Which way to walk.
    pub stride: Stride,
    /// A throw. It is ignored during the cooldown.
    pub throw: Option<Throw>,
}

/// A way to walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stride {
    /// Towards the horizon.
    Up,
    /// Nowhere.
    #[default]
    Stand,
    /// Towards the viewer.
    Down,
}

impl Stride {
    /// -1, 0 or 1 along y.
    pub fn sign(self) -> i32 {
        match self {
            Self::Up => -1,
            Self::Stand => 0,
            Self::Down => 1,
        }
    }
}

/// A request to throw a present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Throw {
    /// The point to throw at.
    pub target: Point,
    /// How many ticks in the past the thrower sees his opponent; 0 in local play. It is capped at
    /// [`MAX_REWIND`](crate::rules::MAX_REWIND).
    pub view_delay: u8,
}
