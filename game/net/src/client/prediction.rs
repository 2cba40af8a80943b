//! Client-side prediction. The client runs the rules ahead of the server. On each snapshot it
//! rewinds to the server's state and replays its own newer inputs.
//!
//! Prediction, interpolation and lag compensation share one [`History`]. Up to the newest snapshot
//! it holds the server's states. After that it holds the local player's prediction, and
//! extrapolated states for the others. The others are drawn from it at the view delay, and the
//! rules test the local player's shots at that same delay, so he hits what he sees.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use hitofude_shooter_sim::{
    BySeat, History, Hit, Input, Inputs, Point, Santa, ShotId, Tick, World,
};

use super::clock::{Clock, MAX_TICKS_AHEAD};
use super::smoothing::Smoothing;
use super::{Frame, HitBoxes, SnapshotStats};
use crate::protocol::{InputPacket, InputTiming, Malformed, SeatAssignment, Snapshot};
use crate::{QuicConnection, ticks_in};

/// For how many ticks past the newest snapshot the other players are assumed to keep walking.
const MAX_EXTRAPOLATION: i32 = 12;

/// A throw or a change of direction is sent in this many ticks in a row, in case a packet is lost.
const URGENT_TICKS: u32 = 3;

/// How many hits are remembered so that none is reported twice. It is more than can happen in a
/// second.
const REMEMBERED_HITS: usize = 64;

#[derive(Debug)]
pub(super) struct Prediction {
    assignment: SeatAssignment,
    /// When the first snapshot arrived, which is the zero of local time.
    started: Instant,
    /// The ticks from the first snapshot to the newest. The clock counts in these because, unlike a
    /// [`Tick`], they never wrap.
    newest_index: i64,
    clock: Clock,
    /// The worlds of recent snapshots, oldest first. They are the baselines of later snapshots.
    received: VecDeque<World>,
    predicted: World,
    history: History,
    /// The local inputs for the ticks after the newest snapshot's, up to the predicted tick.
    inputs: VecDeque<Input>,
    /// The local inputs for the ticks after that, which the input delay holds back.
    delayed: VecDeque<Input>,
    /// How many of the newest inputs only repeat the direction of the one before.
    ticks_since_change: u32,
    /// How many of `inputs` and `delayed` the server has received.
    acknowledged: usize,
    /// The newest tick in each recent input packet, and the local time at which it was sent.
    sent: VecDeque<(Tick, f64)>,
    smoothing: Smoothing,
    reported_hits: VecDeque<ShotId>,
    /// New hits, for the client to take and report.
    pub hits: VecDeque<Hit>,
    pub stats: SnapshotStats,
}

impl Prediction {
    /// Starts predicting from a match's first snapshot. Returns `None` for a delta snapshot,
    /// because there is no baseline to apply it to yet.
    pub fn start(
        now: Instant,
        assignment: SeatAssignment,
        snapshot: &Snapshot,
        round_trip: Duration,
    ) -> Result<Option<Self>, Malformed> {
        if snapshot.baseline().is_some() {
            return Ok(None);
        }
        let world = snapshot.apply(assignment.mode, None)?;
        let mut history = History::default();
        (0..History::LENGTH).for_each(|age| history.record(world.tick.before(age), world.santas));
        let mut prediction = Self {
            assignment,
            started: now,
            newest_index: 0,
            clock: Clock::new(ticks_in(round_trip), MAX_TICKS_AHEAD.into()),
            received: [world.clone()].into(),
            predicted: world,
            history,
            inputs: VecDeque::new(),
            delayed: VecDeque::new(),
            ticks_since_change: 0,
            acknowledged: 0,
            sent: VecDeque::new(),
            smoothing: Smoothing::default(),
            reported_hits: VecDeque::new(),
            hits: VecDeque::new(),
            stats: SnapshotStats::default(),
        };
        // An input for these first ticks could not reach the server in time, so they get none.
        prediction.advance(now, |_| Input::default());
        Ok(Some(prediction))
    }

    pub fn newest(&self) -> &World {
        &self.received[self.received.len() - 1]
    }

