//! Easing curves.

use std::f32::consts::{FRAC_PI_2, TAU};

macro_rules! eases {
    ($($doc:literal $curve:ident: $in:ident $out:ident $in_out:ident;)+) => {
        /// How progress follows time. `In` shapes the start, `Out` the end, and `InOut` both.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Ease {
            /// A steady rate.
            #[default]
            Linear,
            /// No change until the end, then all of it.
            Step,
            $(#[doc = $doc] $in, #[doc = $doc] $out, #[doc = $doc] $in_out,)+
        }

        impl Ease {
            pub(crate) const ALL: &[Self] = &[Self::Linear, Self::Step, $(Self::$in, Self::$out, Self::$in_out),+];

            /// The progress at `time`, which is clamped to 0..=1. It is exactly 0 and 1 at the ends,
            /// and some curves pass beyond those between them.
            #[inline]
            pub fn apply(self, time: f32) -> f32 {
                if !(time > 0.0 && time < 1.0) {
                    return if time >= 1.0 { 1.0 } else { 0.0 };
                }
                match self {
                    Self::Linear => time,
                    Self::Step => 0.0,
                    $(
                        Self::$in => $curve(time),
                        Self::$out => 1.0 - $curve(1.0 - time),
                        Self::$in_out if time < 0.5 => $curve(2.0 * time) / 2.0,
                        Self::$in_out => 1.0 - $curve(2.0 - 2.0 * time) / 2.0,
                    )+
                }
            }
        }
    };
}

eases! {
    "Gentle." sine: SineIn SineOut SineInOut;
    "Moderate." quad: QuadIn QuadOut QuadInOut;
    "Strong." cubic: CubicIn CubicOut CubicInOut;
    "Abrupt." expo: ExpoIn ExpoOut ExpoInOut;
    "Overshoots by a tenth." back: BackIn BackOut BackInOut;
    "Swings like a spring." elastic: ElasticIn ElasticOut ElasticInOut;
    "Bounces like a ball." bounce: BounceIn BounceOut BounceInOut;
}

fn sine(time: f32) -> f32 {
    1.0 - (time * FRAC_PI_2).cos()
}

fn quad(time: f32) -> f32 {
    time * time
}

fn cubic(time: f32) -> f32 {
    time * time * time
}

fn expo(time: f32) -> f32 {
    ((10.0 * time).exp2() - 1.0) / 1023.0
}

fn back(time: f32) -> f32 {
    time * time * (time + 1.70158 * (time - 1.0))
}

fn elastic(time: f32) -> f32 {
    expo(time) * ((1.0 - time) * TAU / 0.3).cos()
}

/// Parabolic hops, each twice as long as the one before; the last is cut off at its top.
fn bounce(time: f32) -> f32 {
    let at = time * 22.0;
    let (middle, half) = [(1.0, 1.0), (4.0, 2.0), (10.0, 4.0)]
        .into_iter()
        .find(|(middle, half)| at < middle + half)
        .unwrap_or((22.0, 8.0));
    (half * half - (at - middle) * (at - middle)) / 64.0
}
