//! What a client gives the game to draw in the Santa modes.

use hitofude_shooter_sim::{BySeat, Point, Present, Seat, World};

/// The match at one instant, as the local player should see it.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The local player's seat.
    pub seat: Seat,
    /// A world in which the local Santa and all presents are predicted, the other Santas are
    /// `view_delay` ticks in the past, and the scores are the server's latest.
    pub world: World,
    /// The interpolation factor, from 0 at the tick before `world`'s to 1 at `world`'s own tick.
    pub fraction: f32,
    /// Where to draw each Santa, in pixels. This includes the interpolation and any correction that
    /// is still fading out.
    pub positions: BySeat<[f32; 2]>,
    /// How many ticks in the past the other Santas are shown.
    pub view_delay: u32,
    /// How many ticks a new input waits before it takes effect. It is 0 unless the link is slow.
    pub input_delay: u32,
    /// Whether the other Santas are extrapolated, because there is no snapshot to interpolate
    /// towards.
    pub extrapolated: bool,
}

impl Frame {
    /// Returns where to draw a present, in pixels, and how many ticks it has flown for.
    pub fn present_position(&self, present: &Present) -> ([f32; 2], f32) {
        let ticks = self.world.tick.since(present.id.fired) as f32;
        let behind = (1.0 - self.fraction).min(ticks);
        let [position, velocity] = [present.position, present.velocity].map(Point::to_pixels);
        ([0, 1].map(|axis| position[axis] - velocity[axis] * behind), ticks - behind)
    }
}

/// The centres of the Santas' hit boxes, for the debug overlay.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitBoxes {
    /// The positions in the server's latest snapshot.
    pub server: BySeat<Option<Point>>,
    /// The positions that the server tests shots against at the predicted tick. For the others,
    /// that is for the local player's shots. For the local player, it is for the latest shot of
    /// theirs.
    pub rewound: BySeat<Option<Point>>,
}

/// Running totals of one match's snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SnapshotStats {
    /// The snapshots that were applied.
    pub snapshots: u64,
    /// The snapshots that were lost, overtaken or never sent, assuming 30 a second.
    pub missed: u64,
    /// The snapshots in which the local Santa differed from his prediction.
    pub corrections: u64,
    /// The snapshots that were ignored, because a newer one had arrived or their baseline was gone.
    pub stale: u64,
}
