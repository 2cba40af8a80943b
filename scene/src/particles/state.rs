//! The particles of a running emitter.

use fastrand::Rng;
use glam::{Affine2, Mat2, Vec2, Vec4};

use super::{Emitter, Spread};
use crate::primitive::TexturedRect;
use crate::{Filter, Rect, limits};

/// The longest step that motion is integrated over, unless that would take too many.
const STEP_SECONDS: f32 = 1.0 / 60.0;
const MAX_STEPS: f32 = 600.0;

/// A particle that flies further than this is dropped, which keeps every sum finite.
const MAX_REACH: f32 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Particle {
    age: f32,
    life: f32,
    /// Where the emitter was at its birth, in the node's present space.
    birthplace: Vec2,
    /// Relative to `birthplace`.
    position: Vec2,
    velocity: Vec2,
    /// Radial and tangential acceleration; or in an orbit, the first angle and its rate.
    forces: Vec2,
    /// These four pairs hold the value at birth and the value at death.
    radius: [f32; 2],
    size: [f32; 2],
    spin: [f32; 2],
    color: [Vec4; 2],
}

/// An [`Emitter`] that is running on a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Particles(Box<ParticleState>);

#[derive(Clone, Debug, PartialEq)]
struct ParticleState {
    emitter: Emitter,
    /// Oldest first.
    alive: Vec<Particle>,
    bounds: Rect,
    emitting: bool,
    seconds: f64,
    /// Seconds until the next birth is due.
    wait: f64,
    rng: Rng,
    /// Where the node's origin was in the world at the last step.
    origin: Option<Vec2>,
}

impl Particles {
    pub(crate) fn new(emitter: Emitter) -> Self {
        Self(Box::new(ParticleState {
            rng: Rng::with_seed(emitter.seed),
            emitter,
            alive: Vec::new(),
            bounds: Rect::new(0.0, 0.0, 0.0, 0.0),
            emitting: true,
            seconds: 0.0,
            wait: 0.0,
            origin: None,
        }))
    }

    /// The settings.
    pub fn emitter(&self) -> &Emitter {
        &self.0.emitter
    }

    /// The particles that are alive.
    pub fn count(&self) -> usize {
        self.0.alive.len()
    }

    /// Whether it has stopped emitting and its last particle has died.
    pub fn is_finished(&self) -> bool {
        self.0.alive.is_empty() && !self.0.is_emitting()
    }

    /// A copy from before the first particle was born. If this one was stopped, so is the copy.
    pub(crate) fn rewound(&self) -> Self {
        let mut fresh = Self::new(self.0.emitter.clone());
        fresh.0.emitting = self.0.emitting;
        fresh
    }

    /// Whether it was told to stop.
    pub(crate) fn is_stopped(&self) -> bool {
        !self.0.emitting
    }

    pub(crate) fn set_emitting(&mut self, emitting: bool) {
        if emitting && !self.0.is_emitting() {
            (self.0.seconds, self.0.wait) = (0.0, 0.0);
        }
        self.0.emitting = emitting;
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.0.bounds
    }

    /// Returns whether anything changed on screen. `world` is the node's transform.
    pub(crate) fn advance(&mut self, seconds: f32, world: Affine2) -> bool {
        let state = &mut *self.0;
        let had_any = !state.alive.is_empty();
        let before = state.origin.replace(world.translation).filter(|_| state.emitter.trails);
        // Under a flattened and turned parent the determinant is rounding error, and not quite 0.
        let size = world.x_axis.length_squared() + world.y_axis.length_squared();
        let invertible = before.filter(|_| world.matrix2.determinant().abs() > size * 1e-3);
        let trail_shift =
            invertible.map(|before| world.matrix2.inverse() * (before - world.translation));
        let trail_shift = trail_shift.filter(|shift| shift.is_finite()).unwrap_or_default();

        // Only the last lifetime is simulated, since every particle born before it is dead.
        let lived = seconds.min(state.emitter.longest_life() + STEP_SECONDS);
        state.seconds += f64::from(seconds - lived);
        let steps = (lived / STEP_SECONDS - 0.01).ceil().clamp(1.0, MAX_STEPS);
        for _ in 0..steps as u32 {
            state.step(lived / steps, trail_shift / steps);
        }
        let corners = state.alive.iter().flat_map(|particle| {
            let (center, reach) =
                (particle.birthplace + particle.position, particle.over_life(particle.size) * 0.71);
            [center - reach, center + reach]
        });
        state.bounds = Rect::around(corners);
        had_any || !state.alive.is_empty()
    }

