//! A player's character, and how he walks.

use serde::{Deserialize, Serialize};

use crate::rules::COOLDOWN;
use crate::{Mode, Point, WalkDirection};

/// A player's state. It depends only on his own inputs, so his client can predict it exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Santa {
    /// The centre of his hit box, in units.
    pub position: Point,
    /// The directions of his last [`MOVE_HISTORY`](Self::MOVE_HISTORY) ticks, four bits each, with
    /// the latest in the lowest bits. A client uses them to work out where he stood between two
    /// snapshots, even if some snapshots were lost.
    recent_moves: u32,
    /// The ticks until he can throw again.
    pub cooldown: u8,
    /// Whether he faces left rather than right.
    pub faces_left: bool,
}

impl Santa {
    /// How many times in a row [`rewound`](Self::rewound) gives his exact position.
    pub const MOVE_HISTORY: u32 = 8;

    pub(crate) fn new(position: Point, faces_left: bool) -> Self {
        Self { position, faces_left, ..Self::default() }
    }

    /// The direction that he actually moved in during the last tick. It is [`WalkDirection::NONE`]
    /// if an edge or an obstacle stopped him.
    pub fn direction(self) -> WalkDirection {
        WalkDirection::from_code(self.recent_moves as u8 & 0xf)
    }

    /// His state one tick earlier, reconstructed from his recent moves.
    #[must_use]
    pub fn rewound(self) -> Self {
        Self {
            position: self.position - self.direction().velocity(),
            recent_moves: self.recent_moves >> 4,
            cooldown: if (1..COOLDOWN).contains(&self.cooldown) { self.cooldown + 1 } else { 0 },
            faces_left: self.faces_left,
        }
    }

    /// Moves him by a whole step or not at all. If a diagonal step is blocked, he slides along
    /// whichever axis is free.
    pub(crate) fn walk(&mut self, wanted: WalkDirection, mode: Mode) {
        let [x, y] = wanted.signs();
        let x = if mode == Mode::Duel { 0 } else { x };
        let candidates =
            [WalkDirection::new(x, y), WalkDirection::new(x, 0), WalkDirection::new(0, y)];
        let is_open = |candidate: &WalkDirection| {
            *candidate != WalkDirection::NONE
                && mode.is_walkable(self.position + candidate.velocity())
        };
        let direction = candidates.into_iter().find(is_open).unwrap_or_default();
        self.position = self.position + direction.velocity();
        self.recent_moves = self.recent_moves << 4 | u32::from(direction.code());
        self.cooldown = self.cooldown.saturating_sub(1);
        // After a throw he keeps facing that way until the cooldown ends.
        if x != 0 && self.cooldown == 0 {
            self.faces_left = x < 0;
        }
    }
}
