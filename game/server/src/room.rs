//! A room: one match, and the players and bots in its seats.

use std::time::Instant;

use hitofude_shooter_net::TokenBucket;
use hitofude_shooter_net::protocol::{
    LockstepAssignment, RosterEntry, SeatAssignment, ServerDatagram, ServerMessage, encode,
};
use hitofude_shooter_sim::ricochet::Side;
use hitofude_shooter_sim::{BySeat, Game, Hit, Mode, Seat, TICKS_PER_SECOND, Tick};

use crate::authoritative::AuthoritativeMatch;
use crate::player::PlayerId;
use crate::relay::Relay;

const BOT_NAMES: BySeat<&str> =
    BySeat(["Dasher", "Dancer", "Prancer", "Vixen", "Comet", "Cupid", "Donner", "Blitzen"]);

/// How many ticks the players need to take in the result of a round.
const RESULT_TICKS: u32 = 4 * TICKS_PER_SECOND;

/// Whether the server simulates the match or only relays it.
pub(crate) enum Netcode {
    Authoritative(Box<AuthoritativeMatch>),
    Relay(Relay),
}

struct Occupant {
    /// The player in the seat, or `None` for a bot.
    player: Option<PlayerId>,
    member: RosterEntry,
}

pub(crate) struct Room {
    pub netcode: Netcode,
    occupants: BySeat<Option<Occupant>>,
    /// The rate limits belong to the seats and the room, not to the players, so that leaving and
    /// coming back does not refill them.
    pub chat_limits: BySeat<TokenBucket>,
    roster_limit: TokenBucket,
    /// Whether the roster has changed since it was last sent.
    roster_changed: bool,
    /// How many ticks ago the Santas' round ended, or 0 if it goes on.
    ticks_since_end: u32,
    /// What the steps have produced, until the lobby takes it. A relayed match has no hits.
    pub hits: Vec<Hit>,
    pub datagrams: Vec<(PlayerId, Vec<u8>)>,
}

impl Room {
    pub fn new(now: Instant, game: Game, tick: Tick) -> Self {
        Self {
            netcode: match game {
                Game::Santas(mode) => {
                    Netcode::Authoritative(Box::new(AuthoritativeMatch::new(mode, tick)))
                }
                Game::Ricochet => Netcode::Relay(Relay::default()),
            },
            occupants: BySeat::default(),
            chat_limits: BySeat(std::array::from_fn(|_| TokenBucket::new(now, 0.5, 5.0))),
            roster_limit: TokenBucket::new(now, 3.0, 4.0),
            roster_changed: false,
            ticks_since_end: 0,
            hits: Vec::new(),
            datagrams: Vec::new(),
        }
    }

    pub fn game(&self) -> Game {
        match &self.netcode {
            Netcode::Authoritative(authoritative) => authoritative.world.mode.into(),
            Netcode::Relay(_) => Game::Ricochet,
        }
    }

    /// Whether players may join and leave while the match goes on.
    pub fn allows_drop_in(&self) -> bool {
        self.game() == Mode::Snowfield.into()
    }

    /// A seat for a new player: an empty one if possible, or else a bot's.
    pub fn available_seat(&self) -> Option<Seat> {
        let mut seats = self.game().seats();
        let empty = seats.clone().find(|&seat| self.occupants[seat].is_none());
        empty.or_else(|| seats.find(|&seat| self.player_at(seat).is_none()))
    }

    /// Gives a seat to a player, who may already have it if he is reconnecting or starting a
    /// rematch. Returns the message that tells him so.
    pub fn seat_player(
        &mut self,
        now: Instant,
        seat: Seat,
        (player, name): (PlayerId, &str),
        session_id: u8,
    ) -> Option<ServerMessage> {
        if self.player_at(seat) != Some(player) {
            self.occupy(seat, name, Some(player));
        }
        self.occupants[seat].as_mut()?.member.away = false;
        self.roster_changed = true;
        Some(match &mut self.netcode {
            Netcode::Authoritative(authoritative) => {
                let assignment =
                    SeatAssignment { mode: authoritative.world.mode, seat, session_id };
                authoritative.seat_player(assignment);
                ServerMessage::MatchJoined(assignment)
            }
            Netcode::Relay(relay) => {
                relay.seat_player(now, Side::from_seat(seat)?, session_id);
                ServerMessage::LockstepJoined(LockstepAssignment { seat, session_id })
            }
        })
    }

    pub fn seat_bot(&mut self, now: Instant, seat: Seat, seed: u64) {
        self.occupy(seat, &format!("{} (bot)", BOT_NAMES[seat]), None);
        match &mut self.netcode {
            Netcode::Authoritative(authoritative) => authoritative.seat_bot(seat, seed),
            Netcode::Relay(relay) => relay.seat_bot(now, seed),
        }
    }

