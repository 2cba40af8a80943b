//! The unreliable datagrams that carry a match, with one enum for each direction.

use serde::{Deserialize, Serialize};

use super::{InputPacket, LockstepPacket, Snapshot};

/// A datagram from a client to the server.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ClientDatagram {
    /// The player's inputs in a Santa match.
    Inputs(InputPacket),
    /// A packet for the server to relay to the opponent in a lockstep match.
    Lockstep(LockstepPacket),
}

/// A datagram from the server to a client.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ServerDatagram {
    /// The state of a Santa match.
    Snapshot(Snapshot),
    /// A packet that is relayed from the opponent in a lockstep match.
    Lockstep(LockstepPacket),
}