    pub(crate) fn primitives(&self) -> impl Iterator<Item = TexturedRect<'_>> {
        let image = self.emitter().shown_image();
        let filter = Filter::default_for(image);
        self.0.alive.iter().map(move |particle| {
            let straight = particle.color[0].lerp(particle.color[1], particle.age / particle.life);
            let linear = Mat2::from_angle(particle.over_life(particle.spin))
                * particle.over_life(particle.size);
            TexturedRect {
                transform: Some(Affine2::from_mat2_translation(
                    linear,
                    particle.birthplace + particle.position,
                )),
                color: straight.with_w(1.0) * straight.w,
                filter,
                ..TexturedRect::new(Some(image), Vec2::splat(-0.5), Vec2::splat(0.5))
            }
        })
    }
}

impl ParticleState {
    fn is_emitting(&self) -> bool {
        self.emitting && self.emitter.duration.is_none_or(|duration| self.seconds < duration.into())
    }

    fn step(&mut self, seconds: f32, trail_shift: Vec2) {
        let emitter = &self.emitter;
        self.alive.retain_mut(|particle| {
            particle.birthplace += trail_shift;
            particle.integrate(emitter, seconds)
        });
        let remaining = emitter.duration.map_or(f64::INFINITY, |end| f64::from(end) - self.seconds);
        let (window, capacity) =
            (remaining.min(seconds.into()), emitter.capacity.min(limits::PARTICLES));
        let mut room = if self.is_emitting() && emitter.rate > 0.0 {
            capacity as usize - self.alive.len()
        } else {
            0
        };
        // Each is born at its own moment within the step, so a stream is even at any frame rate.
        while room > 0 && self.wait < window {
            let age = seconds - self.wait as f32;
            let mut particle = Particle::new(emitter, &mut self.rng);
            particle.birthplace = trail_shift * (age / seconds);
            if particle.integrate(emitter, age) {
                self.alive.push(particle);
            }
            self.wait += 1.0 / f64::from(emitter.rate);
            room -= 1;
        }
        self.wait = (self.wait - f64::from(seconds)).max(0.0);
        self.seconds += f64::from(seconds);
    }
}

impl Particle {
    fn new(emitter: &Emitter, rng: &mut Rng) -> Self {
        let mut unit = || rng.f32() * 2.0 - 1.0;
        let color = [emitter.start_color, emitter.end_color].map(|spread| {
            let noise = Vec4::from_array(std::array::from_fn(|_| unit()));
            (spread.mean + spread.variance * noise).clamp(Vec4::ZERO, Vec4::ONE)
        });
        let position = emitter.area * Vec2::new(unit(), unit());
        let mut draw = |spread: Spread| spread.mean + spread.variance * unit();
        let mut pair = |start: Spread, end: Option<Spread>| {
            let start = draw(start);
            [start, end.map_or(start, &mut draw)]
        };
        let size =
            pair(emitter.start_size, emitter.end_size).map(|side| side.clamp(0.0, MAX_REACH));
        let spin = pair(emitter.start_spin, Some(emitter.end_spin));
        let radius =
            emitter.orbit.map_or([0.0; 2], |orbit| pair(orbit.start_radius, orbit.end_radius));
        let angle = draw(emitter.angle);
        Self {
            age: 0.0,
            life: draw(emitter.life),
            birthplace: Vec2::ZERO,
            position,
            velocity: Vec2::from_angle(angle) * draw(emitter.speed),
            forces: match emitter.orbit {
                Some(orbit) => Vec2::new(angle, draw(orbit.turn)),
                None => Vec2::new(draw(emitter.radial), draw(emitter.tangential)),
            },
            radius,
            size,
            spin: spin.map(|spin| if emitter.aligned { spin + angle } else { spin }),
            color,
        }
    }

    fn over_life(&self, [start, end]: [f32; 2]) -> f32 {
        let share = self.age / self.life;
        start * (1.0 - share) + end * share
    }

    /// Moves the particle on, and returns whether it is still alive.
    fn integrate(&mut self, emitter: &Emitter, seconds: f32) -> bool {
        self.age += seconds;
        if emitter.orbit.is_some() {
            self.position = Vec2::from_angle(self.forces.x + self.forces.y * self.age)
                * self.over_life(self.radius);
        } else {
            let outwards = self.position.normalize_or_zero();
            let acceleration =
                emitter.gravity + outwards * self.forces.x + outwards.perp() * self.forces.y;
            self.position += (self.velocity + acceleration * (seconds / 2.0)) * seconds;
            self.velocity += acceleration * seconds;
        }
        self.age < self.life
            && (self.birthplace + self.position).abs().cmplt(Vec2::splat(MAX_REACH)).all()
    }
}
