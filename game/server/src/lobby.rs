//! Players, the queues, and which room each is in. It knows no connections.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use hitofude_shooter_net::Feed;
use hitofude_shooter_net::protocol::{
    MAX_CHAT, MAX_NAME, Malformed, Notice, Request, Seating, Snapshot, Ticket, plain,
};
use hitofude_shooter_sim::{Hit, Mode, Seat, Tick, World};

use crate::Settings;
use crate::room::Room;

/// How long a lone player waits before he is offered bots.
const PATIENCE: Duration = Duration::from_secs(5);

/// How long a seat is held after a connection has dropped.
const HOLD: Duration = Duration::from_secs(30);

/// Bots in a Snowfield that is started with them.
const SNOWFIELD_BOTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlayerId(pub u64);

type RoomId = u64;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Idle,
    /// With when to tell him that he is alone, until he has been told.
    Queued(Mode, Option<Instant>),
    Seated(RoomId, Seat),
}

struct Player {
    name: String,
    ticket: Ticket,
    place: Place,
    stay: u8,
    away_since: Option<Instant>,
}

pub(crate) struct Lobby {
    settings: Settings,
    pub tick: Tick,
    players: BTreeMap<PlayerId, Player>,
    rooms: BTreeMap<RoomId, Room>,
    /// Numbers players and rooms.
    serial: u64,
    pub notices: Vec<(PlayerId, Notice)>,
}

impl Lobby {
    pub fn new(settings: Settings) -> Self {
        let (players, rooms, tick) = (BTreeMap::new(), BTreeMap::new(), settings.first_tick);
        Self { settings, tick, players, rooms, serial: 0, notices: Vec::new() }
    }

