//! A Santa match, which the server simulates with authority, and the source of each Santa's input.

use hitofude_shooter_net::ClientProxy;
use hitofude_shooter_net::protocol::{SeatAssignment, Snapshot};
use hitofude_shooter_sim::{
    BySeat, History, Hit, Inputs, Mode, Santa, SantaBot, Seat, Tick, World,
};

enum Controller {
    Bot(SantaBot),
    Connected(Box<ClientProxy>),
    /// The player's connection has dropped. His Santa is kept here, off the field, so that nobody
    /// can score on him.
    Disconnected(Option<Santa>),
}

pub(crate) struct AuthoritativeMatch {
    pub world: World,
    history: History,
    controllers: BySeat<Option<Controller>>,
}

impl AuthoritativeMatch {
    pub fn new(mode: Mode, tick: Tick) -> Self {
        Self {
            world: World::new(mode, tick),
            history: History::default(),
            controllers: BySeat::default(),
        }
    }

    /// Gives a seat to a connected player. One who is reconnecting is put back where he stood.
    pub fn seat_player(&mut self, assignment: SeatAssignment) {
        let seat = assignment.seat;
        match self.controllers[seat]
            .replace(Controller::Connected(Box::new(ClientProxy::new(assignment))))
        {
            Some(Controller::Disconnected(santa)) => self.world.santas[seat] = santa,
            Some(Controller::Connected(_)) => {}
            _ => self.world.spawn(seat),
        }
    }

    pub fn seat_bot(&mut self, seat: Seat, seed: u64) {
        self.controllers[seat] = Some(Controller::Bot(SantaBot::new(seat, seed)));
        self.world.spawn(seat);
    }

    pub fn vacate(&mut self, seat: Seat) {
        self.controllers[seat] = None;
        self.world.remove_player(seat);
    }

    /// Takes a disconnected player's Santa off the field, and keeps his seat and his score.
    pub fn hold_seat(&mut self, seat: Seat) {
        if let Some(controller @ Controller::Connected(_)) = &mut self.controllers[seat] {
            *controller = Controller::Disconnected(self.world.santas[seat].take());
        }
    }

    pub fn proxy(&mut self, seat: Seat) -> Option<&mut ClientProxy> {
        if let Controller::Connected(proxy) = self.controllers[seat].as_mut()? {
            Some(proxy)
        } else {
            None
        }
    }

    /// Advances by one tick, calls `send` with each snapshot that is due, and returns the tick's
    /// hits.
    pub fn step(
        &mut self,
        lag_compensation: bool,
        mut send: impl FnMut(Seat, Snapshot),
    ) -> Vec<Hit> {
        let (mut inputs, tick) = (Inputs::default(), self.world.tick.after(1));
        for (seat, controller) in self.controllers.occupied_mut() {
            inputs[seat] = match controller {
                Controller::Bot(bot) => bot.decide(&self.world),
                Controller::Connected(proxy) => proxy.take_input(tick),
                Controller::Disconnected(_) => continue,
            };
            if let Some(throw) = inputs[seat].throw.as_mut().filter(|_| !lag_compensation) {
                throw.view_delay = 0;
            }
        }
        let hits = self.world.step(&inputs, &mut self.history);
        for (seat, controller) in self.controllers.occupied_mut() {
            if let Controller::Connected(proxy) = controller
                && let Some(snapshot) = proxy.snapshot(&self.world, &hits)
            {
                send(seat, snapshot);
            }
        }
        hits
    }
}
