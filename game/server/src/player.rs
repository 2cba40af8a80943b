//! What the server knows about a player. It outlives his connection while his seat is held.

use std::net::{IpAddr, Ipv6Addr};
use std::time::Instant;

use hitofude_shooter_net::protocol::Ticket;
use hitofude_shooter_sim::{Game, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlayerId(pub u64);

pub(crate) type RoomId = u64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PlayerState {
    Idle,
    /// He is waiting for a match. The time is when to offer him bots, and `None` once that is done.
    Queued(Game, Option<Instant>),
    Seated(RoomId, Seat),
}

/// Where a player connects from, as far as the cap on one address goes. Whoever has one IPv6 address
/// has its whole network of 64 bits, so that counts as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin(IpAddr);

impl From<IpAddr> for Origin {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

pub(crate) struct Player {
    pub origin: Origin,
    pub name: String,
    pub ticket: Ticket,
    pub state: PlayerState,
    /// Goes up by one, and wraps, each time that he is given a seat.
    pub session_id: u8,
    /// When his connection dropped, if his seat is being held.
    pub away_since: Option<Instant>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_is_one_origin_and_ipv4_addresses_inside_ipv6_are_not() {
        let is_same = |texts: [&str; 2]| {
            let [first, second] = texts.map(|it| Origin::from(it.parse::<IpAddr>().unwrap()));
            first == second
        };
        assert!(
            is_same(["2001:db8::1", "2001:db8::9:9"]) && is_same(["::ffff:127.0.0.2", "127.0.0.2"])
        );
        assert!(
            !is_same(["2001:db8::1", "2001:db8:0:1::1"])
                && !is_same(["::ffff:127.0.0.2", "::ffff:127.0.0.3"])
        );
    }
}
