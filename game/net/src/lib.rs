//! The protocol and netcode of the Hitofude shooter. `docs/networking.md` describes both.
//!
//! Everything here, QUIC included, takes packets and the time as arguments, so the same code runs
//! on a real network and on a simulated one. Only [`Socket`] and [`Address::resolve`] use the real
//! network. The crate knows no renderer and no matchmaking, and it is part of the game, not of the
//! engine's stable API.
//!
//! ```
//! use hitofude_shooter_net::protocol::{ClientMessage, decode, encode};
//!
//! let mut bytes = encode(&ClientMessage::Rematch);
//! assert_eq!(decode::<ClientMessage>(&bytes), Ok(ClientMessage::Rematch));
//! bytes.push(0);
//! assert!(decode::<ClientMessage>(&bytes).is_err());
//! ```

mod client;
mod client_proxy;
mod error;
mod fingerprint;
mod lockstep;
pub mod parallel;
pub mod protocol;
mod simulated_link;
mod socket;
mod token_bucket;
mod transport;

pub use client::{Client, ConnectOptions, Event, Frame, HitBoxes, SnapshotStats, Status};
pub use client_proxy::ClientProxy;
pub use error::Error;
pub use fingerprint::Fingerprint;
pub use lockstep::{ArenaFrame, DrawnBullet, Lockstep, Outcome, RollbackStats, SyncMode};
pub use simulated_link::{LinkConditions, SimulatedLink};
pub use socket::Socket;
pub use token_bucket::TokenBucket;
pub use transport::{
    Address, ClientEndpoint, DEFAULT_PORT, Identity, Outgoing, PeerId, QuicConnection,
    ServerEndpoint, TransportEvent,
};

/// Converts a duration to a fractional number of ticks.
fn ticks_in(duration: std::time::Duration) -> f64 {
    duration.as_secs_f64() * f64::from(hitofude_shooter_sim::TICKS_PER_SECOND)
}
