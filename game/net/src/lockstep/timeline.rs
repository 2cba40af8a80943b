//! The ticks of a Ricochet match: those that both players' inputs have confirmed, and after them
//! those that were played on a guess of the other's.

use std::collections::VecDeque;

use hitofude_shooter_sim::ricochet::{Arena, Bullet, MatchRecord, ShipInput, Side};

use super::inputs::InputBuffer;

/// How many hits are remembered so that none is reported twice. It is more than a rewind can cover.
const REMEMBERED_HITS: usize = 32;

/// A rollback can move a hit by this much. If the bullet hits later than that, it missed the first time, and this is a new hit.
const SAME_HIT_TICKS: u32 = 30;

#[derive(Debug, Default)]
pub(super) struct Timeline {
    /// The confirmed ticks. Only these are hashed and saved.
    pub record: MatchRecord,
    /// The latest tick, which is never before the record's, and the tick before it.
    pub latest: Arena,
    pub previous: Arena,
    /// The other player's inputs as they were played, for each tick from the record's to the latest.
    guesses: VecDeque<ShipInput>,
    /// Each bullet's id, and the tick in which it hit.
    reported_hits: VecDeque<((Side, u32), u32)>,
    /// The bullets that have hit, until they are taken.
    pub hits: Vec<Bullet>,
}

impl Timeline {
    /// How many ticks rest on a guess.
    pub fn predicted_ticks(&self) -> u32 {
        self.guesses.len() as u32
    }

    /// Plays the next tick, whose local input must exist.
    pub fn advance(&mut self, inputs: &InputBuffer, side: Side) {
        let pair = inputs.pair_or_guess(self.latest.tick, side);
        self.guesses.push_back(pair[side.other() as usize]);
        self.previous.clone_from(&self.latest);
        self.latest.step_with_hits(pair, |bullet| {
            let tick = self.previous.tick;
            let is_same =
                |&(id, at): &(_, u32)| id == bullet.id() && tick.abs_diff(at) <= SAME_HIT_TICKS;
            if !self.previous.is_over() && !self.reported_hits.iter().any(is_same) {
                self.reported_hits.truncate(REMEMBERED_HITS - 1);
                self.reported_hits.push_front((bullet.id(), tick));
                self.hits.push(bullet);
            }
        });
    }

    /// Whether an input has arrived that differs from its guess.
    pub fn is_mispredicted(&self, inputs: &InputBuffer) -> bool {
        (self.record.arena.tick..)
            .zip(&self.guesses)
            .any(|(tick, &guess)| inputs.remote(tick).is_some_and(|it| it != guess))
    }

    /// Goes back to the confirmed tick, and plays the later ones again with what is known now.
    pub fn replay(&mut self, inputs: &InputBuffer, side: Side) {
        let ticks = std::mem::take(&mut self.guesses).len();
        self.latest.clone_from(&self.record.arena);
        (0..ticks).for_each(|_| self.advance(inputs, side));
    }

    /// Moves the record on over the ticks whose inputs are both known, up to the match's end.
    pub fn confirm(&mut self, inputs: &InputBuffer, side: Side) {
        while !self.record.arena.is_over()
            && inputs.remote(self.record.arena.tick).is_some()
            && self.guesses.pop_front().is_some()
        {
            self.record.step(inputs.pair_or_guess(self.record.arena.tick, side));
        }
    }
}

#[cfg(test)]
mod tests {
    use hitofude_shooter_sim::ricochet::{DAMAGE, HEALTH, ShipBot};

    use super::*;

    #[test]
    fn rewinding_and_replaying_every_frame_gives_the_hashes_of_a_straight_match() {
        for (seed, side) in (0..6).zip(Side::BOTH.into_iter().cycle()) {
            let (mut straight, mut bots) =
                (MatchRecord::default(), [seed, !seed].map(ShipBot::new));
            let (mut script, mut truth) =
                (Vec::new(), vec![(straight.arena.clone(), straight.latest_hash())]);
            while !straight.arena.is_over() {
                let pair = Side::BOTH.map(|it| bots[it as usize].decide(&straight.arena, it, &[]));
                straight.step(*script.push_mut(pair));
                truth.push((straight.arena.clone(), straight.latest_hash()));
            }
            let (mut timeline, mut inputs) = (Timeline::default(), InputBuffer::default());
            let (mut rng, mut wrong_frames) = (fastrand::Rng::with_seed(seed), 0);
            for tick in 0..script.len() {
                inputs.set_current(script[tick][side as usize]);
                inputs.fill_local(tick as u32 + 1);
                timeline.advance(&inputs, side);
                wrong_frames += usize::from(timeline.latest != truth[tick + 1].0);
                let late = if tick + 1 == script.len() { 0 } else { rng.usize(..30) };
                let arrived = script.iter().take((tick + 1).saturating_sub(late));
                inputs.receive_inputs(0, arrived.map(|pair| pair[side.other() as usize]));
                timeline.replay(&inputs, side);
                timeline.confirm(&inputs, side);
                assert_eq!(
                    timeline.record.latest_hash(),
                    truth[timeline.record.arena.tick as usize].1
                );
                assert!(timeline.predicted_ticks() > 0 || timeline.latest == truth[tick + 1].0);
            }
            assert!(timeline.record == straight && wrong_frames > 100, "{wrong_frames}");

            let mut ids: Vec<_> =
                timeline.hits.iter().map(|it| (it.fired, it.owner as u8)).collect();
            ids.sort_unstable();
            assert!(ids.windows(2).all(|it| it[0] != it[1]), "a hit was reported twice");
            let taken = timeline.hits.iter().filter(|it| it.owner != side).count();
            assert_eq!(
                taken,
                usize::from((HEALTH - straight.arena.ships[side as usize].health) / DAMAGE)
            );
        }
    }
}
