//! Presents in flight, and their hits.

use serde::{Deserialize, Serialize};

use crate::{Point, Seat, Tick};

/// Names a throw. A predicted throw has the same id as the server's, so it is never shown twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct ShotId {
    /// Who threw.
    pub owner: Seat,
    /// When.
    pub fired: Tick,
}

/// A present in flight. It flies straight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Present {
    /// Which throw it is.
    pub id: ShotId,
    /// The centre of its hit box.
    pub position: Point,
    /// In units a tick.
    pub velocity: Point,
    /// It is tested against where the others stood this many ticks ago.
    pub view_delay: u8,
}

/// A present that reached a Santa.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Hit {
    /// Which throw it was.
    pub id: ShotId,
    /// Whom it hit.
    pub victim: Seat,
    /// Where the present was.
    pub position: Point,
    /// False between rounds.
    pub scored: bool,
}
