//! What the server knows about a player. It outlives his connection while his seat is held.

use std::time::Instant;

use hitofude_shooter_net::protocol::Ticket;
use hitofude_shooter_sim::{Game, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlayerId(pub u64);

pub(crate) type RoomId = u64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PlayerState {
    Idle,
    /// He is waiting for a match. The time is when to offer him bots, and `None` once that is done.
    Queued(Game, Option<Instant>),
    Seated(RoomId, Seat),
}

pub(crate) struct Player {
    pub name: String,
    pub ticket: Ticket,
    pub state: PlayerState,
    /// Goes up by one, and wraps, each time that he is given a seat.
    pub session_id: u8,
    /// When his connection dropped, if his seat is being held.
    pub away_since: Option<Instant>,
}
