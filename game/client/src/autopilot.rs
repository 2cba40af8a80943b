//! `--bots`: a bot that plays instead of the player.

use hitofude_shooter_net::{Client, Frame};
use hitofude_shooter_sim::ricochet::ShipBot;
use hitofude_shooter_sim::{Input, SantaBot};

/// Plays whichever game and seat the player is given.
pub struct Autopilot {
    seed: u64,
    santa_bot: Option<SantaBot>,
    ship_bot: ShipBot,
}

impl Autopilot {
    pub fn new(seed: u64) -> Self {
        Self { seed, santa_bot: None, ship_bot: ShipBot::new(seed) }
    }

    pub fn decide(&mut self, frame: &Frame) -> Input {
        self.santa_bot.take_if(|santa_bot| santa_bot.seat() != frame.seat);
        self.santa_bot
            .get_or_insert_with(|| SantaBot::new(frame.seat, self.seed))
            .decide(&frame.world)
    }

    /// Sets the ship's input in a Ricochet match, and does nothing otherwise. Call it every frame.
    pub fn control_ship(&mut self, client: &mut Client) {
        client
            .lockstep_mut()
            .into_iter()
            .for_each(|lockstep| lockstep.set_input_from_bot(&mut self.ship_bot));
    }
}
