//! Presents in flight, and their hits.

use serde::{Deserialize, Serialize};

use crate::{Point, Seat, Tick};

/// Identifies a throw. A predicted throw gets the same id as the server gives it, so a client never
/// shows one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct ShotId {
    /// The thrower's seat.
    pub owner: Seat,
    /// The tick in which the present was thrown.
    pub fired: Tick,
}

/// A present in flight. It flies in a straight line at a constant speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Present {
    /// The throw that launched it.
    pub id: ShotId,
    /// The centre of its hit box, in units.
    pub position: Point,
    /// Its velocity, in units a tick.
    pub velocity: Point,
    /// For lag compensation, the present is tested against where the other Santas stood this many
    /// ticks earlier.
    pub view_delay: u8,
}

/// A present that has hit a Santa.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Hit {
    /// The throw that launched the present.
    pub id: ShotId,
    /// The seat of the Santa who was hit.
    pub victim: Seat,
    /// The present's centre when it hit, in units.
    pub position: Point,
    /// Whether the hit earned points. Hits between rounds do not.
    pub scored: bool,
}
