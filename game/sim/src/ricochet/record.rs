//! A match under way, with its inputs and its hashes.

use super::{Arena, ShipInput};
use crate::TICKS_PER_SECOND;

/// The hash of a match up to a tick. Each covers every earlier state too, so a difference that
/// has since healed still shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub struct StateHash {
    /// The ticks played.
    pub tick: u32,
    /// The same on every machine.
    pub hash: u64,
}

/// A match and all that has led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchRecord {
    /// As it stands.
    pub arena: Arena,
    pub(super) inputs: Vec<[ShipInput; 2]>,
    /// After no tick, and after each whole second.
    pub(super) hashes: Vec<u64>,
    hash: u64,
}

/// 64-bit FNV-1a. Unlike the standard library's hashers it is fixed for good.
pub(super) fn fnv1a(hash: Option<u64>, bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(hash.unwrap_or(0xcbf2_9ce4_8422_2325), mix)
}

impl Default for MatchRecord {
    fn default() -> Self {
        let arena = Arena::default();
        let hash = fnv1a(None, arena.hashed_values().flat_map(i32::to_le_bytes));
        Self { arena, inputs: Vec::new(), hashes: vec![hash], hash }
    }
}

impl MatchRecord {
    /// Plays one tick.
    pub fn step(&mut self, inputs: [ShipInput; 2]) {
        self.arena.step(inputs);
        self.inputs.push(inputs);
        self.hash = fnv1a(Some(self.hash), self.arena.hashed_values().flat_map(i32::to_le_bytes));
        if self.arena.tick.is_multiple_of(TICKS_PER_SECOND) {
            self.hashes.push(self.hash);
        }
    }

    /// After the latest tick.
    pub fn latest_hash(&self) -> StateHash {
        StateHash { tick: self.arena.tick, hash: self.hash }
    }

    /// The newest that the other player is sure to have too: of a whole second, or of the end.
    pub fn shared_hash(&self) -> StateHash {
        let second = self.hashes.len() - 1;
        match self.arena.is_over() {
            true => self.latest_hash(),
            false => {
                StateHash { tick: second as u32 * TICKS_PER_SECOND, hash: self.hashes[second] }
            }
        }
    }

    /// Whether the other player's checkpoint fits this match; `None` until it has got that far.
    pub fn agrees_with(&self, remote: StateHash) -> Option<bool> {
        if remote.tick > self.arena.tick {
            self.arena.is_over().then_some(false)
        } else if remote.tick.is_multiple_of(TICKS_PER_SECOND) {
            Some(self.hashes[(remote.tick / TICKS_PER_SECOND) as usize] == remote.hash)
        } else {
            Some(self.arena.is_over() && remote == self.latest_hash())
        }
    }
}
