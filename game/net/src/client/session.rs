//! The client's state for one match, from being given a seat until leaving it.

use super::prediction::Prediction;
use crate::protocol::SeatAssignment;
use crate::{Lockstep, Outcome};

#[derive(Debug)]
pub(super) enum Session {
    /// The player has a seat in a Santa match, but no snapshot has arrived yet.
    AwaitingSnapshot(SeatAssignment),
    Predicted(SeatAssignment, Box<Prediction>),
    /// A lockstep match, and the last outcome that was reported as an event.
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
