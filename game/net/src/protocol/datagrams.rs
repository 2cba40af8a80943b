//! The unreliable datagrams that carry a match, with one enum for each direction.

use serde::{Deserialize, Serialize};

use super::{InputPacket, LockstepPacket, Snapshot};

/// A client's datagram.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ClientDatagram {
    /// For the server's own match.
    Inputs(InputPacket),
    /// For his partner in a lockstep match.
    Lockstep(LockstepPacket),
}

/// The server's datagram.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ServerDatagram {
    /// Of its own match.
    Snapshot(Snapshot),
    /// From the partner in a lockstep match.
    Lockstep(LockstepPacket),
}
