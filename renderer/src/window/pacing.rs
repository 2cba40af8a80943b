//! When the next frame may start.

use std::time::Duration;

use web_time::Instant;

/// The shortest time between frames, for drivers whose vsync does not block.
const VSYNC_PAUSE: Duration = Duration::from_millis(2);

/// The earliest time for the frame after one that was `due`, and `started` then or later.
pub(super) fn next_frame(due: Instant, started: Instant, vsync: bool, cap: Option<u32>) -> Instant {
    // Counting from when it was due keeps the rate exact although every wake-up is a little late.
    let period = cap.map(|rate| Duration::from_secs(1) / rate.max(1));
    let capped = period.map(|period| (due.min(started) + period).max(started + period / 2));
    capped.unwrap_or(started).max(started + if vsync { VSYNC_PAUSE } else { Duration::ZERO })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_is_met_exactly_although_frames_start_late() {
        let (start, late) = (Instant::now(), Duration::from_millis(1));
        let end = (0..500).fold(start, |due, _| next_frame(due, due + late, true, Some(50)));
        assert_eq!(end - start, Duration::from_secs(10));
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let (due, stall) = (Instant::now(), Duration::from_secs(5));
        let next = next_frame(due, due + stall, false, Some(50));
        assert_eq!(next - due, stall + Duration::from_millis(10));
    }
}
