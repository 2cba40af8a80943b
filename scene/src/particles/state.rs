//! The particles of a running emitter.

use std::cmp::Ordering;

use fastrand::Rng;
use glam::{Affine2, Mat2, Vec2, Vec4};

use super::{Emitter, Spread, curve};
use crate::primitive::TexturedRect;
use crate::{Color, Filter, Rect, limits};

/// The longest step that motion is integrated over, unless that would take too many.
const STEP_SECONDS: f32 = 1.0 / 60.0;
const MAX_STEPS: f32 = 600.0;

/// A particle that flies further than this is dropped, which keeps every sum finite.
const MAX_REACH: f32 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Particle {
    age: f32,
    life: f32,
    /// Where the emitter was at its birth, and its axes then, in the node's present space.
    birthplace: Vec2,
    axes: Mat2,
    /// False if it was born while the node was flattened, and so has no place in the world yet.
    is_placed: bool,
    /// In the space that those two make.
    position: Vec2,
    velocity: Vec2,
    /// Radial and tangential acceleration; or in an orbit, the first angle and its rate.
    forces: Vec2,
    /// These four pairs hold the value at birth and the value at death.
    radius: [f32; 2],
    size: [f32; 2],
    spin: [f32; 2],
    color: [Vec4; 2],
    /// Which of the emitter's frames it keeps, if those are random.
    frame: u32,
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
    /// Particles that were asked for, and are born at the next step.
    requested: u32,
    rng: Rng,
    /// The node's transform at the last step in which it was not flattened.
    world: Option<Affine2>,
    is_flat: bool,
}

