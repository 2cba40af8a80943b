//! A match that the server decides: its world, and what drives each Santa.

use hitofude_shooter_net::ClientProxy;
use hitofude_shooter_net::protocol::{SeatAssignment, Snapshot};
use hitofude_shooter_sim::{
    BySeat, History, Hit, Inputs, Mode, Santa, SantaBot, Seat, Tick, World,
};

enum Driver {
    Bot(SantaBot),
    Present(Box<ClientProxy>),
    /// His Santa is off the field, so that nobody scores on him.
    Away(Option<Santa>),
}

pub(crate) struct Referee {
    pub world: World,
    history: History,
    drivers: BySeat<Option<Driver>>,
}

impl Referee {
    pub fn new(mode: Mode, tick: Tick) -> Self {
        Self {
            world: World::new(mode, tick),
            history: History::default(),
            drivers: BySeat::default(),
        }
    }

    /// A player who was there already, on another connection, is put back where he stood.
    pub fn seat_player(&mut self, assignment: SeatAssignment) {
        let seat = assignment.seat;
        match self.drivers[seat].replace(Driver::Present(Box::new(ClientProxy::new(assignment)))) {
            Some(Driver::Away(santa)) => self.world.santas[seat] = santa,
            Some(Driver::Present(_)) => {}
            _ => self.world.spawn(seat),
        }
    }

    pub fn seat_bot(&mut self, seat: Seat, seed: u64) {
        self.drivers[seat] = Some(Driver::Bot(SantaBot::new(seat, seed)));
        self.world.spawn(seat);
    }

    pub fn vacate(&mut self, seat: Seat) {
        self.drivers[seat] = None;
        self.world.remove_player(seat);
    }

    /// Holds the seat of a player whose connection has dropped.
    pub fn hold(&mut self, seat: Seat) {
        if let Some(driver @ Driver::Present(_)) = &mut self.drivers[seat] {
            *driver = Driver::Away(self.world.santas[seat].take());
        }
    }

    pub fn proxy(&mut self, seat: Seat) -> Option<&mut ClientProxy> {
        if let Driver::Present(proxy) = self.drivers[seat].as_mut()? { Some(proxy) } else { None }
    }

    /// Steps once, gives `send` the snapshots that are due, and returns the hits.
    pub fn step(
        &mut self,
        lag_compensation: bool,
        mut send: impl FnMut(Seat, Snapshot),
    ) -> Vec<Hit> {
        let (mut inputs, tick) = (Inputs::default(), self.world.tick.after(1));
        for (seat, driver) in self.drivers.occupied_mut() {
            inputs[seat] = match driver {
                Driver::Bot(bot) => bot.decide(&self.world),
                Driver::Present(proxy) => proxy.take_input(tick),
                Driver::Away(_) => continue,
            };
            if let Some(throw) = inputs[seat].throw.as_mut().filter(|_| !lag_compensation) {
                throw.view_delay = 0;
            }
        }
        let hits = self.world.step(&inputs, &mut self.history);
        for (seat, driver) in self.drivers.occupied_mut() {
            if let Driver::Present(proxy) = driver
                && let Some(snapshot) = proxy.snapshot(&self.world, &hits)
            {
                send(seat, snapshot);
            }
        }
        hits
    }
}
