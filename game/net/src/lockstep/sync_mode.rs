//! The two ways of keeping a Ricochet match in step.

/// What a player's game does when the other's input for a tick has not arrived. Each player chooses
/// for himself, and the choice costs his opponent nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SyncMode {
    /// It guesses the input, and plays those ticks again if the guess was wrong.
    #[default]
    Rollback,
    /// It waits. To make that rare, the player's own inputs take effect later.
    Lockstep,
}

impl SyncMode {
    /// The most ticks that may rest on a guess, beyond which the match waits.
    pub(super) fn max_prediction(self) -> u32 {
        match self {
            Self::Rollback => 30,
            Self::Lockstep => 0,
        }
    }
}
