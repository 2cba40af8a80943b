//! A lockstep match, of which the server knows only who plays whom.

use std::time::Instant;

use hitofude_shooter_net::Lockstep;
use hitofude_shooter_net::protocol::Turns;
use hitofude_shooter_sim::ricochet::{ShipBot, Side};

#[derive(Default)]
pub(crate) struct Relay {
    /// By side: what that player's datagrams must carry, once he is seated.
    stays: [Option<u8>; 2],
    /// It plays the second side, as one more client would.
    bot: Option<Box<(Lockstep, ShipBot)>>,
}

impl Relay {
    /// This starts a new match.
    pub fn seat_player(&mut self, now: Instant, side: Side, stay: u8) {
        self.stays[side as usize] = Some(stay);
        self.bot.iter_mut().for_each(|bot| bot.0 = Lockstep::new(now, Side::Second, 0));
    }

    pub fn seat_bot(&mut self, now: Instant, seed: u64) {
        self.bot = Some(Box::new((Lockstep::new(now, Side::Second, 0), ShipBot::new(seed))));
    }

    /// Gives the datagram for the other side, unless it is from an earlier match or the bot has taken it.
    pub fn pass(&mut self, now: Instant, from: Side, turns: Turns) -> Option<Turns> {
        self.stays[from as usize].filter(|&stay| stay == turns.stay)?;
        if let Some(bot) = &mut self.bot {
            bot.0.receive(now, &Turns { stay: 0, ..turns });
            return None;
        }
        Some(Turns { stay: self.stays[from.other() as usize]?, ..turns })
    }

    /// Lets the bot play, and gives its datagram for the first side.
    pub fn step(&mut self, now: Instant) -> Option<Turns> {
        let (lockstep, pilot) = &mut **self.bot.as_mut()?;
        lockstep.follow(pilot);
        Some(Turns { stay: self.stays[Side::First as usize]?, ..lockstep.update(now)? })
    }
}
