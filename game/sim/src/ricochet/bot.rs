//! The computer player for Ricochet. It roams and looks for a shot, either direct or off the walls.

use fastrand::Rng;

use super::{ARENA, Arena, Heading, Ship, ShipInput, Side};
use crate::Point;

/// How many random headings the bot tries when the direct shot would miss.
const SHOT_ATTEMPTS: usize = 10;
/// How many ticks of a bullet's flight the bot simulates for each heading.
const LOOKAHEAD_TICKS: usize = 150;

/// A bot that plays one ship. It holds each decision for a number of ticks, so it behaves the same
/// however often it is asked.
#[derive(Clone, Debug)]
pub struct ShipBot {
    rng: Rng,
    input: ShipInput,
    /// The ticks during which `input` is repeated without deciding again.
    hold_ticks: std::ops::Range<u32>,
}

impl ShipBot {
    /// Creates a bot. Given the same seed and the same arenas, it produces the same inputs.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), input: ShipInput::default(), hold_ticks: 0..0 }
    }

    /// Chooses the next input for `side`. `pending` holds the bot's earlier inputs that have not
    /// yet taken effect, so that it can aim from where its ship will be.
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

    /// Heads for a random point near the target's end of the arena, and sometimes fires on the way.
    fn roam(&mut self, own: Ship, side: Side, target: &Ship) -> ShipInput {
        let [x, y] = [ARENA.x / 2, ARENA.y / 4].map(|range| self.rng.i32(-range..=range));
        let heading =
            Heading::towards(side.orient(Point { x, y: target.position.y + y } - own.position));
        let swerve = if self.rng.u8(..3) == 0 { self.rng.u8(..) } else { 0 };
        let heading = Heading::new(heading.index().wrapping_add(swerve));
        ShipInput { heading, moves: true, fires: self.rng.u8(..4) == 0 }
    }
}
