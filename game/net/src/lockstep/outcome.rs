//! The ways in which a lockstep match can stop.

use hitofude_shooter_sim::ricochet::StateHash;

/// Why a lockstep match has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The match was played to its end.
    Finished,
    /// The other player's inputs stopped arriving.
    TimedOut,
    /// The other player left, or the connection to the server closed.
    Abandoned,
    /// The two simulations have diverged. This holds the other player's hash that showed it.
    Desync(StateHash),
}
