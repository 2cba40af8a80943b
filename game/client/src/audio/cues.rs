//! Works out from a match's frames which sounds are due.

use std::collections::VecDeque;

use hitofude_shooter_net::{Client, Frame};
use hitofude_shooter_sim::ricochet::{ARENA, COUNTDOWN};
use hitofude_shooter_sim::{Hit, Phase, Seat, TICKS_PER_SECOND, World};

use super::effects::Effect;
use crate::scroll::scroll;
use crate::view::SCREEN;

/// More shots and bounces than can be in the air at once.
const REMEMBERED: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The whole seconds that are left.
    Countdown(u32),
    Playing,
    Over {
        has_won: bool,
    },
}

#[derive(Default)]
pub struct Cues {
    stage: Option<Stage>,
    /// The owner, the tick and the number of bounces of each shot that has been heard lately. A shot
    /// that a correction removes and restores is not heard again.
    heard: VecDeque<(Seat, u32, u8)>,
    /// The field's x at the screen's left edge, in pixels.
    left: f32,
}

impl Cues {
    /// Calls `play` with each effect that has become due, and its pan.
    pub fn update(
        &mut self,
        client: Option<&Client>,
        frame: Option<&Frame>,
        mut play: impl FnMut(Effect, f32),
    ) {
        let countdown =
            |ticks: u32| Stage::Countdown(ticks.min(COUNTDOWN).div_ceil(TICKS_PER_SECOND));
        let stage = if let Some(frame) = frame {
            self.left = scroll(frame);
            for present in &frame.world.presents {
                if self.is_new((present.id.owner, present.id.fired.0, 0)) {
                    play(Effect::Throw, self.pan(present.position.to_pixels()[0]));
                }
            }
            // The last points of a round may arrive after its predicted end.
            let result =
                client.and_then(Client::confirmed).filter(|it| it.is_over()).map(World::leader);
            Some(match (frame.world.phase(), result) {
                (Phase::Countdown(ticks), _) => countdown(ticks),
                (_, Some(leader)) => {
                    Stage::Over { has_won: leader.is_none_or(|it| it == frame.seat) }
                }
                _ => Stage::Playing,
            })
        } else if let Some(lockstep) = client.and_then(Client::lockstep) {
            let (frame, side, confirmed) =
                (lockstep.frame(), lockstep.side(), &lockstep.record().arena);
            for bullet in frame.bullets.iter().map(|it| it.bullet) {
                if self.is_new((bullet.owner.seat(), bullet.fired, bullet.bounces)) {
                    let effect = if bullet.bounces == 0 { Effect::Fire } else { Effect::Bounce };
                    play(effect, side.orient(bullet.position).x as f32 / ARENA.x as f32);
                }
            }
            match frame.tick {
                _ if confirmed.is_over() => {
                    Some(Stage::Over { has_won: confirmed.leader().is_none_or(|it| it == side) })
                }
                0 => None,
                tick @ ..COUNTDOWN => Some(countdown(COUNTDOWN - tick)),
                _ => Some(Stage::Playing),
            }
        } else {
            None
        };
        match (std::mem::replace(&mut self.stage, stage), stage) {
            (_, None) => self.heard.clear(),
            (before, Some(Stage::Countdown(_))) if before != stage => play(Effect::Count, 0.0),
            (Some(Stage::Countdown(_)), Some(Stage::Playing)) => play(Effect::Go, 0.0),
            (Some(Stage::Playing), Some(Stage::Over { has_won })) => {
                play(if has_won { Effect::Win } else { Effect::Lose }, 0.0)
            }
            _ => {}
        }
    }

    /// The effect of a present's hit for the player in `seat`, and its pan.
    pub fn of_hit(&self, hit: &Hit, seat: Option<Seat>) -> (Effect, f32) {
        (
            if Some(hit.victim) == seat { Effect::Hurt } else { Effect::Hit },
            self.pan(hit.position.to_pixels()[0]),
        )
    }

    fn pan(&self, x: f32) -> f32 {
        2.0 * (x - self.left) / SCREEN.x - 1.0
    }

    fn is_new(&mut self, shot: (Seat, u32, u8)) -> bool {
        let is_new = !self.heard.contains(&shot);
        if is_new {
            self.heard.truncate(REMEMBERED - 1);
            self.heard.push_front(shot);
        }
        is_new
    }
}
