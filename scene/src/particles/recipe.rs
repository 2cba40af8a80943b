//! What a particle is like at any age. `particles.wgsl` has the same arithmetic.

use bytemuck::{Pod, Zeroable};
use glam::{UVec4, Vec2, Vec4, Vec4Swizzles};

use super::{Emitter, Spread, curve};
use crate::{Color, Rect};

/// A particle that flies further than this is not drawn, which keeps every sum finite.
pub(super) const MAX_REACH: f32 = 1e9;

/// Radial and tangential forces are integrated from a particle's birth, in steps of this length. A long
/// life takes longer steps, so that there are never more than `MAX_STEPS`.
pub(super) const STEP_SECONDS: f32 = 1.0 / 60.0;
const MAX_STEPS: f32 = 512.0;

/// The steps are planned for no longer a life than this, and stretch once a particle is older.
const PLANNED_SECONDS: f32 = 120.0;

/// The rows of [`Recipe::spreads`]. The first has the life, the angle, the speed and the choice of a frame.
const LAUNCH: usize = 0;
/// The starting point, and the radial and tangential forces; or an orbit's two radii and its turning.
const PATH: usize = 1;
/// The size at birth and at death, and the same for the spin.
const SHAPE: usize = 2;
const START_COLOR: usize = 3;
const END_COLOR: usize = 4;

/// An emitter's settings, in the form that the GPU reads.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Recipe {
    /// Four means and their variances, for each group of values.
    spreads: [[Vec4; 2]; 5],
    gravity: Vec2,
    key: u32,
    switches: u32,
}

/// A particle, in the space that its emitter had at its birth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub position: Vec2,
    pub side: f32,
    pub spin: f32,
    /// Premultiplied.
    pub color: Vec4,
    /// From 0 to 1: which of the frames it shows.
    pub frame: f32,
}

#[inline]
fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

/// The random number `index` of a particle, from −1 to 1.
#[inline]
fn noise(particle: u32, index: u32) -> f32 {
    let bits = scramble(particle.wrapping_add(index.wrapping_mul(0x9e37_79b9)));
    (bits >> 8).cast_signed() as f32 / 8_388_608.0 - 1.0
}

/// A colour's straight channels, from 0 to 1.
pub(super) fn channels(color: Color) -> Vec4 {
    Vec4::from(color.to_array().map(f32::from)) / 255.0
}

impl Recipe {
    /// The bits of `switches`, with their names in the shader.
    pub const SWITCHES: [(&str, u32); 5] = [
        ("ORBITS", Self::ORBITS),
        ("KEEPS_RADIUS", Self::KEEPS_RADIUS),
        ("KEEPS_SIZE", Self::KEEPS_SIZE),
        ("ALIGNED", Self::ALIGNED),
        ("RANDOM_FRAME", Self::RANDOM_FRAME),
    ];
    const ORBITS: u32 = 1;
    const KEEPS_RADIUS: u32 = 2;
    const KEEPS_SIZE: u32 = 4;
    const ALIGNED: u32 = 8;
    const RANDOM_FRAME: u32 = 16;

    pub(super) fn new(emitter: &Emitter) -> Self {
        let group = |four: [Spread; 4]| {
            [four.map(|it| it.mean), four.map(|it| it.variance)].map(Vec4::from_array)
        };
        let Emitter { life, angle, speed, area, radial, tangential, orbit, .. } = *emitter;
        let path = match orbit {
            Some(it) => {
                [it.start_radius, it.end_radius.unwrap_or(it.start_radius), it.turn, 0.0.into()]
            }
            None => [Spread::new(0.0, area.x), Spread::new(0.0, area.y), radial, tangential],
        };
        let Emitter { start_size, end_size, start_spin, end_spin, .. } = *emitter;
        let switches = [
            (Self::ORBITS, orbit.is_some()),
            (Self::KEEPS_RADIUS, orbit.is_some_and(|it| it.end_radius.is_none())),
            (Self::KEEPS_SIZE, end_size.is_none()),
            (Self::ALIGNED, emitter.aligned),
            (Self::RANDOM_FRAME, emitter.random_frame),
        ];
        Self {
            spreads: [
                group([life, angle, speed, Spread::new(0.5, 0.5)]),
                group(path),
                group([start_size, end_size.unwrap_or(start_size), start_spin, end_spin]),
                [emitter.start_color.mean, emitter.start_color.variance],
                [emitter.end_color.mean, emitter.end_color.variance],
            ],
            gravity: emitter.gravity,
            key: scramble(emitter.seed as u32 ^ scramble(!(emitter.seed >> 32) as u32)),
            switches: switches.iter().map(|&(bit, is_on)| if is_on { bit } else { 0 }).sum(),
        }
    }

    /// The part of it that says how long each particle lives.
    pub(super) fn lives(&self) -> Lives {
        let [mean, variance] = self.spreads[LAUNCH];
        Lives { life: Spread::new(mean.x, variance.x), key: self.key }
    }

