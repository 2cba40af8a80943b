//! A match saved as its inputs. `docs/game.md` describes the file.

use super::record::fnv;
use super::{Checkpoint, Helm, LAST_TICK, Record, Side};
use crate::TICKS_A_SECOND;

const MAGIC: &[u8; 8] = b"RICOCHET";

/// The version that is written, and the newest that is read. It stands for the rules too.
const VERSION: u32 = 1;

/// A saved match, which may be an unfinished one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    /// Who saved it.
    pub side: Side,
    /// What the other player had, if that differed.
    pub rival: Option<Checkpoint>,
    inputs: Vec<[Helm; 2]>,
    /// As in a record, and then after the last tick.
    hashes: Vec<u64>,
}

/// Why a replay cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    /// It does not start as one.
    #[error("it is not a Ricochet replay")]
    Foreign,
    /// A later release saved it.
    #[error(
        "it is a version {0} replay, and this game reads up to version {VERSION}; update the game"
    )]
    Newer(u32),
    /// Its bytes are not as they were saved.
    #[error("the replay is damaged: {0}")]
    Damaged(&'static str),
    /// Its inputs do not lead to its hashes.
    #[error(
        "by tick {tick} its inputs give the hash {played:016x} here, but gave {saved:016x} where it was saved"
    )]
    Diverges {
        /// The first checkpoint that differs.
        tick: u32,
        /// This program's.
        played: u64,
        /// The file's.
        saved: u64,
    },
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ReplayError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(ReplayError::Damaged("it is cut short"))?;
    *bytes = rest;
    Ok(*first)
}

impl Replay {
    /// No file is longer.
    pub const MAX_BYTES: u64 = 1 << 20;

    /// The match so far, as `side` has played it.
    pub fn new(record: &Record, side: Side, rival: Option<Checkpoint>) -> Self {
        let hashes = record.hashes.iter().copied().chain([record.latest().hash]).collect();
        Self { side, rival, inputs: record.inputs.clone(), hashes }
    }

    /// For each tick.
    pub fn inputs(&self) -> &[[Helm; 2]] {
        &self.inputs
    }

    /// The end, as it was where the replay was saved.
    pub fn last(&self) -> Checkpoint {
        Checkpoint { tick: self.inputs.len() as u32, hash: self.hashes[self.hashes.len() - 1] }
    }

    /// The match at its end.
    pub fn play(&self) -> Record {
        let mut record = Record::default();
        self.inputs.iter().for_each(|&helms| record.step(helms));
        record
    }

    /// Compares what [`play`](Self::play) gave with the saved hashes.
    ///
    /// # Errors
    /// If any differs.
    pub fn verify(&self, played: &Record) -> Result<(), ReplayError> {
        let hashes = played.hashes.iter().copied().chain([played.latest().hash]).zip(&self.hashes);
        (0..).zip(hashes).find(|(_, (played, saved))| played != *saved).map_or(
            Ok(()),
            |(second, (played, &saved))| {
                Err(ReplayError::Diverges {
                    tick: self.last().tick.min(second * TICKS_A_SECOND),
                    played,
                    saved,
                })
            },
        )
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rival = self.rival.unwrap_or(Checkpoint { tick: 0, hash: 0 });
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.last().tick].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend([self.side as u8, self.rival.is_some().into()]);
        bytes.extend(rival.tick.to_le_bytes().into_iter().chain(rival.hash.to_le_bytes()));
        bytes.extend(self.inputs.iter().flat_map(|helms| helms.map(u8::from)));
        bytes.extend(self.hashes.iter().flat_map(|hash| hash.to_le_bytes()));
        bytes.extend(fnv(None, bytes.iter().copied()).to_le_bytes());
        bytes
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it is of another kind, newer or damaged.
    pub fn from_bytes(file: &[u8]) -> Result<Self, ReplayError> {
        use ReplayError::Damaged;
        let bytes = &mut file.strip_prefix(MAGIC).ok_or(ReplayError::Foreign)?;
        match u32::from_le_bytes(take(bytes)?) {
            0 => return Err(Damaged("there is no version 0")),
            VERSION => {}
            newer => return Err(ReplayError::Newer(newer)),
        }
        let ticks = u32::from_le_bytes(take(bytes)?);
        let [side, has_rival] = take(bytes)?;
        let rival = Checkpoint {
            tick: u32::from_le_bytes(take(bytes)?),
            hash: u64::from_le_bytes(take(bytes)?),
        };
        if ticks > LAST_TICK || side > 1 || has_rival > 1 {
            return Err(Damaged("its header holds a value out of range"));
        }
        let inputs =
            (0..ticks).map(|_| Ok(take(bytes)?.map(Helm::from))).collect::<Result<_, _>>()?;
        let hashes = (0..ticks / TICKS_A_SECOND + 2).map(|_| take(bytes).map(u64::from_le_bytes));
        let hashes = hashes.collect::<Result<_, _>>()?;
        let checksum = fnv(None, file[..file.len() - bytes.len()].iter().copied());
        if take(bytes)? != checksum.to_le_bytes() {
            Err(Damaged("its checksum is wrong"))
        } else if !bytes.is_empty() {
            Err(Damaged("bytes follow its end"))
        } else {
            let (side, rival) = (Side::BOTH[usize::from(side)], (has_rival == 1).then_some(rival));
            Ok(Self { side, rival, inputs, hashes })
        }
    }
}