    /// Applies a snapshot, and predicts again from it. A stale snapshot is counted and ignored.
    pub fn receive(&mut self, now: Instant, snapshot: &Snapshot) -> Result<(), Malformed> {
        let (local, advance) = (self.local(now), snapshot.tick.since(self.newest().tick));
        let baseline =
            snapshot.baseline().map(|tick| self.received.iter().rfind(|it| it.tick == tick));
        if advance <= 0 || baseline.is_some_and(|found| found.is_none()) {
            self.stats.stale += 1;
            return Ok(());
        }
        let world = snapshot.apply(self.assignment.mode, baseline.flatten())?;
        let (before, seat) = (self.displayed_santas(0), self.assignment.seat);
        let expected = self.history.at(world.tick).map(|santas| santas[seat]);
        self.stats.corrections += u64::from(expected.is_some_and(|it| it != world.santas[seat]));
        self.stats.snapshots += 1;
        self.stats.missed += u64::from((advance.unsigned_abs() / 2).saturating_sub(1));
        self.newest_index += i64::from(advance);
        self.sync_clock(local, snapshot);

        let mut santas = world.santas;
        for age in 0..advance.unsigned_abs().min(Santa::MOVE_HISTORY + 1) {
            self.history.record(world.tick.before(age), santas);
            santas.occupied_mut().for_each(|(_, santa)| *santa = santa.rewound());
        }
        // No later snapshot has an older baseline than this one.
        let oldest = snapshot.baseline().unwrap_or(world.tick.before(History::LENGTH - 1));
        while self.received.pop_front_if(|old| oldest.since(old.tick) > 0).is_some() {}
        self.received.push_back(world.clone());
        snapshot.hits.iter().for_each(|&hit| self.report_hit(hit));

        let overtaken = (advance as usize).saturating_sub(self.inputs.len());
        self.delayed.drain(..self.delayed.len().min(overtaken));
        self.inputs.drain(..self.inputs.len().min(advance as usize));
        self.acknowledged = usize::from(snapshot.inputs_ahead);
        self.predicted = world;
        for at in 0..self.inputs.len() {
            self.step(self.inputs[at]);
        }
        self.smoothing.add_correction(local, &before, &self.displayed_santas(0));
        Ok(())
    }

    /// Steps the ticks that are due, and calls `decide` for the input of each.
    pub fn advance(&mut self, now: Instant, mut decide: impl FnMut(&Frame) -> Input) {
        let (local, before) = (self.local(now), self.displayed_santas(0));
        let due = self
            .clock
            .advance(local, (self.newest_index + i64::from(MAX_TICKS_AHEAD)) as f64 + 0.99);
        self.smoothing.add_correction(local, &before, &self.displayed_santas(0));
        while self.predicted_index() < due.floor() as i64 {
            let mut frame = self.frame_at(local, 1.0);
            frame.world.santas[frame.seat] = self.predicted.santa_after(frame.seat, &self.delayed);
            let mut input = decide(&frame);
            if let Some(throw) = &mut input.throw {
                throw.view_delay = self.clock.view_delay() as u8;
            }
            // The delay grows by repeating a direction, and shrinks by dropping one.
            let (held, wanted) = (self.delayed.len(), self.clock.input_delay() as usize);
            let repeat = Input { throw: None, ..input };
            let copies = if held < wanted {
                2
            } else {
                usize::from(held == wanted || input.throw.is_some())
            };
            let is_repeat = self
                .delayed
                .back()
                .or(self.inputs.back())
                .is_some_and(|last| input == Input { throw: None, ..*last });
            self.ticks_since_change =
                if is_repeat { self.ticks_since_change.saturating_add(1) } else { 0 };
            self.delayed.extend([input, repeat].into_iter().take(copies));
            let input = self.delayed.pop_front().unwrap_or_default();
            self.inputs.push_back(input);
            self.step(input);
        }
    }

    /// Returns an input packet if one is due. While prediction is waiting, it still returns one every
    /// 6 ticks, to acknowledge snapshots.
    ///
    /// On a link that loses nothing, an input that only repeats the one before waits for the next
    /// packet, which is still in time. That spares the server over a third of its packets.
    pub fn packet(&mut self, now: Instant, link: &QuicConnection) -> Option<InputPacket> {
        let can_wait = link.is_lossless() && self.ticks_since_change >= URGENT_TICKS;
        let period = if can_wait || link.has_heavy_loss() { 2 } else { 1 };
        let (local, newest) =
            (self.local(now), self.predicted.tick.after(self.delayed.len() as u32));
        if self
            .sent
            .back()
            .is_some_and(|&(tick, at)| newest.since(tick) < period && local < at + 6.0)
        {
            return None;
        }
        self.sent.drain(..usize::from(self.sent.len() == 2 * History::LENGTH as usize));
        self.sent.push_back((newest, local));
        let inputs: Vec<_> =
            self.inputs.iter().chain(&self.delayed).skip(self.acknowledged).copied().collect();
        Some(InputPacket::new(self.assignment.session_id, newest, self.newest().tick, &inputs))
    }

