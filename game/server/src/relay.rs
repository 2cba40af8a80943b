//! A lockstep match. The server does not simulate it, and only relays packets between its players.

use std::time::Instant;

use hitofude_shooter_net::protocol::LockstepPacket;
use hitofude_shooter_net::{Lockstep, SyncMode};
use hitofude_shooter_sim::ricochet::{ShipBot, Side};

#[derive(Default)]
pub(crate) struct Relay {
    /// The session id that each side's packets must carry, or `None` until that side is seated.
    session_ids: [Option<u8>; 2],
    /// A bot that plays the second side. It runs its own [`Lockstep`], exactly as a client would.
    bot: Option<Box<(Lockstep, ShipBot)>>,
}

impl Relay {
    /// Gives a side to a player. This begins a new match, so it also restarts the bot's.
    pub fn seat_player(&mut self, now: Instant, side: Side, session_id: u8) {
        self.session_ids[side as usize] = Some(session_id);
        self.bot.iter_mut().for_each(|bot| bot.0 = bot_end(now));
    }

    pub fn seat_bot(&mut self, now: Instant, seed: u64) {
        self.bot = Some(Box::new((bot_end(now), ShipBot::new(seed))));
    }

    /// Returns the packet to send to the other side, with that side's session id. Returns `None` if
    /// the packet is from an earlier match, or if the other side is the bot, which receives it
    /// here.
    pub fn forward(
        &mut self,
        now: Instant,
        from: Side,
        packet: LockstepPacket,
    ) -> Option<LockstepPacket> {
        self.session_ids[from as usize].filter(|&session_id| session_id == packet.session_id)?;
        if let Some(bot) = &mut self.bot {
            bot.0.receive(now, &LockstepPacket { session_id: 0, ..packet });
            return None;
        }
        Some(LockstepPacket { session_id: self.session_ids[from.other() as usize]?, ..packet })
    }

    /// Runs the bot, if there is one, and returns its packet for the first side when one is due.
    pub fn step(&mut self, now: Instant) -> Option<LockstepPacket> {
        let (lockstep, ship_bot) = &mut **self.bot.as_mut()?;
        lockstep.set_input_from_bot(ship_bot);
        lockstep.take_hits();
        Some(LockstepPacket {
            session_id: self.session_ids[Side::First as usize]?,
            ..lockstep.update(now)?
        })
    }
}

fn bot_end(now: Instant) -> Lockstep {
    Lockstep::new(now, Side::Second, 0, SyncMode::Rollback)
}
