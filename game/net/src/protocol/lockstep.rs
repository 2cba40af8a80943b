//! The datagram of a lockstep match, which the server relays from each player to the other.

use hitofude_shooter_sim::ricochet::StateHash;
use serde::{Deserialize, Serialize};

/// One player's inputs that the other has not acknowledged. It names neither player, because the
/// server knows who sent it and who his opponent is.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct LockstepPacket {
    /// The id from a [`LockstepAssignment`](super::LockstepAssignment): the sender's on the way to
    /// the server, and the receiver's after the server has relayed it.
    pub session_id: u8,
    /// How many of the receiver's inputs the sender has.
    pub acknowledged: u32,
    /// The index of the first of `inputs` among all the sender's inputs.
    pub first: u32,
    /// One encoded input for each tick, oldest first.
    pub inputs: Vec<u8>,
    /// The sender's newest hash, for detecting a desync.
    pub state_hash: StateHash,
    /// The timestamps and counters that measure the link.
    pub probe: LinkProbe,
}

impl LockstepPacket {
    /// The most inputs in one packet.
    pub const MAX_INPUTS: usize = 128;
}

/// The fields with which the two players measure the link between them. The counters and times
/// wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct LinkProbe {
    /// Goes up by one with each packet, so that the receiver can count losses.
    pub sequence: u8,
    /// The sender's clock when he sent the packet, in milliseconds.
    pub sent: u16,
    /// The `sent` of the newest probe that the sender has received, plus the milliseconds that he
    /// has held it for. The receiver subtracts this from his clock to get the round trip.
    pub echo: Option<u16>,
    /// How far the sender has played the match, plus his input delay, in 16ths of a tick. It is 0
    /// before the first tick.
    pub match_time: u16,
}
