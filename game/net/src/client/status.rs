//! What a client is made from, and what it tells the game.

use std::net::SocketAddr;

use hitofude_shooter_sim::ricochet::Replay;
use hitofude_shooter_sim::{Hit, Seat};

use crate::protocol::Ticket;
use crate::{Error, Fingerprint, Outcome};

/// Whom to call, and as whom.
#[derive(Clone, Debug)]
pub struct ConnectOptions {
    /// The server.
    pub server: SocketAddr,
    /// What its certificate must be. With `None`, the first one seen is trusted.
    pub fingerprint: Option<Fingerprint>,
    /// What the player would like to be called.
    pub name: String,
    /// From an earlier connection to the same certificate.
    pub ticket: Option<Ticket>,
    /// For simulations only.
    pub seed: Option<u64>,
}

/// Where a client stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// Shaking hands, or saying hello.
    Connecting,
    /// Connected, and in no match.
    Lobby,
    /// In a match.
    InMatch,
    /// The connection dropped in a match, and it is calling again.
    Reconnecting,
    /// For good.
    Closed(Error),
}

/// Something to tell the player, or to remember.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The server has let him in.
    Welcomed {
        /// To expect of this server from now on.
        fingerprint: Fingerprint,
        /// To resume with, if this program dies.
        ticket: Ticket,
        /// He is back in a match.
        resumed: bool,
    },
    /// Nobody has come to play yet.
    NoOpponentYet,
    /// A line of plain text, and who said it.
    Chat(Seat, String),
    /// He is chatting too fast.
    ChatRateLimited,
    /// The duel has ended, since the other has left.
    MatchAbandoned,
    /// It comes once for each hit, whether predicted or reported.
    Hit(Hit),
    /// A lockstep match has stopped. Unless it finished, he is about to be back in the lobby.
    Ended(Outcome, Box<Replay>),
}
