//! The workloads' particle effects, and a particle system for the engines that have none.

use std::f32::consts::TAU;

use fastrand::Rng;

use crate::{Point, STEP_SECONDS};

/// An effect whose particles show texture 0, and fly in all directions. Each pair is a mean and a variance,
/// or the values at birth and at death.
#[derive(Clone, Copy, Debug)]
pub struct Sparks {
    /// Births a second.
    pub rate: f32,
    /// Births at the start.
    pub burst: u32,
    /// In seconds.
    pub life: [f32; 2],
    /// In pixels a second.
    pub speed: [f32; 2],
    /// Downwards.
    pub gravity: f32,
    /// The side, in pixels.
    pub size: [f32; 2],
    /// RGBA with straight alpha.
    pub color: [[u8; 4]; 2],
}

impl Sparks {
    /// A stream of about 100 particles.
    pub const FOUNTAIN: Self = Self {
        rate: 100.0,
        burst: 0,
        life: [1.0, 0.2],
        speed: [30.0, 15.0],
        gravity: 60.0,
        size: [6.0, 2.0],
        color: [[255; 4], [255, 80, 0, 0]],
    };

    /// 30 particles at once.
    pub const BURST: Self = Self {
        rate: 0.0,
        burst: 30,
        life: [0.4, 0.1],
        speed: [90.0, 30.0],
        size: [3.0, 2.0],
        ..Self::FOUNTAIN
    };

    /// The steps that a fountain has run for when its workload starts.
    pub const WARM_UP_STEPS: u32 = 90;
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    position: Point,
    velocity: Point,
    /// The part of its life that has passed, and the part that passes in a step.
    share: f32,
    pace: f32,
}

/// One running effect. Its particles are in order of birth.
#[derive(Clone, Debug, Default)]
pub(crate) struct ParticleSystem {
    particles: Vec<Particle>,
    /// Births that are due.
    pub owed: f32,
}

impl ParticleSystem {
    #[inline]
    pub fn step(&mut self, sparks: &Sparks, origin: Point, rng: &mut Rng) {
        self.owed += sparks.rate * STEP_SECONDS;
        while self.owed >= 1.0 {
            let mut draw = |[mean, variance]: [f32; 2]| mean + variance * (2.0 * rng.f32() - 1.0);
            let ((sin, cos), speed) = (draw([0.0, TAU / 2.0]).sin_cos(), draw(sparks.speed));
            let (velocity, pace) = ([cos * speed, sin * speed], STEP_SECONDS / draw(sparks.life));
            self.particles.push(Particle { position: origin, velocity, share: 0.0, pace });
            self.owed -= 1.0;
        }
        self.particles.retain_mut(|it| {
            it.velocity[1] += sparks.gravity * STEP_SECONDS;
            it.position = [0, 1].map(|axis| it.position[axis] + it.velocity[axis] * STEP_SECONDS);
            it.share += it.pace;
            it.share < 1.0
        });
    }

    /// Calls `draw` with each particle's centre, side and tint.
    #[inline(always)]
    pub fn paint(&self, sparks: &Sparks, mut draw: impl FnMut(Point, f32, [u8; 4])) {
        let [start, end] = sparks.color.map(|color| color.map(i32::from));
        for &Particle { position, share, .. } in &self.particles {
            let weight = (share * 256.0) as i32;
            let tint = std::array::from_fn(|at| {
                (start[at] + (((end[at] - start[at]) * weight) >> 8)) as u8
            });
            draw(position, sparks.size[0] + (sparks.size[1] - sparks.size[0]) * share, tint);
        }
    }
}
