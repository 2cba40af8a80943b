//! The server's end of one player's Santa match. It buffers his inputs and makes his snapshots.

use std::collections::VecDeque;
use std::time::Duration;

use hitofude_shooter_sim::{History, Hit, Input, PIXEL, Point, Tick, WalkDirection, World};

use crate::client::INTERPOLATION_DELAY;
use crate::protocol::{InputPacket, InputTiming, Malformed, SeatAssignment, Snapshot};
use crate::ticks_in;

/// A player is told only about what lies within this many units of him along x. That is further
/// than he can see or throw.
const INTEREST_RADIUS: i32 = 1200 * PIXEL;

/// For how many ticks a player keeps walking in his last direction when his inputs stop arriving.
const MAX_REPEATED_INPUTS: u8 = 10;

/// The ticks between two snapshots: normally, under heavy loss, and once the client has been silent
/// for a second.
const SNAPSHOT_INTERVALS: [i32; 3] = [2, 4, 12];

/// The most hits in one snapshot.
const MAX_HITS: usize = 8;

/// How many ticks a throw's view delay may exceed what the measured latency explains. This allows
/// for jitter and slow frames.
const VIEW_DELAY_TOLERANCE: f64 = 4.0;

/// At most this many ticks of an input's earliness count towards the view delay that is allowed, so
/// a client cannot earn more rewinding by running far ahead.
const MAX_LEAD: f64 = 8.0;

/// Stands for one connected player on the server. Its memory is bounded, whatever he sends.
#[derive(Debug)]
pub struct ClientProxy {
    assignment: SeatAssignment,
    /// A ring buffer of inputs, indexed by tick. It holds one input for each tick, so sending more
    /// gains a client nothing.
    inputs: [Option<(Tick, Input)>; History::LENGTH as usize],
    /// The tick of the newest input that has been buffered.
    newest: Option<Tick>,
    last_direction: WalkDirection,
    /// The number of ticks in a row whose input has not arrived in time.
    missed: u8,
    /// The newest tick in the latest input packet, and how many ticks early that packet arrived.
    input_timing: Option<(Tick, f64)>,
    /// A running mean of how many ticks early the input packets arrive.
    lead: f64,
    round_trip: Duration,
    heavy_loss: bool,
    /// The worlds that were sent and may still become a baseline, oldest first.
    sent: VecDeque<World>,
    /// The tick of the newest snapshot that the client has acknowledged.
    acknowledged: Option<Tick>,
    /// The recent hits that no acknowledged snapshot has carried, each with its tick.
    hits: VecDeque<(Tick, Hit)>,
    late_inputs: u64,
}

impl ClientProxy {
    /// Creates the proxy for a player who has just been given a seat.
    pub fn new(assignment: SeatAssignment) -> Self {
        Self {
            assignment,
            inputs: [None; _],
            newest: None,
            last_direction: WalkDirection::NONE,
            missed: u8::MAX,
            input_timing: None,
            lead: MAX_LEAD / 2.0,
            round_trip: Duration::ZERO,
            heavy_loss: false,
            sent: VecDeque::new(),
            acknowledged: None,
            hits: VecDeque::new(),
            late_inputs: 0,
        }
    }

    /// Updates the transport's measurements, which limit the view delay and set the snapshot rate.
    pub fn set_link_stats(&mut self, round_trip: Duration, heavy_loss: bool) {
        (self.round_trip, self.heavy_loss) = (round_trip, heavy_loss);
    }

    /// Handles an input packet that arrived `fraction` of a tick after the server stepped tick
    /// `now`. The first input to arrive for a tick is the one that counts.
    ///
    /// # Errors
    /// If the packet is inconsistent: see [`InputPacket::inputs`].
    pub fn receive(
        &mut self,
        packet: &InputPacket,
        now: Tick,
        fraction: f64,
    ) -> Result<(), Malformed> {
        let inputs = packet.inputs()?;
        if packet.session_id != self.assignment.session_id {
            return Ok(());
        }
        let is_in_window = |tick: Tick| (1..History::LENGTH as i32).contains(&tick.since(now));
        for (tick, input) in inputs.filter(|&(tick, _)| is_in_window(tick)) {
            let slot = &mut self.inputs[(tick.0 % History::LENGTH) as usize];
            if slot.is_none_or(|(known, _)| known != tick) {
                *slot = Some((tick, input));
            }
            self.newest = Some(self.newest.filter(|it| it.since(tick) > 0).unwrap_or(tick));
        }
        let early = f64::from(packet.newest.since(now)) - fraction;
        self.input_timing = Some((packet.newest, early));
        self.lead += (early.clamp(0.0, MAX_LEAD) - self.lead) / 32.0;
        let acked_snapshot = packet.acked_snapshot();
        if self.acknowledged.is_none_or(|known| acked_snapshot.since(known) > 0)
            && self.sent.iter().rev().any(|world| world.tick == acked_snapshot)
        {
            self.acknowledged = Some(acked_snapshot);
        }
        Ok(())
    }

