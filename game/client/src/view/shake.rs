//! Shakes the camera when something is hit.

use hitofude::Vec2;

use super::wave::sine_wave;

const SECONDS: f32 = 0.35;

/// The furthest that the camera moves, in pixels. The fields reach at least this far past the screen.
pub const MAX_SHAKE: f32 = 9.0;

#[derive(Default)]
pub struct Shake {
    /// How many pixels the latest shake moved the camera by at its start, and when that was.
    pixels: f32,
    since: f64,
}

impl Shake {
    /// `strength` runs from 0 to 1.
    pub fn start(&mut self, now: f64, strength: f32) {
        *self = Self { pixels: self.amplitude(now).max(strength * MAX_SHAKE), since: now };
    }

    pub fn offset(&self, now: f64) -> Vec2 {
        Vec2::new(sine_wave(now, 17.0), sine_wave(now + 0.3, 13.0)) * self.amplitude(now)
    }

    fn amplitude(&self, now: f64) -> f32 {
        self.pixels * (1.0 - (now - self.since) as f32 / SECONDS).max(0.0).powi(2)
    }
}
