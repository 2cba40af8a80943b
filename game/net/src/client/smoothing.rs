//! Hides prediction corrections by fading out the jump that each would cause. Times are in ticks.

use hitofude_shooter_sim::{BySeat, Point, Santa, Seat};

/// How long a correction takes to fade out: 100 ms.
const FADE_TICKS: f64 = 6.0;

/// A correction of this many pixels or more is shown at once, without fading.
const SNAP_DISTANCE: f32 = 160.0;

/// For each Santa, the offset in pixels from his true position to where he was drawn at his last
/// correction, and the time of that correction.
#[derive(Debug, Default)]
pub(super) struct Smoothing(BySeat<([f32; 2], f64)>);

impl Smoothing {
    /// Adds the jump from `before` to `after`, which are two versions of the same tick, to the
    /// offsets that are fading out.
    pub fn add_correction(
        &mut self,
        now: f64,
        before: &BySeat<Option<Santa>>,
        after: &BySeat<Option<Santa>>,
    ) {
        for (seat, after) in after.occupied() {
            let jump = before[seat].map_or(Point::default(), |it| it.position - after.position);
            if jump != Point::default() {
                let (jump, remaining) = (jump.to_pixels(), self.offset(now, seat));
                let total = [0, 1].map(|axis| jump[axis] + remaining[axis]);
                self.0[seat] =
                    (if total[0].hypot(total[1]) < SNAP_DISTANCE { total } else { [0.0; 2] }, now);
            }
        }
    }

    /// The offset to draw a Santa with at `now`. It depends only on the time, and not on the frame
    /// rate or the packet rate.
    pub fn offset(&self, now: f64, seat: Seat) -> [f32; 2] {
        let (offset, since) = self.0[seat];
        offset.map(|axis| axis * (1.0 - (now - since) / FADE_TICKS).clamp(0.0, 1.0) as f32)
    }
}
