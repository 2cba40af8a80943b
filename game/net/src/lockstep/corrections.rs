//! Hides the jump that a rollback would cause, by fading it out. Times are in ticks of the match.

use hitofude_shooter_sim::ricochet::{SHIP_SPEED, Side};

use super::ArenaFrame;

/// How long a correction takes to fade out at least: 100 ms.
const FADE_TICKS: f32 = 6.0;

/// A large correction takes longer, so that it adds at most this many steps a tick to a speed.
const MAX_SPEED: f32 = 2.0 * SHIP_SPEED as f32;

/// The offset from an object's true position to where it was drawn at the time `since`.
#[derive(Clone, Copy, Debug, Default)]
struct Fade {
    offset: [f32; 2],
    since: f64,
}

impl Fade {
    fn new(drawn: [f32; 2], position: [f32; 2], since: f64) -> Self {
        Self { offset: [0, 1].map(|axis| drawn[axis] - position[axis]), since }
    }

    fn apply(self, now: f64, position: &mut [f32; 2]) {
        let ticks = FADE_TICKS.max(self.offset[0].hypot(self.offset[1]) / MAX_SPEED);
        let left = (1.0 - (now - self.since) as f32 / ticks).clamp(0.0, 1.0);
        *position = [0, 1].map(|axis| position[axis] + self.offset[axis] * left);
    }
}

/// A bullet's path depends only on inputs that are known, so a rollback can add or remove a bullet
/// but never move one.
#[derive(Clone, Copy, Debug)]
enum Arrival {
    /// The other player fired it some ticks ago. It catches up from where his ship was drawn.
    Late(Fade),
    /// It has missed after all, and is drawn again from this time on.
    Restored(f64),
}

#[derive(Debug, Default)]
pub(super) struct Corrections {
    ships: [Fade; 2],
    bullets: Vec<((Side, u32), Arrival)>,
}

impl Corrections {
    /// Takes over from what was `drawn`, when a rollback has changed that instant to `corrected`.
    pub fn add(&mut self, now: f64, drawn: &ArenaFrame, corrected: &ArenaFrame, local: Side) {
        self.ships = [0, 1].map(|at| Fade::new(drawn.ships[at].0, corrected.ships[at].0, now));
        let has = |frame: &ArenaFrame, id| frame.bullets.iter().any(|it| it.bullet.id() == id);
        self.bullets.retain(|&(id, _)| has(drawn, id));
        for new in corrected.bullets.iter().filter(|it| !has(drawn, it.bullet.id())) {
            let arrival = match new.bullet.owner {
                owner if owner == local => Arrival::Restored(now),
                owner => Arrival::Late(Fade::new(drawn.ships[owner as usize].0, new.position, now)),
            };
            self.bullets.push((new.bullet.id(), arrival));
        }
    }

    pub fn apply(&self, now: f64, mut frame: ArenaFrame) -> ArenaFrame {
        for (fade, (position, _)) in self.ships.iter().zip(&mut frame.ships) {
            fade.apply(now, position);
        }
        for drawn in &mut frame.bullets {
            match self.bullets.iter().find(|(id, _)| *id == drawn.bullet.id()) {
                Some((_, Arrival::Late(fade))) => fade.apply(now, &mut drawn.position),
                Some((_, Arrival::Restored(since))) => {
                    drawn.opacity = ((now - since) as f32 / FADE_TICKS).clamp(0.0, 1.0)
                }
                None => {}
            }
        }
        frame
    }
}
