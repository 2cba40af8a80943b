//! A bot that roams, looks for a shot, and banks it off the walls if it must.

use fastrand::Rng;

use super::{ARENA, Arena, Heading, Ship, ShipInput, Side};
use crate::Point;

/// Headings that it tries for a shot, besides the straight one, and the ticks that it follows each.
const SHOT_ATTEMPTS: usize = 10;
const LOOKAHEAD_TICKS: usize = 150;

/// It keeps to each decision for some ticks, so it may be asked at any rate.
#[derive(Clone, Debug)]
pub struct ShipBot {
    rng: Rng,
    input: ShipInput,
    /// The ticks for which that holds.
    hold_ticks: std::ops::Range<u32>,
}

impl ShipBot {
    /// The same seed does the same.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), input: ShipInput::default(), hold_ticks: 0..0 }
    }

    /// `pending` are its own inputs that have yet to take effect.
    pub fn decide(&mut self, arena: &Arena, side: Side, pending: &[ShipInput]) -> ShipInput {
        if !self.hold_ticks.contains(&arena.tick) {
            let (mut own, target) =
                (arena.ships[side as usize], arena.ships[side.other() as usize]);
            pending.iter().for_each(|&input| own.apply_input(side, input));
            let straight = Heading::towards(side.orient(target.position - own.position));
            let shot = (self.input.moves || self.rng.bool())
                .then(|| self.find_shot(own, side, &target, straight));
            let (input, ticks) = match shot.flatten() {
                Some(heading) => (ShipInput { heading, moves: false, fires: true }, 26),
                None => (self.roam(own, side, &target), self.rng.u32(12..40)),
            };
            (self.input, self.hold_ticks) = (input, arena.tick..arena.tick + ticks);
        }
        self.input
    }

    fn find_shot(
        &mut self,
        own: Ship,
        side: Side,
        target: &Ship,
        straight: Heading,
    ) -> Option<Heading> {
        let others = std::iter::repeat_with(|| Heading::new(self.rng.u8(..))).take(SHOT_ATTEMPTS);
        [straight].into_iter().chain(others).find(|&heading| {
            let mut bullet = Ship { heading, ..own }.bullet(side, 0);
            (0..LOOKAHEAD_TICKS)
                .map_while(|_| bullet.advance().then(|| bullet.touches(target)))
                .any(|hits| hits)
        })
    }

    /// Towards some place near the target, firing now and then.
    fn roam(&mut self, own: Ship, side: Side, target: &Ship) -> ShipInput {
        let [x, y] = [ARENA.x / 2, ARENA.y / 4].map(|range| self.rng.i32(-range..=range));
        let heading =
            Heading::towards(side.orient(Point { x, y: target.position.y + y } - own.position));
        let swerve = if self.rng.u8(..3) == 0 { self.rng.u8(..) } else { 0 };
        let heading = Heading::new(heading.index().wrapping_add(swerve));
        ShipInput { heading, moves: true, fires: self.rng.u8(..4) == 0 }
    }
}
