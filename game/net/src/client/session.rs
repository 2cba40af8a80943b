//! A player's seat in one match, of either kind.

use super::prediction::Prediction;
use crate::protocol::SeatAssignment;
use crate::{Lockstep, Outcome};

#[derive(Debug)]
pub(super) enum Session {
    /// Seated, and waiting for the first snapshot.
    AwaitingSnapshot(SeatAssignment),
    Predicted(SeatAssignment, Box<Prediction>),
    /// With the outcome that was last told.
    Lockstep(Box<Lockstep>, Option<Outcome>),
}

impl Session {
    pub fn assignment(&self) -> Option<SeatAssignment> {
        match self {
            Self::AwaitingSnapshot(assignment) | Self::Predicted(assignment, _) => {
                Some(*assignment)
            }
            Self::Lockstep(..) => None,
        }
    }
}
