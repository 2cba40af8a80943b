//! What one player saw, judged from the drawn positions alone. It is told nothing of any hit.

use std::collections::{HashMap, HashSet};

use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::rules::{PRESENT_BOX, SANTA_BOX};
use hitofude_shooter_sim::{Present, Seat, ShotId};

#[derive(Default)]
pub struct FrameObserver {
    /// His own presents, as the last frame drew them.
    in_flight: Vec<(Present, [f32; 2])>,
    /// Every throw of his whose flight has ended on his screen.
    pub shots: HashSet<ShotId>,
    /// Those that he saw touch someone, and whom: several, if they stood together.
    pub hits: HashMap<ShotId, Vec<Seat>>,
    pub frames: u64,
    pub extrapolated: u64,
    pub view_delays: u64,
}

impl FrameObserver {
    /// Call it for every tick.
    pub fn observe(&mut self, frame: &Frame) {
        self.frames += 1;
        self.extrapolated += u64::from(frame.extrapolated);
        self.view_delays += u64::from(frame.view_delay);
        let own = frame.world.presents.iter().filter(|present| present.id.owner == frame.seat);
        let drawn: Vec<_> =
            own.map(|present| (*present, frame.present_position(present).0)).collect();
        for (present, last) in std::mem::replace(&mut self.in_flight, drawn) {
            let still = self.in_flight.iter().find(|(other, _)| other.id == present.id);
            // One that has vanished is judged where it was heading.
            let velocity = present.velocity.to_pixels();
            let position = still.map_or([0, 1].map(|axis| last[axis] + velocity[axis]), |it| it.1);
            let total_size = (SANTA_BOX + PRESENT_BOX).to_pixels();
            let touches = |seat: &Seat| {
                (0..2).all(|axis| {
                    2.0 * (frame.positions[*seat][axis] - position[axis]).abs() < total_size[axis]
                })
            };
            let others =
                frame.world.santas.occupied().map(|(seat, _)| seat).filter(|&it| it != frame.seat);
            let touched: Vec<_> = others.filter(touches).collect();
            if !touched.is_empty() {
                self.hits.entry(present.id).or_insert(touched);
            }
            self.shots.extend(still.is_none().then_some(present.id));
        }
    }
}