impl Particles {
    pub(crate) fn new(mut emitter: Emitter) -> Self {
        emitter.bursts.truncate(limits::EMITTER_KEYS);
        curve::tidy(&mut emitter.size_curve);
        curve::tidy(&mut emitter.color_curve);
        Self(Box::new(ParticleState {
            rng: Rng::with_seed(emitter.seed),
            emitter,
            alive: Vec::new(),
            bounds: Rect::new(0.0, 0.0, 0.0, 0.0),
            emitting: true,
            seconds: 0.0,
            wait: 0.0,
            requested: 0,
            world: None,
            is_flat: false,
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
        self.0.alive.is_empty() && self.0.requested == 0 && !self.0.is_emitting()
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

    pub(crate) fn emit(&mut self, count: u32) {
        self.0.requested = self.0.requested.saturating_add(count);
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.0.bounds
    }

    /// Returns whether anything changed on screen. `world` is the node's transform.
    pub(crate) fn advance(&mut self, seconds: f32, world: Affine2) -> bool {
        let state = &mut *self.0;
        let had_any = !state.alive.is_empty();
        let earlier_origin = state.leave_behind(world);

        // Only the last lifetime is simulated, since every particle born before it is dead.
        let lived = seconds.min(state.emitter.longest_life() + STEP_SECONDS);
        state.seconds += f64::from(seconds - lived);
        let steps = (lived / STEP_SECONDS - 0.01).ceil().clamp(1.0, MAX_STEPS);
        if lived < seconds {
            state.requested = 0;
        }
        let origin_after = |step: u32| earlier_origin * (1.0 - step as f32 / steps);
        for step in 0..steps as u32 {
            state.step(lived / steps, [origin_after(step), origin_after(step + 1)]);
        }
        let corners = state.alive.iter().flat_map(|particle| {
            let reach = particle.facing().abs() * Vec2::splat(particle.side(&state.emitter) * 0.71);
            let center = particle.center();
            [center - reach, center + reach]
        });
        state.bounds = Rect::around(corners);
        had_any || !state.alive.is_empty()
    }

    pub(crate) fn primitives(&self) -> impl Iterator<Item = TexturedRect<'_>> {
        let (emitter, images) = (self.emitter(), self.emitter().shown_images());
        self.0.alive.iter().map(move |particle| {
            let share = particle.age / particle.life;
            let frame = if emitter.random_frame {
                particle.frame as usize
            } else {
                (share * images.len() as f32) as usize
            };
            let image = &images[frame.min(images.len() - 1)];
            let channels = |color: Color| Vec4::from(color.to_array().map(f32::from)) / 255.0;
            let straight = particle.color[0].lerp(particle.color[1], share)
                * curve::sample(&emitter.color_curve, share, channels);
            let linear = particle.facing()
                * Mat2::from_angle(particle.over_life(particle.spin))
                * particle.side(emitter);
            TexturedRect {
                transform: Some(Affine2::from_mat2_translation(linear, particle.center())),
                color: straight.with_w(1.0) * straight.w,
                filter: emitter.filter.unwrap_or_else(|| Filter::default_for(image)),
                ..TexturedRect::new(Some(image), Vec2::splat(-0.5), Vec2::splat(0.5))
            }
        })
    }
}

impl ParticleState {
    fn is_emitting(&self) -> bool {
        let Emitter { duration, rate, bursts, .. } = &self.emitter;
        let is_spent =
            *rate <= 0.0 && !bursts.is_empty() && bursts.iter().all(|it| it.is_over(self.seconds));
        self.emitting && !is_spent && duration.is_none_or(|duration| self.seconds < duration.into())
    }

    /// Keeps the particles of a trail in their places in the world, now that the node's transform is
    /// `world`. It returns where the node's origin was, in its present space.
    fn leave_behind(&mut self, world: Affine2) -> Vec2 {
        // Under a flattened and turned parent the determinant is rounding error, and not quite 0.
        let size = world.x_axis.length_squared() + world.y_axis.length_squared();
        let is_flat = world.matrix2.determinant().abs().partial_cmp(&(size * 1e-3))
            != Some(Ordering::Greater);
        let was_flat = std::mem::replace(&mut self.is_flat, is_flat);
        if is_flat {
            return Vec2::ZERO;
        }
        let (before, inverse) =
            (self.world.replace(world).unwrap_or(world), world.matrix2.inverse());
        let (turn, shift) =
            (inverse * before.matrix2, inverse * (before.translation - world.translation));
        if !self.emitter.trails
            || before == world && !was_flat
            || !(turn.is_finite() && shift.is_finite())
        {
            return Vec2::ZERO;
        }
        let has_turned = before.matrix2 != world.matrix2;
        for particle in &mut self.alive {
            if !std::mem::replace(&mut particle.is_placed, true) {
                continue;
            } else if has_turned {
                (particle.birthplace, particle.axes) =
                    (turn * particle.birthplace, turn * particle.axes);
            }
            particle.birthplace += shift;
        }
        if was_flat { Vec2::ZERO } else { shift }
    }

    /// `origins` are where the node's origin was at the step's start and at its end.
    fn step(&mut self, seconds: f32, origins: [Vec2; 2]) {
        let emitter = &self.emitter;
        self.alive.retain_mut(|particle| particle.integrate(emitter, seconds));
        let remaining = emitter.duration.map_or(f64::INFINITY, |end| f64::from(end) - self.seconds);
        let (window, capacity) =
            (remaining.min(seconds.into()), emitter.capacity.min(limits::PARTICLES));
        let (mut room, is_emitting) = (capacity as usize - self.alive.len(), self.is_emitting());
        // Each is born at its own moment within the step, so a stream is even at any frame rate.
        let mut give_birth = |after: f64, birthplace: Vec2| {
            room = room.checked_sub(1)?;
            let mut particle = Particle::new(emitter, &mut self.rng);
            (particle.birthplace, particle.is_placed) = (birthplace, !self.is_flat);
            if particle.integrate(emitter, seconds - after as f32) {
                self.alive.push(particle);
            }
            Some(())
        };
        let origin_at = |after: f64| origins[0].lerp(origins[1], after as f32 / seconds);
        // A burst comes from where the node is now, since a game moves it there for that purpose.
        _ = (0..std::mem::take(&mut self.requested)).try_for_each(|_| give_birth(0.0, Vec2::ZERO));
        for burst in emitter.bursts.iter().filter(|_| is_emitting) {
            let mut births = burst.births(self.seconds..self.seconds + window);
            _ = births.try_for_each(|time| {
                give_birth((time - self.seconds).clamp(0.0, window), Vec2::ZERO)
            });
        }
        while is_emitting
            && emitter.rate > 0.0
            && self.wait < window
            && give_birth(self.wait, origin_at(self.wait)).is_some()
        {
            self.wait += 1.0 / f64::from(emitter.rate);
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
            axes: Mat2::IDENTITY,
            is_placed: true,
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
            frame: if emitter.random_frame {
                rng.u32(..emitter.frames.len().max(1) as u32)
            } else {
                0
            },
        }
    }

    /// In the node's space.
    fn center(&self) -> Vec2 {
        self.birthplace + self.axes * self.position
    }

    /// Its axes without their scale, so that its picture grows and shrinks with the node.
    fn facing(&self) -> Mat2 {
        if self.axes == Mat2::IDENTITY {
            return self.axes;
        }
        let unit = |axis: Vec2| axis.normalize_or_zero();
        Mat2::from_cols(unit(self.axes.x_axis), unit(self.axes.y_axis))
    }

    fn side(&self, emitter: &Emitter) -> f32 {
        let factor = curve::sample(&emitter.size_curve, self.age / self.life, |it| {
            Vec4::splat(it.clamp(0.0, MAX_REACH))
        });
        (self.over_life(self.size) * factor.x).min(MAX_REACH)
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
            && (self.center().abs() + self.axes.abs() * Vec2::ONE)
                .cmplt(Vec2::splat(MAX_REACH))
                .all()
    }
}
