//! The messages on the reliable stream. No message names its sender: the server knows that from the
//! connection.

use hitofude_shooter_sim::{BySeat, Game, Mode, Seat};
use serde::{Deserialize, Serialize};

/// A secret that lets a player back into his match after his connection has dropped.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Ticket(pub [u8; 16]);

impl Ticket {
    /// Makes a ticket with the system's secure random generator, or returns `None` if that fails.
    pub fn generate() -> Option<Self> {
        ring::rand::generate(&ring::rand::SystemRandom::new()).ok().map(|it| Self(it.expose()))
    }
}

impl std::fmt::Debug for Ticket {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Ticket(..)")
    }
}

/// A reliable message from a client to the server.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ClientMessage {
    /// The first message on a connection, which may be sent only once. In every protocol version it
    /// must be the first variant and `version` its first field, so that [`version_of`] works.
    Hello {
        /// The client's [`VERSION`](super::VERSION).
        version: u16,
        /// The name that the player asks for.
        name: String,
        /// A ticket from an earlier connection, to resume a match with.
        ticket: Option<Ticket>,
    },
    /// Asks to play with other people. It is ignored during a match.
    FindMatch(Game),
    /// Asks to play against bots at once. It is ignored during a match.
    PlayBots(Game),
    /// Votes to play a finished duel or Ricochet match again.
    Rematch,
    /// Says a line to everyone in the match.
    Chat(String),
    /// Leaves the match or the queue.
    Leave,
}

/// Reads the protocol version from an encoded [`ClientMessage::Hello`] of any version, without
/// decoding the rest.
pub fn version_of(hello: &[u8]) -> Option<u16> {
    match postcard::take_from_bytes::<(u8, u16)>(hello) {
        Ok(((0, version), _)) => Some(version),
        _ => None,
    }
}

/// A reliable message from the server to a client.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ServerMessage {
    /// The answer to a hello.
    Welcome {
        /// The ticket to put in the next hello if this connection drops.
        ticket: Ticket,
        /// Whether the player is back in his match. If so, [`MatchJoined`](Self::MatchJoined)
        /// follows.
        resumed: bool,
    },
    /// No opponent has been found for 5 s. The player stays in the queue, and may ask for bots.
    NoOpponentYet,
    /// The player has a seat in a Santa match.
    MatchJoined(SeatAssignment),
    /// The player has a seat in a lockstep match.
    LockstepJoined(LockstepAssignment),
    /// The players in the match. It is sent whenever they change.
    Roster(Box<BySeat<Option<RosterEntry>>>),
    /// A line of chat, and the seat of the player who said it.
    Chat(Seat, String),
    /// The player's line was dropped because he is chatting too fast.
    ChatRateLimited,
    /// The match has ended because the opponent has left.
    MatchAbandoned,
    /// The server starts no more matches, and stops within this many seconds.
    Stopping(u16),
}

/// A player's seat in a Santa match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct SeatAssignment {
    /// The mode that is being played.
    pub mode: Mode,
    /// The seat that he has been given.
    pub seat: Seat,
    /// Changes each time that he is given a seat. Datagrams carry it, so that a late one from an
    /// earlier match is recognised and ignored.
    pub session_id: u8,
}

/// A player's seat in a lockstep match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct LockstepAssignment {
    /// The first or the second seat, which decides his side.
    pub seat: Seat,
    /// See [`SeatAssignment::session_id`].
    pub session_id: u8,
}

/// A player or a bot in a match.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct RosterEntry {
    /// His name, which is unique within the match.
    pub name: String,
    /// Whether his connection has dropped and his seat is being held.
    pub away: bool,
    /// Whether he has voted for a rematch.
    pub wants_rematch: bool,
}
