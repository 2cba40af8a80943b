//! The protocol and netcode of the Hitofude shooter. `docs/networking.md` describes both.
//!
//! It takes bytes and time as arguments, QUIC included, so the same code runs on a real network and
//! on a simulated one. Only [`Socket`] touches the system. It knows no renderer and no matchmaking,
//! and is part of the game, not of the engine's stable API.
//!
//! ```
//! use hitofude_shooter_net::protocol::{Request, decode, encode};
//!
//! let mut bytes = encode(&Request::Rematch);
//! assert_eq!(decode::<Request>(&bytes), Ok(Request::Rematch));
//! bytes.push(0);
//! assert!(decode::<Request>(&bytes).is_err());
//! ```

mod budget;
mod client;
mod error;
mod feed;
mod link;
mod lockstep;
pub mod protocol;
mod socket;
mod transport;

pub use budget::Budget;
pub use client::{Client, Event, Frame, HitBoxes, Joining, Meters, Status};
pub use error::Error;
pub use feed::Feed;
pub use link::{Conditions, Link};
pub use lockstep::{Lockstep, Outcome};
pub use socket::Socket;
pub use transport::{
    Address, Arrival, Channel, DEFAULT_PORT, Dialer, Fingerprint, Identity, Listener, PeerId,
};

/// A length of time in ticks.
fn ticks_in(duration: std::time::Duration) -> f64 {
    duration.as_secs_f64() * f64::from(hitofude_shooter_sim::TICKS_PER_SECOND)
}
