//! How a value gets from one key to the next.

use std::f32::consts::PI;

/// The way from a key to the next. The three eases have a strength, at which 0 is linear.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    /// The value holds.
    Step,
    /// A steady rate.
    Linear,
    /// A slow start.
    In(f32),
    /// A slow end.
    Out(f32),
    /// Both.
    InOut(f32),
    /// The progress at even intervals, from 0 to 1 inclusive.
    Sampled(Box<[f32]>),
}

impl Curve {
    /// The curve that a JSON file's `tweenEasing` stands for.
    pub(super) fn of_easing(easing: f32) -> Self {
        match easing {
            -2.0 => Self::Step,
            0.0 => Self::Linear,
            ..0.0 => Self::In(-easing),
            ..=1.0 => Self::Out(easing),
            _ => Self::InOut(easing - 1.0),
        }
    }

    /// A curve through some samples that lie between its ends.
    pub(super) fn through(inner: impl Iterator<Item = f32>) -> Self {
        Self::Sampled([0.0].into_iter().chain(inner).chain([1.0]).collect())
    }

    /// Samples cubic Béziers, whose `points` run from the origin to (1, 1) in steps of three. The editor plays such samples, and not
    /// the exact curve.
    pub(super) fn of_beziers(points: &[[f32; 2]], samples: u32) -> Self {
        let mut first = 0;
        Self::through((1..=samples).map(|sample| {
            let time = sample as f32 / (samples + 1) as f32;
            while first + 4 < points.len() && points[first + 3][0] < time {
                first += 3;
            }
            let along = |axis: usize, t: f32| {
                let ([a, b, c, d], s) = ([0, 1, 2, 3].map(|at| points[first + at][axis]), 1.0 - t);
                s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d)
            };
            let halves = (2..16).map(|depth| 0.5_f32.powi(depth));
            along(
                1,
                halves.fold(0.5, |t, half| if along(0, t) < time { t + half } else { t - half }),
            )
        }))
    }

    /// The progress at `time`, which runs from 0 to 1.
    #[inline]
    pub fn apply(&self, time: f32) -> f32 {
        match self {
            Self::Step => 0.0,
            Self::Linear => time,
            Self::In(strength) => time - strength * time * (1.0 - time),
            Self::Out(strength) => time + strength * time * (1.0 - time),
            Self::InOut(strength) => time + strength * (0.5 - 0.5 * (time * PI).cos() - time),
            Self::Sampled(samples) => {
                let place = time * (samples.len() - 1) as f32;
                let at = (place as usize).min(samples.len() - 2);
                samples[at] + (samples[at + 1] - samples[at]) * (place - at as f32)
            }
        }
    }

    /// The progress goes no further than this below 0 or above 1.
    pub fn overshoot(&self) -> f32 {
        match self {
            Self::Step | Self::Linear => 0.0,
            Self::In(strength) | Self::Out(strength) | Self::InOut(strength) => {
                if (0.0..=1.0).contains(strength) { 0.0 } else { strength.abs() / 4.0 }
            }
            Self::Sampled(samples) => {
                samples.iter().fold(0.0, |most, it| most.max(-it).max(it - 1.0))
            }
        }
    }
}
