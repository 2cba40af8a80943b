//! What travels: one enum in each direction on the stream, and one in each as datagrams.
//!
//! Any change to these types, or to the rules, needs a new [`VERSION`].

mod inputs;
mod lockstep;
mod messages;
mod snapshot;
mod text;

pub use inputs::InputPacket;
pub use lockstep::{LinkProbe, LockstepPacket};
pub use messages::{
    ClientMessage, CloseReason, LockstepAssignment, RosterEntry, SeatAssignment, ServerMessage,
    Ticket, version_of,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use snapshot::{InputTiming, Snapshot};
pub use text::{MAX_CHAT, MAX_NAME, sanitize};

/// Both sides must have the same.
pub const VERSION: u16 = 2;

/// The most bytes in a message or a datagram.
pub const MAX_BYTES: usize = 1100;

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

/// Bytes that are not what they should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

/// The bytes of a message, in postcard's format.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("the protocol's types hold nothing that postcard refuses")
}

/// Reads a message. Its memory follows the bytes that are there, not the lengths that they claim.
///
/// # Errors
/// If there are too many bytes, too few, or any left over, or a value is out of range.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    match (bytes.len() <= MAX_BYTES).then(|| postcard::take_from_bytes(bytes)) {
        Some(Ok((message, []))) => Ok(message),
        _ => Err(Malformed),
    }
}
