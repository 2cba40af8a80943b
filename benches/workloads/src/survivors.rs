//! The rules of the `survivors` workload, which every engine runs and then shows in its own way.

use std::collections::VecDeque;

use fastrand::Rng;

use crate::geometry::{random_offset, random_point};
use crate::{Motion, Playhead, Point, SCREEN};

/// A number of three digits that rises. Digit `n` shows texture `n`.
#[derive(Clone, Copy, Debug)]
pub struct DamageNumber {
    /// Its centre, on whole pixels.
    pub position: Point,
    /// From 100 to 999.
    pub value: u16,
}

/// The state of [`Script::Survive`](crate::Script::Survive). Enemies are painted in order of their y. Over them
/// come the bullets, the bursts and the numbers, each oldest first.
#[derive(Clone, Debug)]
pub struct Survivors {
    /// Each enemy's place and picture.
    pub enemies: Vec<(Motion, Playhead)>,
    /// They show texture 0.
    pub bullets: VecDeque<Motion>,
    /// At most those of [`EFFECT_STEPS`](Self::EFFECT_STEPS).
    pub numbers: VecDeque<DamageNumber>,
    /// Where the latest step's [`Sparks::BURST`](crate::Sparks::BURST) is.
    pub burst: Point,
    steps: usize,
    rng: Rng,
}

impl Survivors {
    /// How many bullets go, and how many come, in each step.
    pub const NEW_BULLETS: usize = 30;
    /// The same for the numbers, once there are enough.
    pub const NEW_NUMBERS: usize = 10;
    /// How long a number or a burst lasts.
    pub const EFFECT_STEPS: usize = 30;
    /// One enemy in this many flashes in each step.
    pub const FLASH_PERIOD: usize = 20;
    /// An enemy that flashes takes the colour of this texture. An engine with no flash shows the texture itself,
    /// as a game would show a silhouette from its atlas.
    pub const FLASH_TEXTURE: u8 = 0;

    pub(crate) fn new(enemies: usize, bullets: usize) -> Self {
        let (mut rng, mut motions) = (Rng::with_seed(9), Motion::scatter(enemies + bullets));
        let bullets = motions.split_off(enemies).into();
        let enemies = motions.into_iter().map(|it| (it, Playhead::random(&mut rng))).collect();
        Self { enemies, bullets, numbers: VecDeque::new(), burst: [0.0; 2], steps: 0, rng }
    }

    /// Advances by a frame. It leaves the playheads to the engines that need them stepped.
    pub fn step(&mut self) {
        let rng = &mut self.rng;
        self.steps += 1;
        self.enemies.iter_mut().for_each(|enemy| _ = enemy.0.step());
        self.bullets.drain(..Self::NEW_BULLETS);
        self.bullets.iter_mut().for_each(|bullet| _ = bullet.step());
        self.bullets.extend((0..Self::NEW_BULLETS).map(|_| Motion {
            position: random_point(rng, SCREEN),
            velocity: random_offset(rng, 3.0),
        }));
        if self.steps > Self::EFFECT_STEPS {
            self.numbers.drain(..Self::NEW_NUMBERS);
        }
        self.numbers.iter_mut().for_each(|number| number.position[1] -= 1.0);
        self.numbers.extend((0..Self::NEW_NUMBERS).map(|_| DamageNumber {
            position: random_point(rng, SCREEN).map(f32::round),
            value: rng.u16(100..1000),
        }));
        self.burst = random_point(rng, SCREEN);
    }

    /// The index of the first enemy that flashes now.
    #[inline]
    pub fn first_flashing(&self) -> usize {
        self.steps % Self::FLASH_PERIOD
    }
}
