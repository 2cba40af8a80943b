//! A bot that roams, looks for a shot, and banks it off the walls if it must.

use fastrand::Rng;

use super::{ARENA, Arena, Heading, Helm, Ship, Side};
use crate::Point;

/// Headings that it tries for a shot, besides the straight one, and the ticks that it follows each.
const TRIES: usize = 10;
const FORESIGHT: usize = 150;

/// It keeps to each decision for some ticks, so it may be asked at any rate.
#[derive(Clone, Debug)]
pub struct Pilot {
    rng: Rng,
    helm: Helm,
    /// The ticks for which that holds.
    plan: std::ops::Range<u32>,
}

impl Pilot {
    /// The same seed does the same.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), helm: Helm::default(), plan: 0..0 }
    }

    /// `pending` are its own inputs that have yet to take effect.
    pub fn decide(&mut self, arena: &Arena, side: Side, pending: &[Helm]) -> Helm {
        if !self.plan.contains(&arena.tick) {
            let (mut own, target) =
                (arena.ships[side as usize], arena.ships[side.other() as usize]);
            pending.iter().for_each(|&helm| own.steer(side, helm));
            let straight = Heading::towards(side.turned(target.position - own.position));
            let shot = (self.helm.moves || self.rng.bool())
                .then(|| self.find_shot(own, side, &target, straight));
            let (helm, ticks) = match shot.flatten() {
                Some(heading) => (Helm { heading, moves: false, fires: true }, 26),
                None => (self.roam(own, side, &target), self.rng.u32(12..40)),
            };
            (self.helm, self.plan) = (helm, arena.tick..arena.tick + ticks);
        }
        self.helm
    }

    fn find_shot(
        &mut self,
        own: Ship,
        side: Side,
        target: &Ship,
        straight: Heading,
    ) -> Option<Heading> {
        let others = std::iter::repeat_with(|| Heading::new(self.rng.u8(..))).take(TRIES);
        [straight].into_iter().chain(others).find(|&heading| {
            let mut bullet = Ship { heading, ..own }.bullet(side, 0);
            (0..FORESIGHT)
                .map_while(|_| bullet.fly().then(|| bullet.touches(target)))
                .any(|hits| hits)
        })
    }

    /// Towards some place near the target, firing now and then.
    fn roam(&mut self, own: Ship, side: Side, target: &Ship) -> Helm {
        let [x, y] = [ARENA.x / 2, ARENA.y / 4].map(|reach| self.rng.i32(-reach..=reach));
        let heading =
            Heading::towards(side.turned(Point { x, y: target.position.y + y } - own.position));
        let swerve = if self.rng.u8(..3) == 0 { self.rng.u8(..) } else { 0 };
        let heading = Heading::new(heading.number().wrapping_add(swerve));
        Helm { heading, moves: true, fires: self.rng.u8(..4) == 0 }
    }
}