    /// Returns the player's input for `tick`, with any view delay limited to what his latency
    /// explains. If the input has not arrived, he keeps walking for a few ticks and throws nothing.
    pub fn take_input(&mut self, tick: Tick) -> Input {
        let slot = self.inputs[(tick.0 % History::LENGTH) as usize].take();
        let Some((_, mut input)) = slot.filter(|&(known, _)| known == tick) else {
            self.late_inputs += u64::from(self.missed < MAX_REPEATED_INPUTS);
            self.missed = self.missed.saturating_add(1);
            let direction = if self.missed <= MAX_REPEATED_INPUTS {
                self.last_direction
            } else {
                WalkDirection::NONE
            };
            return Input { direction, throw: None };
        };
        (self.last_direction, self.missed) = (input.direction, 0);
        if let Some(throw) = &mut input.throw {
            let plausible =
                ticks_in(self.round_trip) + self.lead + INTERPOLATION_DELAY + VIEW_DELAY_TOLERANCE;
            throw.view_delay = throw.view_delay.min(plausible as u8);
        }
        input
    }

    /// How many inputs were missing at their tick. Only the first ticks of a long gap are counted.
    pub fn late_inputs(&self) -> u64 {
        self.late_inputs
    }

    /// Returns a snapshot if one is due. Call it after every step, with that step's hits.
    pub fn snapshot(&mut self, world: &World, hits: &[Hit]) -> Option<Snapshot> {
        let (now, seat) = (world.tick, self.assignment.seat);
        let center = world.santas[seat].map_or(0, |santa| santa.position.x);
        let is_near = |at: Point| (at.x - center).abs() <= INTEREST_RADIUS;
        self.hits.extend(hits.iter().filter(|hit| is_near(hit.position)).map(|&hit| (now, hit)));
        let is_old = |tick: Tick| now.since(tick) >= History::LENGTH as i32;
        let is_acknowledged = |tick: Tick| {
            self.acknowledged.is_some_and(|acked_snapshot| acked_snapshot.since(tick) >= 0)
        };
        self.hits.retain(|&(tick, _)| !is_old(tick) && !is_acknowledged(tick));
        self.hits.drain(..self.hits.len().saturating_sub(MAX_HITS));
        // The client's acknowledgements only advance, so it needs no baseline before the latest.
        let is_spent = |sent: &mut World| is_old(sent.tick) || is_acknowledged(sent.tick.after(1));
        while self.sent.pop_front_if(is_spent).is_some() {}

        let silent = self.newest.is_some_and(is_old);
        let interval = SNAPSHOT_INTERVALS[if silent { 2 } else { usize::from(self.heavy_loss) }];
        if self.sent.back().is_some_and(|last| now.since(last.tick) < interval) {
            return None;
        }
        let mut visible = world.clone();
        visible.santas.0.iter_mut().for_each(|santa| _ = santa.take_if(|it| !is_near(it.position)));
        visible.presents.retain(|present| is_near(present.position));
        let baseline = self.sent.front().filter(|sent| Some(sent.tick) == self.acknowledged);
        let mut snapshot = Snapshot::new(self.assignment.session_id, &visible, baseline);
        snapshot.inputs_ahead = self.newest.map_or(0, |newest| newest.since(now).max(0) as u8);
        snapshot.hits = self.hits.iter().map(|&(_, hit)| hit).collect();
        snapshot.input_timing = self.input_timing.take().and_then(|(newest, early)| {
            Some(InputTiming {
                newest: newest.since(now).try_into().ok()?,
                early: (early * InputTiming::SUBTICKS) as i16,
            })
        });
        self.sent.push_back(visible);
        Some(snapshot)
    }
}
