//! Fading out the jumps that corrections would cause. Times are in ticks.

use hitofude_shooter_sim::{BySeat, Point, Santa, Seat};

/// 100 ms.
const FADE_TICKS: f64 = 6.0;

/// A longer jump than this many pixels is shown as it is.
const SNAP_DISTANCE: f32 = 160.0;

/// For each Santa, how far from his place he was drawn, and when.
#[derive(Debug, Default)]
pub(super) struct Smoothing(BySeat<([f32; 2], f64)>);

impl Smoothing {
    /// Takes up the difference between two accounts of the same moment.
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

    /// It depends on the time alone, and not on how many frames or packets there have been.
    pub fn offset(&self, now: f64, seat: Seat) -> [f32; 2] {
        let (offset, since) = self.0[seat];
        offset.map(|axis| axis * (1.0 - (now - since) / FADE_TICKS).clamp(0.0, 1.0) as f32)
    }
}
