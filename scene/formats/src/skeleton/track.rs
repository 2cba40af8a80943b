//! Keys over time, and which two of them apply at a moment.

use super::curve::Curve;

/// A moment of an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    /// From 0 to the animation's length.
    pub frame: f64,
    /// How many rounds are complete.
    pub round: u32,
    /// How many there will be. `None` is for ever.
    pub rounds: Option<u32>,
}

impl Time {
    /// The moment after `elapsed` frames of an animation that lasts `frames`.
    pub fn after(elapsed: f64, frames: u32, rounds: Option<u32>) -> Self {
        let (length, round) = (f64::from(frames), (elapsed / f64::from(frames)) as u32);
        match rounds {
            Some(all) if round >= all => {
                Self { frame: length, round: all.saturating_sub(1), rounds }
            }
            _ => Self { frame: elapsed.rem_euclid(length), round, rounds },
        }
    }

    /// The frames since the first round began.
    pub fn elapsed(self, frames: u32) -> f64 {
        f64::from(self.round) * f64::from(frames) + self.frame
    }

    /// Whether another round follows, so that a track's last key leads back to its first.
    #[inline]
    pub fn wraps(self) -> bool {
        self.rounds.is_none_or(|all| self.round < all.saturating_sub(1))
    }
}

/// The keys of one value. The three lists have the same length, which is at least 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Track<T> {
    /// The frame of each key. They rise.
    pub starts: Vec<u32>,
    /// The way from each key to the next.
    pub curves: Vec<Curve>,
    /// The value at each key.
    pub values: Vec<T>,
    /// If it has a clock of its own: the factor on its length, and the share of a round that it is ahead.
    pub shift: Option<[f32; 2]>,
}

impl<T> Track<T> {
    /// The key before `time`, the key after it, and the progress between them. The animation lasts `frames`.
    #[inline]
    pub fn keys_at(&self, time: Time, frames: u32) -> (usize, usize, f32) {
        let frame = self.shift.map_or(time.frame, |[scale, ahead]| {
            let elapsed =
                time.elapsed(frames) / f64::from(scale) + f64::from(ahead) * f64::from(frames);
            Time::after(elapsed, frames, time.rounds).frame
        });
        let whole = frame as u32;
        let key = self.starts[1..].partition_point(|&start| start <= whole);
        let (next, end) = match self.starts.get(key + 1) {
            Some(&start) => (key + 1, start),
            None if time.wraps() && self.starts[key] < frames => (0, frames),
            None => return (key, key, 0.0),
        };
        let share = (frame - f64::from(self.starts[key])) as f32 / (end - self.starts[key]) as f32;
        (key, next, self.curves[key].apply(share.clamp(0.0, 1.0)))
    }

    /// The value of the key before `time`.
    pub fn held_at(&self, time: Time, frames: u32) -> &T {
        &self.values[self.keys_at(time, frames).0]
    }

    /// The most that any of its curves [overshoots](Curve::overshoot).
    pub fn overshoot(&self) -> f32 {
        self.curves.iter().map(Curve::overshoot).fold(0.0, f32::max)
    }

    pub(super) fn map<U>(&self, change: impl FnMut(&T) -> U) -> Track<U> {
        let (starts, curves) = (self.starts.clone(), self.curves.clone());
        Track {
            starts,
            curves,
            values: self.values.iter().map(change).collect(),
            shift: self.shift,
        }
    }
}
