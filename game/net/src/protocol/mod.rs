//! The wire protocol. Each direction has one enum of reliable messages and one of datagrams.
//!
//! Any change to these types, or to the rules, needs a new [`VERSION`].

mod close_reason;
mod codec;
mod datagrams;
mod inputs;
mod lockstep;
mod messages;
mod snapshot;
mod text;

pub use close_reason::CloseReason;
pub use codec::{MAX_BYTES, Malformed, decode, encode};
pub use datagrams::{ClientDatagram, ServerDatagram};
pub use inputs::InputPacket;
pub use lockstep::{LinkProbe, LockstepPacket};
pub use messages::{
    ClientMessage, LockstepAssignment, RosterEntry, SeatAssignment, ServerMessage, Ticket,
    version_of,
};
pub use snapshot::{InputTiming, Snapshot};
pub use text::{MAX_CHAT, MAX_NAME, sanitize};

/// The protocol's version. A client and a server must have the same one.
pub const VERSION: u16 = 3;
