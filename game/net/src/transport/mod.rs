//! The QUIC transport, with no socket and no clock. Datagrams carry the match, and one reliable
//! stream carries everything else.

mod address;
mod client_endpoint;
mod config;
mod connection;
mod identity;
mod peer;
mod server_endpoint;

pub use address::{Address, DEFAULT_PORT};
pub use client_endpoint::ClientEndpoint;
pub use connection::{Outgoing, QuicConnection, TransportEvent};
pub use identity::Identity;
pub use peer::PeerId;
pub use server_endpoint::ServerEndpoint;
