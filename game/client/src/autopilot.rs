//! A bot in the player's place.

use hitofude_shooter_net::{Client, Frame};
use hitofude_shooter_sim::ricochet::ShipBot;
use hitofude_shooter_sim::{Input, SantaBot};

/// A bot that plays whichever seat it is given.
pub struct Autopilot {
    seed: u64,
    bot: Option<SantaBot>,
    pilot: ShipBot,
}

impl Autopilot {
    pub fn new(seed: u64) -> Self {
        Self { seed, bot: None, pilot: ShipBot::new(seed) }
    }

    pub fn decide(&mut self, frame: &Frame) -> Input {
        self.bot.take_if(|bot| bot.seat() != frame.seat);
        self.bot.get_or_insert_with(|| SantaBot::new(frame.seat, self.seed)).decide(&frame.world)
    }

    /// Call it each frame. It does nothing outside Ricochet.
    pub fn steer(&mut self, client: &mut Client) {
        client
            .lockstep_mut()
            .into_iter()
            .for_each(|lockstep| lockstep.set_input_from_bot(&mut self.pilot));
    }
}
