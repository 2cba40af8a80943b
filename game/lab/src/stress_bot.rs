//! A bot that is hard on the netcode. It keeps turning, throws whenever it can, and aims at the
//! edges of hit boxes, where a small error changes the result.

use fastrand::Rng;
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::rules::{BOTTOM, PRESENT_BOX, SANTA_BOX, THROW_SPEED, TOP};
use hitofude_shooter_sim::{Input, PIXEL, Point, Throw, WalkDirection};

/// How far along x the bot strays from the middle of the field before it turns back, in units.
const MAX_DISTANCE_FROM_CENTER: i32 = 330 * PIXEL;

pub struct StressBot {
    rng: Rng,
    direction: WalkDirection,
    ticks_to_next_turn: u32,
}

impl StressBot {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), direction: WalkDirection::NONE, ticks_to_next_turn: 0 }
    }

    pub fn decide(&mut self, frame: &Frame) -> Input {
        let world = &frame.world;
        let Some(me) = world.santas[frame.seat] else { return Input::default() };
        let is_stuck = me.direction() == WalkDirection::NONE;
        if self.ticks_to_next_turn == 0 || is_stuck {
            // Keeping all the bots within sight of each other makes the snapshots as large as they
            // get.
            let to_center = world.mode.field_size().x / 2 - me.position.x;
            let x = if to_center.abs() > MAX_DISTANCE_FROM_CENTER {
                to_center
            } else {
                self.rng.i32(-1..=1)
            };
            self.direction = WalkDirection::new(x, if self.rng.bool() { 1 } else { -1 });
            self.ticks_to_next_turn = self.rng.u32(8..50);
        }
        self.ticks_to_next_turn -= 1;

        let others: Vec<_> =
            world.santas.occupied().filter(|&(seat, _)| seat != frame.seat).collect();
        let throw = self.rng.choice(others).filter(|_| me.cooldown <= 1).map(|(_, opponent)| {
            let flight = (opponent.position.x - me.position.x).abs() / THROW_SPEED;
            let mut target =
                opponent.position + opponent.direction().velocity().times(flight.min(15));
            // Aim within 8 px of where the two hit boxes would just touch.
            let edge = (SANTA_BOX.y + PRESENT_BOX.y) / 2 + self.rng.i32(-8..=8) * PIXEL;
            target.y = target.y.clamp(TOP, BOTTOM);
            target = target + Point { x: 0, y: if self.rng.bool() { edge } else { -edge } };
            Throw { aim: target - me.position, view_delay: 0 }
        });
        Input { direction: self.direction, throw }
    }
}
