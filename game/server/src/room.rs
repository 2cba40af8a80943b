//! One match, and who sits in it.

use std::time::Instant;

use hitofude_shooter_net::protocol::{Member, Snapshot};
use hitofude_shooter_net::{Budget, Feed};
use hitofude_shooter_sim::{Bot, BySeat, History, Hit, Inputs, Mode, Santa, Seat, Tick, World};

use crate::lobby::PlayerId;

const BOT_NAMES: BySeat<&str> =
    BySeat(["Dasher", "Dancer", "Prancer", "Vixen", "Comet", "Cupid", "Donner", "Blitzen"]);

enum Driver {
    Bot(Bot),
    Present(PlayerId, Box<Feed>),
    /// His Santa is off the field, so that nobody scores on him.
    Away(PlayerId, Option<Santa>),
}

struct Occupant {
    name: String,
    driver: Driver,
    wants_rematch: bool,
}

pub(crate) struct Room {
    pub world: World,
    history: History,
    occupants: BySeat<Option<Occupant>>,
    /// These belong to the seats and the room, so that coming back under a new name renews neither.
    pub chat: BySeat<Budget>,
    rosters: Budget,
    /// The roster has changed since it was last sent.
    pub changed: bool,
}

impl Room {
    pub fn new(now: Instant, mode: Mode, tick: Tick) -> Self {
        Self {
            world: World::new(mode, tick),
            history: History::default(),
            occupants: BySeat::default(),
            chat: BySeat(std::array::from_fn(|_| Budget::new(now, 0.5, 5.0))),
            rosters: Budget::new(now, 3.0, 4.0),
            changed: false,
        }
    }

    /// An empty seat, or else a bot's.
    pub fn open_seat(&self) -> Option<Seat> {
        let is_bots = |it: &Occupant| matches!(it.driver, Driver::Bot(_));
        let mut seats = self.world.mode.seats();
        let empty = seats.clone().find(|&seat| self.occupants[seat].is_none());
        empty.or_else(|| seats.find(|&seat| self.occupants[seat].as_ref().is_some_and(is_bots)))
    }

    pub fn seat_player(&mut self, seat: Seat, player: PlayerId, name: &str, feed: Feed) {
        self.occupy(seat, name, Driver::Present(player, Box::new(feed)));
    }

    pub fn seat_bot(&mut self, seat: Seat, seed: u64) {
        self.occupy(seat, &format!("{} (bot)", BOT_NAMES[seat]), Driver::Bot(Bot::new(seat, seed)));
    }

    pub fn vacate(&mut self, seat: Seat) {
        self.occupants[seat] = None;
        self.world.leave(seat);
    }

    /// Holds the seat of a player whose connection has dropped.
    pub fn hold(&mut self, seat: Seat) {
        if let Some(Occupant { driver, .. }) = &mut self.occupants[seat]
            && let Driver::Present(player, _) = *driver
        {
            *driver = Driver::Away(player, self.world.santas[seat].take());
        }
    }

    /// Puts him back where he stood, on a new connection.
    pub fn resume(&mut self, seat: Seat, feed: Feed) {
        self.hold(seat);
        if let Some(Occupant { driver, .. }) = &mut self.occupants[seat]
            && let Driver::Away(player, santa) = *driver
        {
            (*driver, self.world.santas[seat]) = (Driver::Present(player, Box::new(feed)), santa);
        }
    }

    /// Returns whether the vote counted. Bots always agree.
    pub fn vote_for_rematch(&mut self, seat: Seat) -> bool {
        let is_open = self.world.mode == Mode::Duel && self.world.is_over();
        let Some(voter) = self.occupants[seat].as_mut().filter(|it| is_open && !it.wants_rematch)
        else {
            return false;
        };
        voter.wants_rematch = true;
        let agrees = |it: &Occupant| it.wants_rematch || matches!(it.driver, Driver::Bot(_));
        if self.occupants.taken().all(|(_, occupant)| agrees(occupant)) {
            self.occupants.taken_mut().for_each(|(_, occupant)| occupant.wants_rematch = false);
            self.world.rematch();
        }
        true
    }

    pub fn feed(&mut self, seat: Seat) -> Option<&mut Feed> {
        match &mut self.occupants[seat].as_mut()?.driver {
            Driver::Present(_, feed) => Some(feed),
            _ => None,
        }
    }

    /// Those who are away too.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.occupants.taken().filter_map(|(_, occupant)| match occupant.driver {
            Driver::Present(player, _) | Driver::Away(player, _) => Some(player),
            Driver::Bot(_) => None,
        })
    }

    /// The roster, if it has changed and may be sent again.
    pub fn take_roster(&mut self, now: Instant) -> Option<BySeat<Option<Member>>> {
        let is_due = self.changed && self.rosters.spend(now);
        self.changed &= !is_due;
        is_due.then(|| self.roster())
    }

    fn roster(&self) -> BySeat<Option<Member>> {
        BySeat(self.occupants.0.each_ref().map(|occupant| {
            occupant.as_ref().map(|it| Member {
                name: it.name.clone(),
                away: matches!(it.driver, Driver::Away(..)),
                wants_rematch: it.wants_rematch,
            })
        }))
    }

    /// Steps once, gives `send` the snapshots that are due, and returns the hits.
    pub fn step(
        &mut self,
        lag_compensation: bool,
        mut send: impl FnMut(PlayerId, Snapshot),
    ) -> Vec<Hit> {
        let (mut inputs, tick) = (Inputs::default(), self.world.tick.after(1));
        for (seat, occupant) in self.occupants.taken_mut() {
            inputs[seat] = match &mut occupant.driver {
                Driver::Bot(bot) => bot.decide(&self.world),
                Driver::Present(_, feed) => feed.take_input(tick),
                Driver::Away(..) => continue,
            };
            if let Some(throw) = inputs[seat].throw.as_mut().filter(|_| !lag_compensation) {
                throw.view_delay = 0;
            }
        }
        let hits = self.world.step(&inputs, &mut self.history);
        for (_, occupant) in self.occupants.taken_mut() {
            if let Driver::Present(player, feed) = &mut occupant.driver
                && let Some(snapshot) = feed.snapshot(&self.world, &hits)
            {
                send(*player, snapshot);
            }
        }
        hits
    }

    /// A name that another has gets a number, so that nobody can chat as someone else.
    fn occupy(&mut self, seat: Seat, name: &str, driver: Driver) {
        self.vacate(seat);
        let is_free = |name: &String| self.occupants.taken().all(|(_, other)| other.name != *name);
        let mut names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        let name = names.find(is_free).unwrap_or_default();
        self.occupants[seat] = Some(Occupant { name, driver, wants_rematch: false });
        self.world.enter(seat);
    }
}