    /// Those who are away too.
    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.rooms.values().map(|room| &room.world)
    }

    /// Lets a player in, or back in if he has a ticket. `None` if there is no room.
    pub fn welcome(&mut self, name: &str, ticket: Option<Ticket>) -> Option<PlayerId> {
        let known = self.players.iter().find(|(_, player)| Some(player.ticket) == ticket);
        let id = match known.map(|(&id, player)| (id, player.place)) {
            Some((id, Place::Seated(room, seat))) => return self.resume(id, room, seat),
            Some((id, _)) => id,
            None if self.players.len() >= self.settings.max_players => return None,
            None => PlayerId(self.next_serial()),
        };
        let name =
            Some(plain(name, MAX_NAME)).filter(|it| !it.is_empty()).unwrap_or("Santa".into());
        let ticket = Ticket::generate()?;
        let player = Player { name, ticket, place: Place::Idle, stay: 0, away_since: None };
        self.players.insert(id, player);
        self.notices.push((id, Notice::Welcome { ticket, resumed: false }));
        Some(id)
    }

    pub fn name(&self, id: PlayerId) -> &str {
        self.players.get(&id).map_or("", |player| &player.name)
    }

    /// With `hold`, a seat that he has is kept for a while.
    pub fn disconnect(&mut self, now: Instant, id: PlayerId, hold: bool) {
        if let Some(player) = self.players.get_mut(&id).filter(|_| hold)
            && let Place::Seated(room, seat) = player.place
        {
            player.away_since = Some(now);
            self.change_room(room, |room| room.hold(seat));
        } else {
            self.leave(id);
            self.players.remove(&id);
        }
    }

    pub fn request(
        &mut self,
        now: Instant,
        id: PlayerId,
        request: Request,
    ) -> Result<(), Malformed> {
        let Some(player) = self.players.get(&id) else { return Ok(()) };
        match (request, player.place) {
            (Request::Hello { .. }, _) => return Err(Malformed),
            (Request::Leave, _) => self.leave(id),
            (Request::Seek(mode), Place::Queued(queue, _)) if mode == queue => {}
            (Request::Seek(mode), Place::Idle | Place::Queued(..)) => self.seek(now, id, mode),
            (Request::PlayBots(mode), Place::Idle | Place::Queued(..)) => {
                self.play_bots(now, id, mode)
            }
            (Request::Rematch, Place::Seated(room, seat)) => self.vote_for_rematch(room, seat),
            (Request::Chat(text), Place::Seated(room, seat)) => match plain(&text, MAX_CHAT) {
                text if text.is_empty() => {}
                text if self.rooms.get_mut(&room).is_some_and(|it| it.chat[seat].spend(now)) => {
                    self.announce(room, &Notice::Chat(seat, text))
                }
                _ => self.notices.push((id, Notice::Hushed)),
            },
            // It may have crossed a notice that moved him.
            _ => {}
        }
        Ok(())
    }

    pub fn feed(&mut self, id: PlayerId) -> Option<&mut Feed> {
        let Place::Seated(room, seat) = self.players.get(&id)?.place else { return None };
        self.rooms.get_mut(&room)?.feed(seat)
    }

    /// Steps every match, and appends their hits to `hits`.
    pub fn step(
        &mut self,
        now: Instant,
        hits: &mut Vec<Hit>,
        mut send: impl FnMut(PlayerId, Snapshot),
    ) {
        self.tick = self.tick.after(1);
        for room in self.rooms.values_mut() {
            hits.extend(room.step(self.settings.lag_compensation, &mut send));
            if let Some(roster) = room.take_roster(now).map(|it| Notice::Roster(Box::new(it))) {
                self.notices.extend(room.players().map(|player| (player, roster.clone())));
            }
        }
        let mut expired = Vec::new();
        for (&id, player) in &mut self.players {
            if let Place::Queued(_, due) = &mut player.place
                && due.take_if(|due| now >= *due).is_some()
            {
                self.notices.push((id, Notice::Alone));
            }
            expired.extend(player.away_since.filter(|&since| now > since + HOLD).map(|_| id));
        }
        expired.into_iter().for_each(|id| self.disconnect(now, id, false));
    }

    fn resume(&mut self, id: PlayerId, room: RoomId, seat: Seat) -> Option<PlayerId> {
        let player = self.players.get_mut(&id)?;
        player.away_since = None;
        self.notices.push((id, Notice::Welcome { ticket: player.ticket, resumed: true }));
        let feed = self.assign(id, room, seat)?;
        self.change_room(room, |room| room.resume(seat, feed));
        Some(id)
    }

    /// First come, first paired. At most one player waits for each mode, since a second would play him.
    fn seek(&mut self, now: Instant, id: PlayerId, mode: Mode) {
        let is_open =
            |room: &Room| room.world.mode == Mode::Snowfield && room.open_seat().is_some();
        let waits =
            |player: &Player| matches!(player.place, Place::Queued(queue, _) if queue == mode);
        let open = self.rooms.iter().find(|(_, room)| mode == Mode::Snowfield && is_open(room));
        if let Some((&room, _)) = open {
            self.seat(id, room);
        } else if let Some((&other, _)) = self.players.iter().find(|(_, player)| waits(player)) {
            let room = self.open_room(now, mode);
            self.seat(other, room);
            self.seat(id, room);
        } else if let Some(player) = self.players.get_mut(&id) {
            player.place = Place::Queued(mode, Some(now + PATIENCE));
        }
    }

    fn play_bots(&mut self, now: Instant, id: PlayerId, mode: Mode) {
        let (room, seed) =
            (self.open_room(now, mode), self.settings.seed.wrapping_add(self.serial));
        let seats = mode.seats().skip(1).take(SNOWFIELD_BOTS);
        self.change_room(room, |room| seats.for_each(|seat| room.seat_bot(seat, seed)));
        self.seat(id, room);
        self.fill(room);
    }

    /// Gives an open seat in a Snowfield to whoever is waiting for one.
    fn fill(&mut self, room: RoomId) {
        let waits = |player: &Player| matches!(player.place, Place::Queued(Mode::Snowfield, _));
        if self.rooms.get(&room).is_some_and(|room| room.world.mode == Mode::Snowfield)
            && let Some((&id, _)) = self.players.iter().find(|(_, player)| waits(player))
        {
            self.seat(id, room);
        }
    }

    fn vote_for_rematch(&mut self, room: RoomId, seat: Seat) {
        if self.rooms.get_mut(&room).is_some_and(|room| room.vote_for_rematch(seat)) {
            self.change_room(room, |_| {});
        }
    }

    fn open_room(&mut self, now: Instant, mode: Mode) -> RoomId {
        let id = self.next_serial();
        self.rooms.insert(id, Room::new(now, mode, self.tick));
        id
    }

    fn seat(&mut self, id: PlayerId, room: RoomId) {
        if let Some(seat) = self.rooms.get(&room).and_then(Room::open_seat)
            && let Some(feed) = self.assign(id, room, seat)
        {
            let name = self.name(id).to_owned();
            self.change_room(room, |room| room.seat_player(seat, id, &name, feed));
        }
    }

    /// Tells a player of his seat, and makes the feed for it.
    fn assign(&mut self, id: PlayerId, room: RoomId, seat: Seat) -> Option<Feed> {
        let (player, mode) = (self.players.get_mut(&id)?, self.rooms.get(&room)?.world.mode);
        (player.place, player.stay) = (Place::Seated(room, seat), player.stay.wrapping_add(1));
        let seating = Seating { mode, seat, stay: player.stay };
        self.notices.push((id, Notice::Seated(seating)));
        Some(Feed::new(seating))
    }

    /// A duel ends with either player, and a Snowfield with its last.
    fn leave(&mut self, id: PlayerId) {
        let place =
            self.players.get_mut(&id).map(|it| std::mem::replace(&mut it.place, Place::Idle));
        let Some(Place::Seated(room_id, seat)) = place else { return };
        let Some(room) = self.rooms.get_mut(&room_id) else { return };
        room.vacate(seat);
        if room.world.mode == Mode::Snowfield && room.players().next().is_some() {
            self.change_room(room_id, |_| {});
            return self.fill(room_id);
        }
        for other in self.rooms.remove(&room_id).iter().flat_map(Room::players) {
            self.players.entry(other).and_modify(|player| player.place = Place::Idle);
            self.notices.push((other, Notice::Deserted));
        }
    }

    /// Makes a change, after which everyone there is soon told who is in the room.
    fn change_room(&mut self, id: RoomId, change: impl FnOnce(&mut Room)) {
        if let Some(room) = self.rooms.get_mut(&id) {
            change(room);
            room.changed = true;
        }
    }

    fn announce(&mut self, room: RoomId, notice: &Notice) {
        let players = self.rooms.get(&room).into_iter().flat_map(Room::players);
        self.notices.extend(players.map(|player| (player, notice.clone())));
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}
