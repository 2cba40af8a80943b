//! The settings that a server is started with.

use hitofude_shooter_sim::Tick;

/// How a server runs.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Players whose seats are being held count too.
    pub max_players: usize,
    /// Off only to measure what it gains.
    pub lag_compensation: bool,
    /// Decides what bots do.
    pub seed: u64,
    /// Where the count of ticks starts.
    pub first_tick: Tick,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_players: 256, lag_compensation: true, seed: 0, first_tick: Tick(0) }
    }
}