    /// `None` once the particle is dead. The emitter gives the curves.
    pub(super) fn pose(&self, emitter: &Emitter, serial: u32, age: f32) -> Option<Pose> {
        let particle = scramble(serial.wrapping_add(self.key));
        let draw = |row: usize| {
            let indices = UVec4::new(0, 1, 2, 3) + 4 * row as u32;
            let [mean, variance] = self.spreads[row];
            mean + variance * Vec4::from_array(indices.to_array().map(|at| noise(particle, at)))
        };
        let [life, angle, speed, choice] = draw(LAUNCH).to_array();
        if age >= life {
            return None;
        }
        let (share, path, shape) = (age / life, draw(PATH), draw(SHAPE));
        let over_life = |pair: Vec2, keeps: u32| match self.has(keeps) {
            true => pair.x,
            false => pair.x * (1.0 - share) + pair.y * share,
        };
        let position = if self.has(Self::ORBITS) {
            Vec2::from_angle(angle + path.z * age) * over_life(path.xy(), Self::KEEPS_RADIUS)
        } else {
            self.fly(path, Vec2::from_angle(angle) * speed, age, life)
        };
        let sizes = shape.xy().clamp(Vec2::ZERO, Vec2::splat(MAX_REACH));
        let factor = curve::sample(&emitter.size_curve, share, size_factor).x;
        let [start, end] =
            [START_COLOR, END_COLOR].map(|row| draw(row).clamp(Vec4::ZERO, Vec4::ONE));
        let color = start.lerp(end, share) * curve::sample(&emitter.color_curve, share, channels);
        Some(Pose {
            position,
            side: (over_life(sizes, Self::KEEPS_SIZE) * factor).min(MAX_REACH),
            spin: over_life(shape.zw(), 0) + if self.has(Self::ALIGNED) { angle } else { 0.0 },
            color: color.with_w(1.0) * color.w,
            frame: if self.has(Self::RANDOM_FRAME) { choice } else { share },
        })
    }

    /// A box around every place that a particle's centre can reach, in the space of its birth.
    pub(super) fn flight(&self) -> Rect {
        let most = self.spreads[PATH][0].abs() + self.spreads[PATH][1].abs();
        if self.has(Self::ORBITS) {
            return Rect::from_center(
                Vec2::ZERO,
                Vec2::splat(2.0 * most.xy().max_element().min(MAX_REACH)),
            );
        }
        let [mean, variance] = self.spreads[LAUNCH];
        let (low, high) = (mean - variance.abs(), mean + variance.abs());
        let is_inside = |way: &Vec2| {
            (way.to_angle() - low.y).rem_euclid(std::f32::consts::TAU) <= high.y - low.y
        };
        let ways = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].into_iter().filter(is_inside);
        let ways = ways.chain([low.y, high.y].map(Vec2::from_angle));
        let launches = Rect::around(ways.flat_map(|way| [way * low.z, way * high.z]));
        let (life, force) = (high.x.max(0.0), most.z + most.w);
        let farthest = |speed: f32, pull: f32| {
            let time = if pull < 0.0 { (-speed / pull).clamp(0.0, life) } else { life };
            ((speed + pull * time / 2.0) * time).max(0.0)
        };
        let side = |speed: Vec2, pull: Vec2| {
            let flown = Vec2::new(farthest(speed.x, pull.x), farthest(speed.y, pull.y));
            (most.xy() + flown).min(Vec2::splat(MAX_REACH))
        };
        Rect {
            min: -side(-launches.min, force - self.gravity),
            max: side(launches.max, force + self.gravity),
        }
    }

    /// The least and the greatest side that a particle can have.
    pub(super) fn sides(&self, emitter: &Emitter) -> [f32; 2] {
        let [mean, variance] = self.spreads[SHAPE].map(Vec4Swizzles::xy);
        let factors = || emitter.size_curve.iter().map(|key| size_factor(key.1).x);
        [
            (mean - variance.abs()).min_element() * factors().reduce(f32::min).unwrap_or(1.0),
            (mean + variance.abs()).max_element() * factors().reduce(f32::max).unwrap_or(1.0),
        ]
        .map(|side| side.clamp(0.0, MAX_REACH))
    }

    fn has(&self, switch: u32) -> bool {
        self.switches & switch != 0
    }

    fn fly(&self, path: Vec4, mut velocity: Vec2, age: f32, life: f32) -> Vec2 {
        let (mut position, mut left) = (path.xy(), age);
        let step = match path.zw() == Vec2::ZERO {
            true => age,
            false => (life.min(PLANNED_SECONDS).max(age) / MAX_STEPS).max(STEP_SECONDS),
        };
        while left > 0.0 {
            // A long step looks ahead, so that it bends the path as much as short ones would.
            let seconds = step.min(left);
            let ahead = position + velocity * ((seconds - STEP_SECONDS).max(0.0) / 2.0);
            let outwards = ahead / ahead.length().max(1e-9);
            let acceleration = self.gravity + outwards * path.z + outwards.perp() * path.w;
            position += (velocity + acceleration * (seconds / 2.0)) * seconds;
            velocity += acceleration * seconds;
            left -= step;
        }
        position
    }
}

/// A key of a size curve, as it is applied.
pub(super) fn size_factor(factor: f32) -> Vec4 {
    Vec4::splat(factor.clamp(0.0, MAX_REACH))
}

/// How long each of an emitter's particles lives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lives {
    life: Spread,
    key: u32,
}

impl Lives {
    #[inline]
    pub fn of(self, serial: u32) -> f32 {
        self.life.mean + self.life.variance * noise(scramble(serial.wrapping_add(self.key)), 0)
    }

    #[inline]
    pub fn longest(self) -> f32 {
        (self.life.mean + self.life.variance.abs()).max(0.0)
    }

    #[inline]
    pub fn vary(self) -> bool {
        self.life.variance != 0.0
    }
}
