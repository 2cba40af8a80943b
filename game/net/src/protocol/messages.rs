//! The calls on the reliable stream. None says who is calling: that comes from the connection.

use hitofude_shooter_sim::{BySeat, Game, Mode, Seat};
use serde::{Deserialize, Serialize};

/// A secret that lets a player back into his match after his connection has dropped.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Ticket(pub [u8; 16]);

impl Ticket {
    /// From the system's secure generator; `None` if that fails.
    pub fn generate() -> Option<Self> {
        ring::rand::generate(&ring::rand::SystemRandom::new()).ok().map(|it| Self(it.expose()))
    }
}

impl std::fmt::Debug for Ticket {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Ticket(..)")
    }
}

/// From a client to the server.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ClientMessage {
    /// The first, and only once. It stays the first variant, and `version` its first field.
    Hello {
        /// The client's [`VERSION`](super::VERSION).
        version: u16,
        /// What the player would like to be called.
        name: String,
        /// From an earlier connection.
        ticket: Option<Ticket>,
    },
    /// Find others to play with. It is ignored in a match.
    FindMatch(Game),
    /// Play against bots now. It is ignored in a match.
    PlayBots(Game),
    /// Play the finished duel again, if the other agrees.
    Rematch,
    /// Say something to the match.
    Chat(String),
    /// Leave the match or the queue.
    Leave,
}

/// The version that a first message names, whatever the rest of it looks like in that version.
pub fn version_of(hello: &[u8]) -> Option<u16> {
    match postcard::take_from_bytes::<(u8, u16)>(hello) {
        Ok(((0, version), _)) => Some(version),
        _ => None,
    }
}

/// From the server to a client.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum ServerMessage {
    /// The answer to a hello.
    Welcome {
        /// For the next hello, if this connection drops.
        ticket: Ticket,
        /// He is back in his match, and [`MatchJoined`](Self::MatchJoined) follows.
        resumed: bool,
    },
    /// Nobody has come for 5 s. He is still in the queue, and may ask for bots.
    NoOpponentYet,
    /// He is in a match.
    MatchJoined(SeatAssignment),
    /// He is in a lockstep match.
    LockstepJoined(LockstepAssignment),
    /// Who is in the match, whenever that changes.
    Roster(Box<BySeat<Option<RosterEntry>>>),
    /// Someone in the match has said something.
    Chat(Seat, String),
    /// His line was dropped, since he is chatting too fast.
    ChatRateLimited,
    /// His opponent has left the duel, which is over.
    MatchAbandoned,
}

/// A place in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct SeatAssignment {
    /// What is played.
    pub mode: Mode,
    /// His seat.
    pub seat: Seat,
    /// Counts his seatings. Datagrams carry it, so that one from an earlier match is known.
    pub session_id: u8,
}

/// A place in a lockstep match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct LockstepAssignment {
    /// The first or the second.
    pub seat: Seat,
    /// As in a [`SeatAssignment`].
    pub session_id: u8,
}

/// Someone in a match.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct RosterEntry {
    /// No other in the match has the same.
    pub name: String,
    /// His connection has dropped, and his seat is being held.
    pub away: bool,
    /// He would play the duel again.
    pub wants_rematch: bool,
}
