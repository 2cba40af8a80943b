//! QUIC, with no socket and no clock: datagrams for the match, and one stream for everything else.

mod address;
mod channel;
mod dialer;
mod identity;
mod listener;
mod tuning;

pub use address::{Address, DEFAULT_PORT, Fingerprint};
pub use channel::{Arrival, Channel};
pub use dialer::Dialer;
pub use identity::Identity;
pub use listener::{Listener, PeerId};
