//! The games that a player can ask the server for.

use serde::{Deserialize, Serialize};

use crate::{Mode, Seat};

/// A Santa mode or Ricochet. The two use different rules and different netcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Game {
    /// The server runs a [`World`](crate::World), and the clients predict it.
    Santas(Mode),
    /// Both clients run an [`Arena`](crate::ricochet::Arena), in lockstep.
    Ricochet,
}

impl Game {
    /// Every game, in the order that the menu cycles through them.
    pub const ALL: [Self; 3] =
        [Self::Santas(Mode::Duel), Self::Santas(Mode::Snowfield), Self::Ricochet];

    /// The game's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Santas(Mode::Duel) => "duel",
            Self::Santas(Mode::Snowfield) => "snowfield",
            Self::Ricochet => "ricochet",
        }
    }

    /// The seats that a match of this game has.
    pub fn seats(self) -> impl Iterator<Item = Seat> + Clone {
        if let Self::Santas(mode) = self { mode } else { Mode::Duel }.seats()
    }
}

impl From<Mode> for Game {
    fn from(mode: Mode) -> Self {
        Self::Santas(mode)
    }
}

impl std::str::FromStr for Game {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let game = Self::ALL.into_iter().find(|game| game.name() == name);
        game.ok_or("the modes are duel, snowfield and ricochet")
    }
}
