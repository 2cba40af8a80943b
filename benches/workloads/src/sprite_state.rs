//! The place and the picture of one sprite, which several scripts step.

use fastrand::Rng;

use crate::geometry::{random_offset, random_point};
use crate::{Point, SCREEN};

/// A point that moves a few pixels a frame, and bounces off the edges of the screen.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The present position.
    pub position: Point,
    /// The pixels that it moves in a frame.
    pub velocity: Point,
}

impl Motion {
    /// Makes `count` points that start all over the screen. Every call gives the same ones.
    pub(crate) fn scatter(count: usize) -> Vec<Self> {
        let mut rng = Rng::with_seed(1);
        let motion = |_| Self {
            position: random_point(&mut rng, SCREEN),
            velocity: random_offset(&mut rng, 3.0),
        };
        (0..count).map(motion).collect()
    }

    /// Advances by a frame, and returns the new position.
    #[inline]
    pub fn step(&mut self) -> Point {
        let mut advance = |axis: usize| {
            let position = self.position[axis] + self.velocity[axis];
            self.position[axis] = position;
            if (position - SCREEN[axis] / 2.0).abs() > SCREEN[axis] / 2.0 {
                self.velocity[axis] = -self.velocity[axis];
            }
            position
        };
        [advance(0), advance(1)]
    }
}

/// One sprite of [`Script::Animate`](crate::Script::Animate).
#[derive(Clone, Copy, Debug)]
pub struct Playhead {
    /// Which clip it loops.
    pub clip: u8,
    /// How many steps ago the clip last started.
    pub age: u8,
}

impl Playhead {
    /// The number of clips.
    pub const CLIPS: u8 = 16;
    /// The pictures in each clip.
    pub const FRAMES: u8 = 8;
    /// The steps that each picture lasts. At 60 steps a second, that is 12 pictures a second.
    pub const STEPS: u8 = 5;

    pub(crate) fn random(rng: &mut Rng) -> Self {
        Self { clip: rng.u8(..Self::CLIPS), age: rng.u8(..Self::FRAMES * Self::STEPS) }
    }

    /// The texture of one picture of a clip. Pictures that follow each other differ clearly in colour.
    #[inline]
    pub fn texture_of(clip: u8, frame: u8) -> u8 {
        clip / 2 * 16 + frame * 2 + clip % 2
    }

    /// The texture that it shows now.
    #[inline]
    pub fn texture(self) -> u8 {
        Self::texture_of(self.clip, self.age / Self::STEPS)
    }

    /// Advances by a step, and returns the new texture if that changes it.
    #[inline]
    pub fn step(&mut self) -> Option<u8> {
        self.age = (self.age + 1) % (Self::FRAMES * Self::STEPS);
        self.age.is_multiple_of(Self::STEPS).then(|| self.texture())
    }
}
