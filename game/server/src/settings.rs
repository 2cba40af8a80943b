//! The settings that a server is started with.

use std::num::NonZeroUsize;

use hitofude_shooter_sim::Tick;

/// The settings of a [`Server`](crate::Server).
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The most players at once, including those whose seats are being held.
    pub max_players: usize,
    /// The most of those who may come from one IPv4 address, or from one IPv6 network of 64 bits.
    pub max_per_address: usize,
    /// The threads that a [`UdpServer`](crate::UdpServer) may share its work among.
    pub threads: NonZeroUsize,
    /// Whether shots are tested against what their thrower saw. Only the lab turns this off, to
    /// measure what it gains.
    pub lag_compensation: bool,
    /// Seeds the bots' decisions.
    pub seed: u64,
    /// The tick that the server starts at. Tests set it to just before the count wraps.
    pub first_tick: Tick,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_players: 256,
            max_per_address: 16,
            threads: NonZeroUsize::MIN,
            lag_compensation: true,
            seed: 0,
            first_tick: Tick(0),
        }
    }
}
