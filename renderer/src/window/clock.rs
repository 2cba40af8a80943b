//! Turning elapsed time into fixed steps.

use std::time::Duration;

/// After a stall, at most this much time is caught up on; a game must not race to make up for a
/// suspended laptop, nor fall ever further behind on a slow machine.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct Clock {
    step: Duration,
    /// Time that has passed and is not yet stepped.
    owed: Duration,
}

impl Clock {
    /// A clock that owes one step, so that an update comes before the first frame.
    pub fn new(steps_per_second: u32) -> Self {
        let step = Duration::from_secs(1) / steps_per_second;
        Self { step, owed: step }
    }

    /// Returns as much of `elapsed` as will be caught up on.
    pub fn advance(&mut self, elapsed: Duration) -> Duration {
        let counted = elapsed.min(MAX_CATCH_UP.max(self.step));
        self.owed += counted;
        counted
    }

    /// Takes one step if one is owed.
    pub fn take_step(&mut self) -> bool {
        self.owed.checked_sub(self.step).inspect(|&rest| self.owed = rest).is_some()
    }

    pub fn step(&self) -> Duration {
        self.step
    }

    pub fn time_to_next_step(&self) -> Duration {
        self.step.saturating_sub(self.owed)
    }

    /// How much of the next step has passed.
    pub fn fraction(&self) -> f32 {
        self.owed.div_duration_f32(self.step).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(clock: &mut Clock, elapsed: Duration) -> usize {
        clock.advance(elapsed);
        std::iter::from_fn(|| clock.take_step().then_some(())).count()
    }

    #[test]
    fn game_speed_does_not_follow_frame_rate() {
        for frames_per_second in [5, 25, 50, 125, 1000] {
            let mut clock = Clock::new(60);
            let frame = Duration::from_secs(1) / frames_per_second;
            let total: usize = (0..10 * frames_per_second).map(|_| steps(&mut clock, frame)).sum();
            assert_eq!(total, 601, "at {frames_per_second} frames a second");
        }
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let mut clock = Clock::new(60);
        steps(&mut clock, Duration::ZERO);
        assert_eq!(steps(&mut clock, Duration::from_secs(3600)), 15);
    }

    #[test]
    fn the_fraction_is_the_time_left_over() {
        let mut clock = Clock::new(100);
        assert_eq!(steps(&mut clock, Duration::from_micros(12_500)), 2);
        assert!((clock.fraction() - 0.25).abs() < 1e-6);
    }
}
