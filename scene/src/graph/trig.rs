//! A sine and cosine with no branch on the angle. With every node turning, the C library's spends
//! most of its time on mispredictions.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// The largest angle that [`sin_cos_near`] is accurate for.
pub(super) const NEAR: f32 = 1e6;

/// Within 2e-7 of the true values, and exactly (0, 1) at 0.
#[inline]
pub(super) fn sin_cos(radians: f32) -> (f32, f32) {
    if radians.abs() > NEAR { radians.sin_cos() } else { sin_cos_near(radians) }
}

/// A loop over this vectorises.
#[inline(always)]
pub(super) fn sin_cos_near(radians: f32) -> (f32, f32) {
    // Adding this leaves the nearest whole number in the low bits of the sum.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let rounded = f64::from(radians) * FRAC_2_PI + ROUNDER;
    let quarter_turns = rounded.to_bits() as u32;
    let x = (f64::from(radians) - (rounded - ROUNDER) * FRAC_PI_2) as f32;

    // Taylor series, which suffice within an eighth of a turn.
    let xx = x * x;
    let sin = x + x
        * xx
        * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0))));
    let cos = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40_320.0))));

    let (sin, cos) = (sin.to_bits(), cos.to_bits());
    let swap = (sin ^ cos) & (quarter_turns & 1).wrapping_neg();
    let sign = |turns: u32| (turns & 2) << 30;
    (
        f32::from_bits(sin ^ swap ^ sign(quarter_turns)),
        f32::from_bits(cos ^ swap ^ sign(quarter_turns.wrapping_add(1))),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_library() {
        assert_eq!(super::sin_cos(0.0), (0.0, 1.0));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let angle = (rng.f32() - 0.5) * 10_f32.powi(rng.i32(-3..9));
            let ((sin, cos), exact) = (super::sin_cos(angle), f64::from(angle).sin_cos());
            let error = (f64::from(sin) - exact.0).abs().max((f64::from(cos) - exact.1).abs());
            assert!(error < 2e-7, "{error} at {angle}");
        }
    }
}
