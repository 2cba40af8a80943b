//! A match under way, with its inputs and its hashes.

use super::{Arena, Helm};
use crate::TICKS_A_SECOND;

/// The hash of a match up to a tick. Each covers every earlier state too, so a difference that
/// has since healed still shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub struct Checkpoint {
    /// The ticks played.
    pub tick: u32,
    /// The same on every machine.
    pub hash: u64,
}

/// A match and all that has led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// As it stands.
    pub arena: Arena,
    pub(super) inputs: Vec<[Helm; 2]>,
    /// After no tick, and after each whole second.
    pub(super) hashes: Vec<u64>,
    hash: u64,
}

/// 64-bit FNV-1a. Unlike the standard library's hashers it is fixed for good.
pub(super) fn fnv(hash: Option<u64>, bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(hash.unwrap_or(0xcbf2_9ce4_8422_2325), mix)
}

impl Default for Record {
    fn default() -> Self {
        let arena = Arena::default();
        let hash = fnv(None, arena.numbers().flat_map(i32::to_le_bytes));
        Self { arena, inputs: Vec::new(), hashes: vec![hash], hash }
    }
}

impl Record {
    /// Plays one tick.
    pub fn step(&mut self, helms: [Helm; 2]) {
        self.arena.step(helms);
        self.inputs.push(helms);
        self.hash = fnv(Some(self.hash), self.arena.numbers().flat_map(i32::to_le_bytes));
        if self.arena.tick.is_multiple_of(TICKS_A_SECOND) {
            self.hashes.push(self.hash);
        }
    }

    /// After the latest tick.
    pub fn latest(&self) -> Checkpoint {
        Checkpoint { tick: self.arena.tick, hash: self.hash }
    }

    /// The newest that the other player is sure to have too: of a whole second, or of the end.
    pub fn checkpoint(&self) -> Checkpoint {
        let second = self.hashes.len() - 1;
        match self.arena.is_over() {
            true => self.latest(),
            false => Checkpoint { tick: second as u32 * TICKS_A_SECOND, hash: self.hashes[second] },
        }
    }

    /// Whether the other player's checkpoint fits this match; `None` until it has got that far.
    pub fn agrees_with(&self, theirs: Checkpoint) -> Option<bool> {
        if theirs.tick > self.arena.tick {
            self.arena.is_over().then_some(false)
        } else if theirs.tick.is_multiple_of(TICKS_A_SECOND) {
            Some(self.hashes[(theirs.tick / TICKS_A_SECOND) as usize] == theirs.hash)
        } else {
            Some(self.arena.is_over() && theirs == self.latest())
        }
    }
}
