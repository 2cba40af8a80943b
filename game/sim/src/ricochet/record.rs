//! A match in progress, with the inputs and the hashes that a replay and desync detection need.

use super::{Arena, ShipInput};
use crate::TICKS_PER_SECOND;

/// The hash of a match up to a tick. It covers every earlier state too, so it reveals a divergence
/// even if the two states have since become equal again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub struct StateHash {
    /// The number of ticks that the hash covers.
    pub tick: u32,
    /// The hash, which is the same on every platform.
    pub hash: u64,
}

/// A match, with every input that has led to its present state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchRecord {
    /// The present state.
    pub arena: Arena,
    pub(super) inputs: Vec<[ShipInput; 2]>,
    /// The running hash at tick 0 and after each whole second.
    pub(super) hashes: Vec<u64>,
    /// The running hash at the latest tick.
    hash: u64,
}

/// Continues a 64-bit FNV-1a hash, or starts one if `hash` is `None`. The standard library's
/// hashers may change between releases, so they cannot be used in a saved file.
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
    /// Plays one tick, and records its inputs and its hash.
    pub fn step(&mut self, inputs: [ShipInput; 2]) {
        self.arena.step(inputs);
        self.inputs.push(inputs);
        self.hash = fnv1a(Some(self.hash), self.arena.hashed_values().flat_map(i32::to_le_bytes));
        if self.arena.tick.is_multiple_of(TICKS_PER_SECOND) {
            self.hashes.push(self.hash);
        }
    }

    /// The hash up to the latest tick.
    pub fn latest_hash(&self) -> StateHash {
        StateHash { tick: self.arena.tick, hash: self.hash }
    }

    /// The newest hash that the other player is sure to keep too: the one at the last whole second,
    /// or at the end of the match.
    pub fn shared_hash(&self) -> StateHash {
        let second = self.hashes.len() - 1;
        match self.arena.is_over() {
            true => self.latest_hash(),
            false => {
                StateHash { tick: second as u32 * TICKS_PER_SECOND, hash: self.hashes[second] }
            }
        }
    }

    /// Whether the other player's hash agrees with this match, or `None` if this match has yet to
    /// reach its tick.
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
