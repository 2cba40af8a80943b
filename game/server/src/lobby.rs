//! Matchmaking: the players, their queues and their rooms. It knows nothing about connections.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use hitofude_shooter_net::protocol::{
    ClientMessage, CloseReason, LockstepPacket, MAX_CHAT, MAX_NAME, Malformed, ServerDatagram,
    ServerMessage, Ticket, sanitize,
};
use hitofude_shooter_net::{ClientProxy, parallel};
use hitofude_shooter_sim::ricochet::Side;
use hitofude_shooter_sim::{Game, Hit, Seat, Tick, World};

use crate::Settings;
use crate::player::{Origin, Player, PlayerId, PlayerState, RoomId};
use crate::room::{Netcode, Room};

/// How long a lone player waits before he is offered bots.
const BOT_OFFER_DELAY: Duration = Duration::from_secs(5);

/// How long a seat is held after a connection has dropped.
const SEAT_HOLD_TIME: Duration = Duration::from_secs(30);

/// The number of bots in a Snowfield match that a player starts against bots.
const SNOWFIELD_BOTS: usize = 4;

pub(crate) struct Lobby {
    settings: Settings,
    pub tick: Tick,
    players: BTreeMap<PlayerId, Player>,
    rooms: BTreeMap<RoomId, Box<Room>>,
    /// The origins that any number of players may come from.
    pub shared_origins: Vec<Origin>,
    /// When the server stops at the latest, once it has been asked to. No match starts after that.
    stops_at: Option<Instant>,
    /// The last id that was given out. Players and rooms share the sequence.
    last_id: u64,
    /// The messages that are waiting for the server to send them.
    pub outbox: Vec<(PlayerId, ServerMessage)>,
}

impl Lobby {
    pub fn new(settings: Settings) -> Self {
        let (players, rooms, tick) = (BTreeMap::new(), BTreeMap::new(), settings.first_tick);
        Self {
            settings,
            tick,
            players,
            rooms,
            shared_origins: Vec::new(),
            stops_at: None,
            last_id: 0,
            outbox: Vec::new(),
        }
    }

