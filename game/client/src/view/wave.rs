//! The oscillation behind every looping animation.

/// A sine wave from -1 to 1, `hertz` times a second. Its time is in double precision, so that
/// animations stay smooth after days.
pub fn sine_wave(seconds: f64, hertz: f32) -> f32 {
    (seconds * f64::from(hertz) * std::f64::consts::TAU).sin() as f32
}
