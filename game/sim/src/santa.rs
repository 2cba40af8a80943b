//! A player's body.

use serde::{Deserialize, Serialize};

use crate::rules::COOLDOWN;
use crate::{Mode, Point, WalkDirection};

/// A player's state. It follows from his own inputs alone, so a client predicts it exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Santa {
    /// The centre of his hit box.
    pub position: Point,
    /// His last [`MOVE_HISTORY`](Self::MOVE_HISTORY) steps, four bits each, with the latest lowest. From these a
    /// client knows where he stood in the ticks between two snapshots, even if some were lost.
    recent_moves: u32,
    /// Ticks until he can throw again.
    pub cooldown: u8,
    /// Which way he looks.
    pub faces_left: bool,
}

impl Santa {
    /// How many times [`rewound`](Self::rewound) is exact.
    pub const MOVE_HISTORY: u32 = 8;

    pub(crate) fn new(position: Point, faces_left: bool) -> Self {
        Self { position, faces_left, ..Self::default() }
    }

    /// How he moved in the last tick. Against an edge or a wall he stands.
    pub fn direction(self) -> WalkDirection {
        WalkDirection::from_code(self.recent_moves as u8 & 0xf)
    }

    /// As he was a tick ago.
    #[must_use]
    pub fn rewound(self) -> Self {
        Self {
            position: self.position - self.direction().velocity(),
            recent_moves: self.recent_moves >> 4,
            cooldown: if (1..COOLDOWN).contains(&self.cooldown) { self.cooldown + 1 } else { 0 },
            faces_left: self.faces_left,
        }
    }

    /// Takes a whole step or none. A diagonal that is blocked slides along whatever blocks it.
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
        // He keeps looking the way that he threw until his arm is back.
        if x != 0 && self.cooldown == 0 {
            self.faces_left = x < 0;
        }
    }
}
