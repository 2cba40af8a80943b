//! A match saved as its inputs. `docs/game.md` describes the file format.

use std::env::consts::{ARCH, OS};

use super::record::fnv1a;
use super::{LAST_TICK, MatchRecord, ShipInput, Side, StateHash};
use crate::TICKS_PER_SECOND;

const MAGIC: &[u8; 8] = b"RICOCHET";

/// The version that is written, and the newest that can be read. It identifies the rules as well as
/// the file's layout.
const VERSION: u32 = 1;

/// A saved match, which may be unfinished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    /// The side of the player who saved it.
    pub side: Side,
    /// The other player's hash, if the match ended in a desync.
    pub remote_hash: Option<StateHash>,
    /// The version, operating system and processor of the game that saved it, which help to find
    /// the cause of a desync.
    pub build: String,
    inputs: Vec<[ShipInput; 2]>,
    /// The hash at tick 0, after each whole second, and after the last tick.
    hashes: Vec<u64>,
}

/// Why a replay cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// The file does not start with a replay's magic bytes.
    #[error("it is not a Ricochet replay")]
    NotAReplay,
    /// The file was saved by a later release, in this version of the format.
    #[error(
        "it is a version {0} replay, and this game reads up to version {VERSION}; update the game"
    )]
    Newer(u32),
    /// The file has been changed or truncated since it was saved.
    #[error("the replay is damaged: {0}")]
    Damaged(&'static str),
    /// The match ends at this tick when it is played here, but the file has more inputs.
    #[error("its match ends at tick {0} here, but went on where it was saved")]
    Overruns(u32),
    /// Playing the inputs does not give the saved hashes.
    #[error(
        "by tick {tick} its inputs give the hash {played:016x} here, but gave {saved:016x} where it was saved"
    )]
    Diverges {
        /// The tick of the first hash that differs.
        tick: u32,
        /// The hash that this program computed.
        played: u64,
        /// The hash in the file.
        saved: u64,
    },
}

const TRUNCATED: ReplayError = ReplayError::Damaged("it is cut short");

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ReplayError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(TRUNCATED)?;
    *bytes = rest;
    Ok(*first)
}

impl Replay {
    /// An upper bound on the size of a replay file.
    pub const MAX_BYTES: u64 = 1 << 20;

    /// Makes a replay of the match so far, as `side` has played it.
    pub fn new(record: &MatchRecord, side: Side, remote_hash: Option<StateHash>) -> Self {
        let hashes = record.hashes.iter().copied().chain([record.latest_hash().hash]).collect();
        let build = format!("{} {OS} {ARCH}", env!("CARGO_PKG_VERSION"));
        Self { side, remote_hash, build, inputs: record.inputs.clone(), hashes }
    }

    /// Both players' inputs for each tick, indexed by [`Side`].
    pub fn inputs(&self) -> &[[ShipInput; 2]] {
        &self.inputs
    }

    /// The hash after the last tick, as computed by the game that saved the replay.
    pub fn final_hash(&self) -> StateHash {
        StateHash { tick: self.inputs.len() as u32, hash: self.hashes[self.hashes.len() - 1] }
    }

    /// Plays the inputs until they run out or the match ends.
    pub fn play(&self) -> MatchRecord {
        let mut record = MatchRecord::default();
        for &inputs in &self.inputs {
            if record.arena.is_over() {
                break;
            }
            record.step(inputs);
        }
        record
    }

    /// Compares the result of [`play`](Self::play) with the saved hashes.
    ///
    /// # Errors
    /// If a hash differs, or the match ended before its inputs did.
    pub fn verify(&self, played: &MatchRecord) -> Result<(), ReplayError> {
        let (last, end) = (self.final_hash(), played.latest_hash());
        let ticks = (0..).step_by(TICKS_PER_SECOND as usize);
        let seconds = ticks.zip(played.hashes.iter().copied().zip(self.hashes.iter().copied()));
        let at_end = (end.tick == last.tick).then_some((end.tick, (end.hash, last.hash)));
        match seconds.chain(at_end).find(|(_, (played, saved))| played != saved) {
            Some((tick, (played, saved))) => Err(ReplayError::Diverges { tick, played, saved }),
            None if at_end.is_none() => Err(ReplayError::Overruns(end.tick)),
            None => Ok(()),
        }
    }

    /// Encodes the replay as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let remote_hash = self.remote_hash.unwrap_or(StateHash { tick: 0, hash: 0 });
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.final_hash().tick].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend([self.side as u8, self.remote_hash.is_some().into()]);
        bytes.extend(
            remote_hash.tick.to_le_bytes().into_iter().chain(remote_hash.hash.to_le_bytes()),
        );
        let build = &self.build.as_bytes()[..self.build.len().min(u16::MAX.into())];
        bytes.extend((build.len() as u16).to_le_bytes().iter().chain(build));
        bytes.extend(self.inputs.iter().flat_map(|inputs| inputs.map(u8::from)));
        bytes.extend(self.hashes.iter().flat_map(|hash| hash.to_le_bytes()));
        bytes.extend(fnv1a(None, bytes.iter().copied()).to_le_bytes());
        bytes
    }

    /// Decodes a replay file. This does not play it: see [`verify`](Self::verify).
    ///
    /// # Errors
    /// If the file is not a replay, is of a newer version, or is damaged.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReplayError> {
        use ReplayError::Damaged;
        let rest = file.strip_prefix(MAGIC).ok_or(ReplayError::NotAReplay)?;
        // Every version ends in this checksum, so a damaged version number is not mistaken for a
        // newer one.
        let (mut body, checksum) = rest.split_last_chunk().ok_or(TRUNCATED)?;
        if fnv1a(None, MAGIC.iter().chain(body).copied()).to_le_bytes() != *checksum {
            return Err(Damaged("its checksum is wrong, so it was changed or cut short"));
        }
        let bytes = &mut body;
        match u32::from_le_bytes(take(bytes)?) {
            0 => return Err(Damaged("there is no version 0")),
            VERSION => {}
            newer => return Err(ReplayError::Newer(newer)),
        }
        let ticks = u32::from_le_bytes(take(bytes)?);
        let [side, has_remote_hash] = take(bytes)?;
        let remote_hash = StateHash {
            tick: u32::from_le_bytes(take(bytes)?),
            hash: u64::from_le_bytes(take(bytes)?),
        };
        let is_blank = remote_hash == StateHash { tick: 0, hash: 0 };
        if ticks > LAST_TICK || side > 1 || has_remote_hash > 1 || has_remote_hash == 0 && !is_blank
        {
            return Err(Damaged("its header holds a value out of range"));
        }
        let length = u16::from_le_bytes(take(bytes)?);
        let build = bytes.split_off(..length.into()).ok_or(TRUNCATED)?;
        let build = String::from_utf8_lossy(build).into_owned();
        let inputs =
            (0..ticks).map(|_| Ok(take(bytes)?.map(ShipInput::from))).collect::<Result<_, _>>()?;
        let hashes = (0..ticks / TICKS_PER_SECOND + 2).map(|_| take(bytes).map(u64::from_le_bytes));
        let hashes = hashes.collect::<Result<_, _>>()?;
        if !bytes.is_empty() {
            return Err(Damaged("bytes follow its end"));
        }
        let (side, remote_hash) =
            (Side::BOTH[usize::from(side)], (has_remote_hash == 1).then_some(remote_hash));
        Ok(Self { side, remote_hash, build, inputs, hashes })
    }
}
