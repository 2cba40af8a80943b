//! The pages of the overlay, which its key turns.

use crate::profile::Diagram;

/// What is shown behind the figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Page {
    Picture,
    Diagram(Diagram),
    Culling,
    WorstFrames,
    Memory,
}

impl Page {
    /// `None` after the last page.
    pub fn next(self) -> Option<Self> {
        match self {
            Self::Picture => Some(Self::Diagram(Diagram::Overdraw)),
            Self::Diagram(Diagram::Overdraw) => Some(Self::Diagram(Diagram::DrawCalls)),
            Self::Diagram(_) => Some(Self::Culling),
            Self::Culling => Some(Self::WorstFrames),
            Self::WorstFrames => Some(Self::Memory),
            Self::Memory => None,
        }
    }
}
