//! The order in which a tag plays its frames.

use std::ops::RangeInclusive;

use crate::{Error, limits};

/// A tag as Aseprite describes it.
pub struct Stated {
    pub name: String,
    pub frames: RangeInclusive<usize>,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// How many passes it plays, or 0 for as many as the game likes. Each way of a ping-pong is one pass.
    pub repeat: usize,
}

impl Stated {
    /// The indices that it plays, with `frames` in place of its own.
    pub fn play(&self, frames: RangeInclusive<usize>) -> Result<Vec<usize>, Error> {
        let mut pass = Vec::from_iter(frames);
        limits::check(
            pass.len().saturating_mul(self.repeat),
            limits::TAG_FRAMES,
            "frames in tags",
        )?;
        if self.is_reversed {
            pass.reverse();
        }
        let (length, mut cycle) = (pass.len(), pass.clone());
        let turns = self.is_ping_pong && length > 1;
        if turns {
            // The way back leaves out both ends, so that neither shows twice.
            cycle.extend(pass[1..length - 1].iter().rev());
        }
        let count = match self.repeat {
            0 => cycle.len(),
            passes if turns => 1 + passes * (length - 1),
            passes => passes * length,
        };
        Ok(cycle.into_iter().cycle().take(count).collect())
    }
}
