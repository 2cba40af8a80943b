//! The code that a well-optimised game would write for the workloads whose sprites are tinted and come and
//! go, in an engine with no particles, animations or labels of its own.

use std::collections::VecDeque;

use fastrand::Rng;

use crate::manual_scene::sort_by_y;
use crate::sparks::ParticleSystem;
use crate::{Counters, Motion, Point, SceneSpec, Script, Sparks, Survivors, digits};

/// An upright, tinted square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// Its centre, in pixels.
    pub position: Point,
    /// In pixels.
    pub side: f32,
    /// The texture's index.
    pub texture: u8,
    /// RGBA with straight alpha.
    pub tint: [u8; 4],
}

impl Stamp {
    /// Its tint with premultiplied alpha.
    #[inline]
    pub fn premultiplied(&self) -> [u8; 4] {
        let [red, green, blue, alpha] = self.tint;
        let scaled = |channel| ((u16::from(channel) * (u16::from(alpha) + 1)) >> 8) as u8;
        [scaled(red), scaled(green), scaled(blue), alpha]
    }
}

/// What such a workload draws over the still nodes of its scene.
pub struct ManualGame {
    rules: Rules,
    effects: VecDeque<ParticleSystem>,
    side: f32,
    rng: Rng,
}

enum Rules {
    Fountains(Vec<Motion>),
    /// With the enemies' sort keys.
    Survivors(Survivors, Vec<u64>),
    Counters(Counters),
}

impl ManualGame {
    /// `None` if the workload has only nodes.
    pub fn new(spec: &SceneSpec) -> Option<Self> {
        let (rules, effects, steps) = match spec.script.clone() {
            Script::Fountains(motions) => {
                let count = motions.len();
                (Rules::Fountains(motions), count, Sparks::WARM_UP_STEPS)
            }
            Script::Survive(game) => {
                let keys = (0..game.enemies.len() as u64).collect();
                (Rules::Survivors(game, keys), 0, 0)
            }
            Script::Count(counters) => (Rules::Counters(counters), 0, 0),
            _ => return None,
        };
        let effects = vec![ParticleSystem::default(); effects].into();
        let mut game =
            Self { rules, effects, side: spec.sprite_size as f32, rng: Rng::with_seed(1) };
        (0..steps).for_each(|_| game.step());
        Some(game)
    }

    /// Makes one frame's edits.
    pub fn step(&mut self) {
        let Self { rules, effects, rng, .. } = self;
        match rules {
            Rules::Fountains(motions) => {
                for (effect, motion) in effects.iter_mut().zip(motions) {
                    effect.step(&Sparks::FOUNTAIN, motion.step(), rng);
                }
            }
            Rules::Counters(counters) => counters.step(),
            Rules::Survivors(game, _) => {
                game.step();
                game.enemies.iter_mut().for_each(|enemy| _ = enemy.1.step());
                let spent = (effects.len() == Survivors::EFFECT_STEPS).then(|| effects.pop_front());
                let mut burst = spent.flatten().unwrap_or_default();
                burst.owed = Sparks::BURST.burst as f32;
                effects.push_back(burst);
                effects.iter_mut().for_each(|effect| effect.step(&Sparks::BURST, game.burst, rng));
            }
        }
    }

    /// Calls `draw` with each sprite, back to front. Its first argument is an index that stays with an enemy
    /// from frame to frame, and counts on through the other sprites.
    #[inline(always)]
    pub fn paint(&mut self, mut draw: impl FnMut(usize, Stamp)) {
        let (side, mut index) = (self.side, 0);
        let plain = |position, texture| Stamp { position, side, texture, tint: [255; 4] };
        let mut sparks = &Sparks::FOUNTAIN;
        if let Rules::Survivors(game, keys) = &mut self.rules {
            sort_by_y(keys, |at| game.enemies[at].0.position[1]);
            for at in keys.iter().map(|&key| key as u32 as usize) {
                let (motion, playhead) = &game.enemies[at];
                let flashes = at % Survivors::FLASH_PERIOD == game.first_flashing();
                draw(
                    at,
                    plain(
                        motion.position,
                        if flashes { Survivors::FLASH_TEXTURE } else { playhead.texture() },
                    ),
                );
            }
            (keys.len()..).zip(&game.bullets).for_each(|(at, it)| draw(at, plain(it.position, 0)));
            (sparks, index) = (&Sparks::BURST, keys.len() + game.bullets.len());
        }
        let mut next = |stamp| {
            draw(index, stamp);
            index += 1;
        };
        for effect in &self.effects {
            effect.paint(
                sparks,
                #[inline(always)]
                |position, side, tint| next(Stamp { position, side, texture: 0, tint }),
            );
        }
        if let Rules::Counters(counters) = &self.rules {
            for &([x, y], value) in &counters.numbers {
                for (place, digit) in [-2.0, -1.0, 0.0, 1.0, 2.0].into_iter().zip(digits(value)) {
                    next(plain([x + place * side, y], digit));
                }
            }
        }
        if let Rules::Survivors(game, _) = &self.rules {
            for number in &game.numbers {
                let [x, y] = number.position;
                for (offset, unit) in [(-side, 100), (0.0, 10), (side, 1)] {
                    next(plain([x + offset, y], (number.value / unit % 10) as u8));
                }
            }
        }
    }
}
