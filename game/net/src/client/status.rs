//! The options that a client is created with, and the status and events that it reports.

use std::net::SocketAddr;

use hitofude_shooter_sim::ricochet::{Bullet, Replay};
use hitofude_shooter_sim::{Hit, Seat};

use crate::protocol::Ticket;
use crate::{Error, Fingerprint, Outcome};

/// Which server to connect to, and who the player is.
#[derive(Clone, Debug)]
pub struct ConnectOptions {
    /// The server's UDP address.
    pub server: SocketAddr,
    /// The fingerprint that the server's certificate must have. With `None`, the first certificate
    /// that is seen is trusted.
    pub fingerprint: Option<Fingerprint>,
    /// The name that the player asks for.
    pub name: String,
    /// A ticket from an earlier connection to the same server, to resume a match with.
    pub ticket: Option<Ticket>,
    /// Seeds QUIC's random choices so that a simulation repeats. Leave it `None` on a real network.
    pub seed: Option<u64>,
}

/// The state of a client's connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The handshake is under way, or the server has not answered the hello yet.
    Connecting,
    /// The client is connected but not in a match.
    Lobby,
    /// The player has a seat in a match.
    InMatch,
    /// The connection dropped during a match, and the client is trying to connect again.
    Reconnecting,
    /// The connection has ended and will not be retried.
    Closed(Error),
}

/// Something that the game should show to the player or save.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The server has accepted the player.
    Welcomed {
        /// The server's fingerprint, to save and to expect from now on.
        fingerprint: Fingerprint,
        /// The ticket to save, so that the match can be resumed if this program crashes.
        ticket: Ticket,
        /// Whether the player has been put back into a match.
        resumed: bool,
    },
    /// No opponent has been found yet, so the game may offer bots.
    NoOpponentYet,
    /// A sanitised line of chat, and the seat of the player who said it.
    Chat(Seat, String),
    /// The player's last line of chat was dropped because he is chatting too fast.
    ChatRateLimited,
    /// The match has ended because the opponent left, or because the seat was gone after
    /// reconnecting.
    MatchAbandoned,
    /// A present has hit. This comes once for each hit, whether it was predicted or the server
    /// reported it.
    Hit(Hit),
    /// A bullet has hit a ship. This comes once for each bullet, whatever is rolled back.
    BulletHit(Bullet),
    /// The server will stop when its matches have ended, and at the latest in this many seconds.
    ServerStopping(u16),
    /// A lockstep match has stopped. Unless it was played to its end, the player is about to leave
    /// it.
    Ended(Outcome, Box<Replay>),
}
