//! What a client shows.

use hitofude_shooter_sim::{BySeat, Point, Present, Seat, World};

/// One moment, as this player is to see it.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The player's own.
    pub seat: Seat,
    /// His Santa and all presents are predicted, other Santas are in the past, and the scores are
    /// the server's latest.
    pub world: World,
    /// How far the moment lies from the tick before the world's to the world's, from 0 to 1.
    pub fraction: f32,
    /// Where to draw each Santa, in pixels, with what is left of any correction.
    pub positions: BySeat<[f32; 2]>,
    /// Ticks that the other Santas lie in the past.
    pub view_delay: u32,
    /// They are dead-reckoned, for want of a snapshot to move towards.
    pub extrapolated: bool,
}

impl Frame {
    /// Where to draw a present, in pixels, and the ticks that it has flown.
    pub fn present_position(&self, present: &Present) -> ([f32; 2], f32) {
        let ticks = self.world.tick.since(present.id.fired) as f32;
        let behind = (1.0 - self.fraction).min(ticks);
        let [position, velocity] = [present.position, present.velocity].map(Point::to_pixels);
        ([0, 1].map(|axis| position[axis] - velocity[axis] * behind), ticks - behind)
    }
}

/// Where the centres of the hit boxes are, for the overlay.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitBoxes {
    /// In the server's latest snapshot.
    pub server: BySeat<Option<Point>>,
    /// Where the server tests shots at the predicted tick: this player's against the others, and
    /// the latest of theirs against him.
    pub rewound: BySeat<Option<Point>>,
}

/// Running totals for one match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SnapshotStats {
    /// Snapshots that were used.
    pub snapshots: u64,
    /// Snapshots at 30 a second that were lost, overtaken or not sent.
    pub missed: u64,
    /// Snapshots that showed the player's own Santa other than predicted.
    pub corrections: u64,
    /// Snapshots that came after a newer one.
    pub stale: u64,
}