    pub fn frame(&self, now: Instant) -> Frame {
        let local = self.local(now);
        let fraction = self.clock.predicted(local) - self.predicted_index() as f64;
        self.frame_at(local, fraction.clamp(0.0, 1.0) as f32)
    }

    pub fn hit_boxes(&self) -> HitBoxes {
        let (seat, position) =
            (self.assignment.seat, |santa: Option<Santa>| santa.map(|it| it.position));
        let mut rewound = BySeat(self.displayed_santas(0).0.map(position));
        let remote_shot = self.predicted.presents.iter().rfind(|present| present.id.owner != seat);
        let then = remote_shot
            .and_then(|it| self.history.at(self.predicted.tick.before(it.view_delay.into())));
        rewound[seat] = then.and_then(|santas| position(santas[seat]));
        HitBoxes { server: BySeat(self.newest().santas.0.map(position)), rewound }
    }

    fn frame_at(&self, local: f64, fraction: f32) -> Frame {
        let (earlier, santas, newest) =
            (self.displayed_santas(1), self.displayed_santas(0), self.newest());
        let mut positions = BySeat::default();
        for (seat, santa) in santas.occupied() {
            let [from, to] =
                [earlier[seat].unwrap_or(*santa).position, santa.position].map(Point::to_pixels);
            let offset = self.smoothing.offset(local, seat);
            positions[seat] =
                [0, 1].map(|it| to[it] + (from[it] - to[it]) * (1.0 - fraction) + offset[it]);
        }
        // The round's start and the scores are never predicted, so they never have to be taken
        // back.
        let world = World {
            santas,
            scores: newest.scores,
            round_start: newest.round_start,
            ..self.predicted.clone()
        };
        let view_delay = self.clock.view_delay();
        let extrapolated = self.inputs.len() > view_delay as usize;
        Frame {
            seat: self.assignment.seat,
            world,
            fraction,
            positions,
            view_delay,
            input_delay: self.clock.input_delay(),
            extrapolated,
        }
    }

    /// The Santas as they are drawn `age` ticks before the predicted tick: the local one at that
    /// tick, and the others a view delay earlier.
    fn displayed_santas(&self, age: u32) -> BySeat<Option<Santa>> {
        let at = |age| self.history.at(self.predicted.tick.before(age));
        let mut santas = *at(age + self.clock.view_delay()).unwrap_or(&self.newest().santas);
        santas[self.assignment.seat] =
            at(age).unwrap_or(&self.predicted.santas)[self.assignment.seat];
        santas
    }

    fn step(&mut self, own: Input) {
        let (mut inputs, newest) = (Inputs::default(), self.newest());
        if self.predicted.tick.since(newest.tick) < MAX_EXTRAPOLATION {
            newest
                .santas
                .occupied()
                .for_each(|(seat, santa)| inputs[seat].direction = santa.direction());
        }
        inputs[self.assignment.seat] = own;
        for hit in self.predicted.step(&inputs, &mut self.history) {
            // A hit between two other players depends on extrapolating both, so wait for the server
            // to report it.
            if [hit.id.owner, hit.victim].contains(&self.assignment.seat) {
                self.report_hit(hit);
            }
        }
    }

    fn report_hit(&mut self, hit: Hit) {
        if !self.reported_hits.contains(&hit.id) {
            self.reported_hits.drain(..usize::from(self.reported_hits.len() == REMEMBERED_HITS));
            self.reported_hits.push_back(hit.id);
            self.hits.push_back(hit);
        }
    }

    fn sync_clock(&mut self, local: f64, snapshot: &Snapshot) {
        self.clock.add_snapshot_sample(self.newest_index as f64, local);
        let Some(input_timing) = snapshot.input_timing else { return };
        let tick = snapshot.tick.after(i32::from(input_timing.newest).cast_unsigned());
        let mut sent_packets =
            self.sent.iter().rev().take_while(|it| it.0.since(tick) >= 0).filter(|it| it.0 == tick);
        // If two packets ended at that tick, there is no telling which of them the server timed.
        if let (Some(&(_, sent)), None) = (sent_packets.next(), sent_packets.next()) {
            let due = (self.newest_index + i64::from(input_timing.newest)) as f64;
            self.clock.add_input_sample(
                sent,
                due - f64::from(input_timing.early) / InputTiming::SUBTICKS,
            );
        }
    }

    fn predicted_index(&self) -> i64 {
        self.newest_index + self.inputs.len() as i64
    }

    fn local(&self, now: Instant) -> f64 {
        ticks_in(now.saturating_duration_since(self.started))
    }
}