    /// The number of players, including those whose seats are being held.
    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.rooms.values().filter_map(|room| match &room.netcode {
            Netcode::Authoritative(authoritative) => Some(&authoritative.world),
            Netcode::Relay(_) => None,
        })
    }

    pub fn match_count(&self) -> usize {
        self.rooms.len()
    }

    /// Handles a hello. With the ticket of a held seat, the player resumes his match.
    pub fn join(
        &mut self,
        now: Instant,
        origin: Origin,
        name: &str,
        ticket: Option<Ticket>,
    ) -> Result<PlayerId, CloseReason> {
        let known = self.players.iter().find(|(_, player)| Some(player.ticket) == ticket);
        let id = match known.map(|(&id, player)| (id, player.state, player.origin)) {
            Some((id, PlayerState::Seated(room, seat), _))
                if self.rooms.get_mut(&room).is_some_and(|room| room.hold_seat(seat)) =>
            {
                return self.resume(now, id, room, seat).ok_or(CloseReason::Full);
            }
            _ if self.stops_at.is_some() => return Err(CloseReason::Shutdown),
            known if known.is_none_or(|it| it.2 != origin) && self.is_origin_full(origin) => {
                return Err(CloseReason::AddressFull);
            }
            Some((id, ..)) => {
                self.leave(now, id);
                id
            }
            None if self.players.len() >= self.settings.max_players => {
                return Err(CloseReason::Full);
            }
            None => PlayerId(self.next_id()),
        };
        let name =
            Some(sanitize(name, MAX_NAME)).filter(|it| !it.is_empty()).unwrap_or("Santa".into());
        let ticket = Ticket::generate().ok_or(CloseReason::Full)?;
        let player = Player {
            origin,
            name,
            ticket,
            state: PlayerState::Idle,
            session_id: 0,
            away_since: None,
        };
        self.players.insert(id, player);
        self.outbox.push((id, ServerMessage::Welcome { ticket, resumed: false }));
        Ok(id)
    }

    /// Lets no more players in and no more matches start, and tells the players when `deadline` is.
    pub fn begin_stopping(&mut self, now: Instant, deadline: Instant) {
        self.stops_at = Some(deadline);
        let notice = self.stop_notice(now);
        self.outbox.extend(self.players.keys().filter_map(|&id| Some((id, notice.clone()?))));
    }

    /// The players that a server which is stopping need not wait for, since they have no round to finish.
    pub fn dismissible_players(&self) -> Vec<PlayerId> {
        let is_done = |player: &Player| match player.state {
            PlayerState::Seated(room, _) => {
                self.rooms.get(&room).is_none_or(|it| it.has_shown_result())
            }
            _ => true,
        };
        let players = self.stops_at.iter().flat_map(|_| &self.players);
        players.filter(|(_, player)| is_done(player)).map(|(&id, _)| id).collect()
    }

    pub fn name(&self, id: PlayerId) -> &str {
        self.players.get(&id).map_or("", |player| &player.name)
    }

    /// Handles the end of a player's connection. With `keep_seat`, a seat in a Santa match is held
    /// for `SEAT_HOLD_TIME`. Otherwise the player is forgotten at once.
    pub fn disconnect(&mut self, now: Instant, id: PlayerId, keep_seat: bool) {
        if let Some(player) = self.players.get_mut(&id).filter(|_| keep_seat)
            && let PlayerState::Seated(room, seat) = player.state
            && self.rooms.get_mut(&room).is_some_and(|room| room.hold_seat(seat))
        {
            player.away_since = Some(now);
        } else {
            self.leave(now, id);
            self.players.remove(&id);
        }
    }

    pub fn handle_message(
        &mut self,
        now: Instant,
        id: PlayerId,
        message: ClientMessage,
    ) -> Result<(), Malformed> {
        let Some(player) = self.players.get(&id) else { return Ok(()) };
        match (message, player.state) {
            (ClientMessage::Hello { .. }, _) => return Err(Malformed),
            (ClientMessage::Leave, _) => self.leave(now, id),
            (
                ClientMessage::FindMatch(_) | ClientMessage::PlayBots(_) | ClientMessage::Rematch,
                _,
            ) if self.stops_at.is_some() => {}
            (ClientMessage::FindMatch(game), PlayerState::Queued(queue, _)) if game == queue => {}
            (ClientMessage::FindMatch(game), PlayerState::Idle | PlayerState::Queued(..)) => {
                self.find_match(now, id, game)
            }
            (ClientMessage::PlayBots(game), PlayerState::Idle | PlayerState::Queued(..)) => {
                self.play_bots(now, id, game)
            }
            (ClientMessage::Rematch, PlayerState::Seated(room, seat)) => {
                self.vote_for_rematch(now, room, seat)
            }
            (ClientMessage::Chat(text), PlayerState::Seated(room, seat)) => {
                match sanitize(&text, MAX_CHAT) {
                    text if text.is_empty() => {}
                    text if self
                        .rooms
                        .get_mut(&room)
                        .is_some_and(|it| it.chat_limits[seat].try_take(now)) =>
                    {
                        self.broadcast(room, &ServerMessage::Chat(seat, text))
                    }
                    _ => self.outbox.push((id, ServerMessage::ChatRateLimited)),
                }
            }
            // This is not an error: the player may have sent it before he heard that his state had
            // changed.
            _ => {}
        }
        Ok(())
    }

    pub fn proxy(&mut self, id: PlayerId) -> Option<&mut ClientProxy> {
        let PlayerState::Seated(room, seat) = self.players.get(&id)?.state else { return None };
        let Netcode::Authoritative(authoritative) = &mut self.rooms.get_mut(&room)?.netcode else {
            return None;
        };
        authoritative.proxy(seat)
    }

    /// Handles a player's lockstep packet. Returns his opponent and the datagram to send him, or
    /// `None` if there is nobody to relay it to.
    pub fn relay(
        &mut self,
        now: Instant,
        id: PlayerId,
        packet: LockstepPacket,
    ) -> Option<(PlayerId, ServerDatagram)> {
        let PlayerState::Seated(room, seat) = self.players.get(&id)?.state else { return None };
        let (room, side) = (self.rooms.get_mut(&room)?, Side::from_seat(seat)?);
        let Netcode::Relay(relay) = &mut room.netcode else { return None };
        let packet = relay.forward(now, side, packet)?;
        Some((room.player_at(side.other().seat())?, ServerDatagram::Lockstep(packet)))
    }

    /// Steps every match and the lobby's timers. It appends the tick's hits to `hits`, and calls
    /// `send` with each encoded datagram that is due.
    pub fn step(
        &mut self,
        now: Instant,
        hits: &mut Vec<Hit>,
        mut send: impl FnMut(PlayerId, Vec<u8>),
    ) {
        self.tick = self.tick.after(1);
        let (mut rooms, lag_compensation) =
            (Vec::from_iter(self.rooms.values_mut()), self.settings.lag_compensation);
        parallel::for_each(&mut rooms, |room| room.step(now, lag_compensation));
        for room in rooms {
            hits.append(&mut room.hits);
            room.datagrams.drain(..).for_each(|(player, datagram)| send(player, datagram));
            if let Some(roster) =
                room.take_roster(now).map(|it| ServerMessage::Roster(Box::new(it)))
            {
                self.outbox.extend(room.players().map(|(_, player)| (player, roster.clone())));
            }
        }
        let mut expired = Vec::new();
        for (&id, player) in &mut self.players {
            if let PlayerState::Queued(_, due) = &mut player.state
                && due.take_if(|due| now >= *due).is_some()
            {
                self.outbox.push((id, ServerMessage::NoOpponentYet));
            }
            expired.extend(
                player.away_since.filter(|&since| now > since + SEAT_HOLD_TIME).map(|_| id),
            );
        }
        expired.into_iter().for_each(|id| self.disconnect(now, id, false));
    }

    fn is_origin_full(&self, origin: Origin) -> bool {
        !self.shared_origins.contains(&origin)
            && self.players.values().filter(|it| it.origin == origin).count()
                >= self.settings.max_per_address
    }

    fn stop_notice(&self, now: Instant) -> Option<ServerMessage> {
        Some(ServerMessage::Stopping(
            self.stops_at?.saturating_duration_since(now).as_secs_f32().round() as u16,
        ))
    }

    fn resume(&mut self, now: Instant, id: PlayerId, room: RoomId, seat: Seat) -> Option<PlayerId> {
        let player = self.players.get_mut(&id)?;
        player.away_since = None;
        self.outbox.push((id, ServerMessage::Welcome { ticket: player.ticket, resumed: true }));
        self.outbox.extend(self.stop_notice(now).map(|notice| (id, notice)));
        self.assign(now, id, room, seat).map(|()| id)
    }

    /// Puts a player in a running Snowfield, pairs him with whoever is waiting, or else queues him.
    /// No more than one player ever waits for a game, because a second would be paired with him.
    fn find_match(&mut self, now: Instant, id: PlayerId, game: Game) {
        let is_open = |room: &Room| {
            room.game() == game && room.allows_drop_in() && room.available_seat().is_some()
        };
        if let Some((&room, _)) = self.rooms.iter().find(|(_, room)| is_open(room)) {
            self.seat(now, id, room);
        } else if let Some(other) = self.waiting_for(game) {
            let room = self.create_room(now, game);
            self.seat(now, other, room);
            self.seat(now, id, room);
        } else if let Some(player) = self.players.get_mut(&id) {
            player.state = PlayerState::Queued(game, Some(now + BOT_OFFER_DELAY));
        }
    }

    fn waiting_for(&self, game: Game) -> Option<PlayerId> {
        let waits = |player: &Player| matches!(player.state, PlayerState::Queued(queue, _) if queue == game);
        self.players.iter().find(|(_, player)| waits(player)).map(|(&id, _)| id)
    }

    fn play_bots(&mut self, now: Instant, id: PlayerId, game: Game) {
        let (room, seed) =
            (self.create_room(now, game), self.settings.seed.wrapping_add(self.last_id));
        for seat in game.seats().skip(1).take(SNOWFIELD_BOTS) {
            self.rooms.entry(room).and_modify(|room| room.seat_bot(now, seat, seed));
        }
        self.seat(now, id, room);
        self.backfill(now, room);
    }

    /// If `room` is a Snowfield with a seat available, gives that seat to the player who is
    /// waiting.
    fn backfill(&mut self, now: Instant, room: RoomId) {
        let game = self.rooms.get(&room).filter(|room| room.allows_drop_in()).map(|it| it.game());
        if let Some(id) = game.and_then(|game| self.waiting_for(game)) {
            self.seat(now, id, room);
        }
    }

    fn vote_for_rematch(&mut self, now: Instant, id: RoomId, seat: Seat) {
        if let Some(room) = self.rooms.get_mut(&id)
            && room.vote_for_rematch(seat)
        {
            for (seat, player) in Vec::from_iter(room.players()) {
                self.assign(now, player, id, seat);
            }
        }
    }

    fn create_room(&mut self, now: Instant, game: Game) -> RoomId {
        let id = self.next_id();
        self.rooms.insert(id, Box::new(Room::new(now, game, self.tick)));
        id
    }

    fn seat(&mut self, now: Instant, id: PlayerId, room: RoomId) {
        if let Some(seat) = self.rooms.get(&room).and_then(|it| it.available_seat()) {
            self.assign(now, id, room, seat);
        }
    }

    /// Gives `seat` to a player under a new session id, and queues the message that tells him so.
    fn assign(&mut self, now: Instant, id: PlayerId, room: RoomId, seat: Seat) -> Option<()> {
        let player = self.players.get_mut(&id)?;
        (player.state, player.session_id) =
            (PlayerState::Seated(room, seat), player.session_id.wrapping_add(1));
        let message = self.rooms.get_mut(&room)?.seat_player(
            now,
            seat,
            (id, &player.name),
            player.session_id,
        )?;
        self.outbox.push((id, message));
        Some(())
    }

    /// Takes a player out of his queue or his match. A two-player match ends when either player
    /// leaves, and a Snowfield when its last one does.
    fn leave(&mut self, now: Instant, id: PlayerId) {
        let state =
            self.players.get_mut(&id).map(|it| std::mem::replace(&mut it.state, PlayerState::Idle));
        let Some(PlayerState::Seated(room_id, seat)) = state else { return };
        let Some(room) = self.rooms.get_mut(&room_id) else { return };
        room.vacate(seat);
        if room.allows_drop_in() && room.players().next().is_some() {
            return self.backfill(now, room_id);
        }
        for (_, other) in self.rooms.remove(&room_id).iter().flat_map(|it| it.players()) {
            self.players.entry(other).and_modify(|player| player.state = PlayerState::Idle);
            self.outbox.push((other, ServerMessage::MatchAbandoned));
        }
    }

    fn broadcast(&mut self, room: RoomId, message: &ServerMessage) {
        let players = self.rooms.get(&room).into_iter().flat_map(|it| it.players());
        self.outbox.extend(players.map(|(_, player)| (player, message.clone())));
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }
}
