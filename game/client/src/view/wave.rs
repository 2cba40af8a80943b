//! The oscillation behind every looping animation.

/// A sine wave from -1 to 1 with a frequency of `hertz`. The time is an `f64` so that animations
/// are still smooth after the game has run for days.
pub fn sine_wave(seconds: f64, hertz: f32) -> f32 {
    (seconds * f64::from(hertz) * std::f64::consts::TAU).sin() as f32
}