    pub fn vacate(&mut self, seat: Seat) {
        (self.occupants[seat], self.roster_changed) = (None, true);
        if let Netcode::Authoritative(authoritative) = &mut self.netcode {
            authoritative.vacate(seat);
        }
    }

    /// Holds the seat of a player whose connection has dropped, and returns whether it could. A
    /// seat in a lockstep match is never held, because the match cannot go on without him.
    pub fn hold_seat(&mut self, seat: Seat) -> bool {
        let (Netcode::Authoritative(authoritative), Some(occupant)) =
            (&mut self.netcode, &mut self.occupants[seat])
        else {
            return false;
        };
        authoritative.hold_seat(seat);
        (occupant.member.away, self.roster_changed) = (true, true);
        true
    }

    /// Records a vote, and starts the rematch once every player has voted. Bots always agree.
    /// Returns `true` if the caller must now seat everyone again, which is how a lockstep match
    /// restarts.
    pub fn vote_for_rematch(&mut self, seat: Seat) -> bool {
        let is_open = match &self.netcode {
            Netcode::Authoritative(authoritative) => {
                authoritative.world.mode == Mode::Duel && authoritative.world.is_over()
            }
            // The server cannot tell whether a lockstep match is over, so it always takes the vote.
            Netcode::Relay(_) => true,
        };
        let Some(voter) =
            self.occupants[seat].as_mut().filter(|it| is_open && !it.member.wants_rematch)
        else {
            return false;
        };
        (voter.member.wants_rematch, self.roster_changed) = (true, true);
        if !self.occupants.occupied().all(|(_, it)| it.member.wants_rematch || it.player.is_none())
        {
            return false;
        }
        self.occupants
            .occupied_mut()
            .for_each(|(_, occupant)| occupant.member.wants_rematch = false);
        if let Netcode::Authoritative(authoritative) = &mut self.netcode {
            authoritative.world.rematch();
        }
        matches!(self.netcode, Netcode::Relay(_))
    }

    pub fn player_at(&self, seat: Seat) -> Option<PlayerId> {
        self.occupants[seat].as_ref()?.player
    }

    /// The human players, including those whose seats are being held.
    pub fn players(&self) -> impl Iterator<Item = (Seat, PlayerId)> {
        self.occupants.occupied().filter_map(|(seat, occupant)| Some((seat, occupant.player?)))
    }

    /// Returns the roster if it has changed and the rate limit allows sending it again.
    pub fn take_roster(&mut self, now: Instant) -> Option<BySeat<Option<RosterEntry>>> {
        let is_due = self.roster_changed && self.roster_limit.try_take(now);
        self.roster_changed &= !is_due;
        is_due.then(|| {
            BySeat(self.occupants.0.each_ref().map(|it| it.as_ref().map(|it| it.member.clone())))
        })
    }

    /// Whether a Santa round has ended long enough ago for its players to have seen the result. In
    /// Ricochet only the clients know that.
    pub fn has_shown_result(&self) -> bool {
        self.ticks_since_end >= RESULT_TICKS
    }

    /// Advances by one tick.
    pub fn step(&mut self, now: Instant, lag_compensation: bool) {
        let mut send = |seat: Seat, datagram: ServerDatagram| {
            if let Some(player) = self.occupants[seat].as_ref().and_then(|it| it.player) {
                self.datagrams.push((player, encode(&datagram)));
            }
        };
        match &mut self.netcode {
            Netcode::Authoritative(authoritative) => {
                self.hits = authoritative
                    .step(lag_compensation, |seat, it| send(seat, ServerDatagram::Snapshot(it)));
                self.ticks_since_end = if authoritative.world.is_over() {
                    self.ticks_since_end.saturating_add(1)
                } else {
                    0
                };
            }
            Netcode::Relay(relay) => {
                relay
                    .step(now)
                    .into_iter()
                    .for_each(|it| send(Side::First.seat(), ServerDatagram::Lockstep(it)));
            }
        }
    }

    /// Puts a player or a bot in `seat`. If the name is taken, a number is added to it, so that
    /// nobody can chat as someone else.
    fn occupy(&mut self, seat: Seat, name: &str, player: Option<PlayerId>) {
        self.vacate(seat);
        let is_free =
            |name: &String| self.occupants.occupied().all(|(_, other)| other.member.name != *name);
        let mut names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        let name = names.find(is_free).unwrap_or_default();
        self.occupants[seat] = Some(Occupant {
            player,
            member: RosterEntry { name, away: false, wants_rematch: false },
        });
    }
}
