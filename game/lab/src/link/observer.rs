//! Works out which hits one player saw, from nothing but the positions that his client would draw.
//! It never reads the hits that the client or the server report, so it is an independent check.

use std::collections::{HashMap, HashSet};

use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::rules::{PRESENT_BOX, SANTA_BOX};
use hitofude_shooter_sim::{Present, Seat, ShotId};

#[derive(Default)]
pub struct FrameObserver {
    /// The player's own presents, each with where the previous frame drew it, in pixels.
    in_flight: Vec<(Present, [f32; 2])>,
    /// Every throw of the player's whose flight has ended on his screen.
    pub shots: HashSet<ShotId>,
    /// The throws that he saw touch a Santa, with every Santa that each touched at that moment.
    pub hits: HashMap<ShotId, Vec<Seat>>,
    pub frames: u64,
    pub extrapolated: u64,
    /// The sum of every frame's view delay, in ticks.
    pub view_delays: u64,
    pub longest_input_delay: u32,
}

impl FrameObserver {
    /// Examines one frame. It must be called for every tick.
    pub fn observe(&mut self, frame: &Frame) {
        self.frames += 1;
        self.extrapolated += u64::from(frame.extrapolated);
        self.view_delays += u64::from(frame.view_delay);
        self.longest_input_delay = self.longest_input_delay.max(frame.input_delay);
        let own = frame.world.presents.iter().filter(|present| present.id.owner == frame.seat);
        let drawn: Vec<_> =
            own.map(|present| (*present, frame.present_position(present).0)).collect();
        for (present, last) in std::mem::replace(&mut self.in_flight, drawn) {
            let still = self.in_flight.iter().find(|(other, _)| other.id == present.id);
            // A present that has vanished is tested at the position that it would have reached.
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
