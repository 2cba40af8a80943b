//! The datagram of a lockstep match, which the server passes from each player to the other.

use hitofude_shooter_sim::ricochet::StateHash;
use serde::{Deserialize, Serialize};

/// One player's inputs that the other has not acknowledged. It names nobody: the server knows who
/// sent it, and who his partner is.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct LockstepPacket {
    /// From the [`LockstepAssignment`](super::LockstepAssignment) of the client at this end of the link.
    pub session_id: u8,
    /// The sender has this many of the receiver's inputs.
    pub acknowledged: u32,
    /// The index of the first of `inputs` among all the sender's inputs.
    pub first: u32,
    /// A byte for each tick.
    pub inputs: Vec<u8>,
    /// The sender's newest.
    pub state_hash: StateHash,
    /// For measuring the link.
    pub probe: LinkProbe,
}

impl LockstepPacket {
    /// The most inputs in one.
    pub const MAX_INPUTS: usize = 128;
}

/// What both players need to measure the link between them. Its numbers wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct LinkProbe {
    /// Counts the sender's datagrams.
    pub sequence: u8,
    /// The sender's time, in milliseconds.
    pub sent: u16,
    /// That of the newest pulse which he has, plus the time that he has had it.
    pub echo: Option<u16>,
    /// The share of pulses that do not reach him, in 256ths.
    pub loss: u8,
    /// Where he is in the match, in 16ths of a tick.
    pub match_time: u16,
}
