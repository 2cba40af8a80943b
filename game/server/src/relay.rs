//! A lockstep match, of which the server knows only who plays whom.

use std::time::Instant;

use hitofude_shooter_net::Lockstep;
use hitofude_shooter_net::protocol::LockstepPacket;
use hitofude_shooter_sim::ricochet::{ShipBot, Side};

#[derive(Default)]
pub(crate) struct Relay {
    /// By side: what that player's datagrams must carry, once he is seated.
    session_ids: [Option<u8>; 2],
    /// It plays the second side, as one more client would.
    bot: Option<Box<(Lockstep, ShipBot)>>,
}

impl Relay {
    /// This starts a new match.
    pub fn seat_player(&mut self, now: Instant, side: Side, session_id: u8) {
        self.session_ids[side as usize] = Some(session_id);
        self.bot.iter_mut().for_each(|bot| bot.0 = Lockstep::new(now, Side::Second, 0));
    }

    pub fn seat_bot(&mut self, now: Instant, seed: u64) {
        self.bot = Some(Box::new((Lockstep::new(now, Side::Second, 0), ShipBot::new(seed))));
    }

    /// Gives the datagram for the other side, unless it is from an earlier match or the bot has taken it.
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

    /// Lets the bot play, and gives its datagram for the first side.
    pub fn step(&mut self, now: Instant) -> Option<LockstepPacket> {
        let (lockstep, ship_bot) = &mut **self.bot.as_mut()?;
        lockstep.set_input_from_bot(ship_bot);
        Some(LockstepPacket {
            session_id: self.session_ids[Side::First as usize]?,
            ..lockstep.update(now)?
        })
    }
}
