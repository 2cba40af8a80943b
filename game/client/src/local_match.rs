//! Duel after duel on this machine, with a bot on each side that has no player.

use hitofude_shooter_sim::{Bot, Duel, History, Hit, Input, Side, TICKS_A_SECOND, Tick};

/// How long the winner is shown before the next duel.
const CELEBRATION: u32 = 5 * TICKS_A_SECOND;

pub struct LocalMatch {
    pub duel: Duel,
    /// The state one tick earlier, to draw between the two.
    pub previous: Duel,
    history: History,
    bots: [Option<Bot>; 2],
    ticks_since_end: u32,
}

impl LocalMatch {
    pub fn new(bots_only: bool, seed: u64) -> Self {
        let bot = |side| (bots_only || side == Side::Right).then(|| Bot::new(side, seed));
        Self {
            duel: Duel::new(Tick(0)),
            previous: Duel::new(Tick(0)),
            history: History::default(),
            bots: Side::BOTH.map(bot),
            ticks_since_end: 0,
        }
    }

    /// The side that the keyboard and the mouse control.
    pub fn player(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.bots[side.index()].is_none())
    }

    pub fn restart(&mut self) {
        self.duel = Duel::new(self.duel.tick);
        self.previous.clone_from(&self.duel);
        self.ticks_since_end = 0;
    }

    pub fn step(&mut self, player: Input) -> Vec<Hit> {
        self.ticks_since_end += u32::from(self.duel.outcome().is_some());
        if self.ticks_since_end > CELEBRATION {
            self.restart();
        }
        let inputs = self
            .bots
            .each_mut()
            .map(|bot| bot.as_mut().map_or(player, |bot| bot.decide(&self.duel)));
        self.previous.clone_from(&self.duel);
        self.duel.step(inputs, &mut self.history)
    }

    pub fn summary(&self) -> String {
        let [left, right] = self.duel.santas.map(|santa| santa.score);
        format!("score: {left} to {right}")
    }
}
