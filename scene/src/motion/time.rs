//! Rules for lengths of time that actions, animations and timelines share.

/// `value` if it is a finite number above 0, the largest number for infinity, and otherwise 0.
pub(super) fn non_negative(value: f32) -> f32 {
    if value > 0.0 { value.min(f32::MAX) } else { 0.0 }
}

/// Whether `elapsed` is `length` or more. It has a little slack, so that sixty steps of 1/60 s make
/// a second whichever way they were rounded.
#[inline]
pub(super) fn has_reached(elapsed: f64, length: f64) -> bool {
    time_left(elapsed, length) <= 0.0
}

/// How long it is until [`has_reached`] holds.
#[inline]
pub(super) fn time_left(elapsed: f64, length: f64) -> f64 {
    length * (1.0 - 1e-6) - elapsed
}
