//! The server's end of one player's match: inputs in, snapshots out.

use std::collections::VecDeque;
use std::time::Duration;

use hitofude_shooter_sim::{History, Hit, Input, PIXEL, Point, Tick, WalkDirection, World};

use crate::client::INTERPOLATION_TICKS;
use crate::protocol::{Echo, InputPacket, Malformed, Seating, Snapshot};
use crate::ticks_in;

/// How far to each side a player is told of others: more than he can see or throw.
const INTEREST: i32 = 1200 * PIXEL;

/// Ticks that a silent player keeps walking for.
const COASTING: u8 = 10;

/// Ticks between snapshots: usually; under heavy loss; and once the client has been silent for a second.
const PERIODS: [i32; 3] = [2, 4, 12];

/// Hits in a snapshot, at most.
const MAX_HITS: usize = 8;

/// A claimed view delay may exceed what is measured by this many ticks, for jitter and slow frames.
const LEEWAY: f64 = 4.0;

/// Inputs that come earlier than this earn no longer a view delay.
const MAX_LEAD: f64 = 8.0;

/// One seated player's traffic. Its memory is fixed, whatever he sends.
#[derive(Debug)]
pub struct Feed {
    seating: Seating,
    /// By tick. Each has room for one input, so sending more gains nothing.
    inputs: [Option<(Tick, Input)>; History::LENGTH as usize],
    newest: Option<Tick>,
    last_direction: WalkDirection,
    /// Ticks since an input last came in time.
    missed: u8,
    /// The latest packet's newest tick, and how many ticks early it came.
    echo: Option<(Tick, f64)>,
    /// The mean of that.
    lead: f64,
    round_trip: Duration,
    strained: bool,
    /// What was sent in the last second, oldest first.
    sent: VecDeque<World>,
    acknowledged: Option<Tick>,
    hits: VecDeque<(Tick, Hit)>,
    late_inputs: u64,
}

impl Feed {
    /// For a player who has just been seated.
    pub fn new(seating: Seating) -> Self {
        Self {
            seating,
            inputs: [None; _],
            newest: None,
            last_direction: WalkDirection::NONE,
            missed: u8::MAX,
            echo: None,
            lead: MAX_LEAD / 2.0,
            round_trip: Duration::ZERO,
            strained: false,
            sent: VecDeque::new(),
            acknowledged: None,
            hits: VecDeque::new(),
            late_inputs: 0,
        }
    }

    /// Tells it what the transport has measured.
    pub fn note_link(&mut self, round_trip: Duration, strained: bool) {
        (self.round_trip, self.strained) = (round_trip, strained);
    }

    /// Takes a packet that came `fraction` of a tick after `now` was stepped.
    ///
    /// # Errors
    /// If the packet contradicts itself.
    pub fn receive(
        &mut self,
        packet: &InputPacket,
        now: Tick,
        fraction: f64,
    ) -> Result<(), Malformed> {
        let inputs = packet.inputs()?;
        if packet.stay != self.seating.stay {
            return Ok(());
        }
        let is_due = |tick: Tick| (1..History::LENGTH as i32).contains(&tick.since(now));
        for (tick, input) in inputs.filter(|&(tick, _)| is_due(tick)) {
            let slot = &mut self.inputs[(tick.0 % History::LENGTH) as usize];
            if slot.is_none_or(|(known, _)| known != tick) {
                *slot = Some((tick, input));
            }
            self.newest = Some(self.newest.filter(|it| it.since(tick) > 0).unwrap_or(tick));
        }
        let early = f64::from(packet.newest.since(now)) - fraction;
        self.echo = Some((packet.newest, early));
        self.lead += (early.clamp(0.0, MAX_LEAD) - self.lead) / 32.0;
        let seen = packet.seen();
        if self.acknowledged.is_none_or(|known| seen.since(known) > 0)
            && self.sent.iter().any(|world| world.tick == seen)
        {
            self.acknowledged = Some(seen);
        }
        Ok(())
    }

    /// His input for `tick`. If it has not come, he keeps walking for a moment and throws nothing.
    pub fn take_input(&mut self, tick: Tick) -> Input {
        let slot = self.inputs[(tick.0 % History::LENGTH) as usize].take();
        let Some((_, mut input)) = slot.filter(|&(known, _)| known == tick) else {
            self.late_inputs += u64::from(self.missed < COASTING);
            self.missed = self.missed.saturating_add(1);
            let direction =
                if self.missed <= COASTING { self.last_direction } else { WalkDirection::NONE };
            return Input { direction, throw: None };
        };
        (self.last_direction, self.missed) = (input.direction, 0);
        if let Some(throw) = &mut input.throw {
            let plausible = ticks_in(self.round_trip) + self.lead + INTERPOLATION_TICKS + LEEWAY;
            throw.view_delay = throw.view_delay.min(plausible as u8);
        }
        input
    }

    /// Inputs that had not come in time, in the midst of ones that had.
    pub fn late_inputs(&self) -> u64 {
        self.late_inputs
    }

    /// Call this after every step, with its hits. It gives a snapshot when one is due.
    pub fn snapshot(&mut self, world: &World, hits: &[Hit]) -> Option<Snapshot> {
        let (now, seat) = (world.tick, self.seating.seat);
        let center = world.santas[seat].map_or(0, |santa| santa.position.x);
        let is_near = |at: Point| (at.x - center).abs() <= INTEREST;
        self.hits.extend(hits.iter().filter(|hit| is_near(hit.position)).map(|&hit| (now, hit)));
        let is_old = |tick: Tick| now.since(tick) >= History::LENGTH as i32;
        let is_seen = |tick: Tick| self.acknowledged.is_some_and(|seen| seen.since(tick) >= 0);
        self.hits.retain(|&(tick, _)| !is_old(tick) && !is_seen(tick));
        self.hits.drain(..self.hits.len().saturating_sub(MAX_HITS));
        self.sent.retain(|sent| !is_old(sent.tick));

        let silent = self.newest.is_some_and(is_old);
        let period = PERIODS[if silent { 2 } else { usize::from(self.strained) }];
        if self.sent.back().is_some_and(|last| now.since(last.tick) < period) {
            return None;
        }
        let mut seen = world.clone();
        seen.santas.0.iter_mut().for_each(|santa| _ = santa.take_if(|it| !is_near(it.position)));
        seen.presents.retain(|present| is_near(present.position));
        let baseline = self.sent.iter().find(|sent| Some(sent.tick) == self.acknowledged);
        let mut snapshot = Snapshot::new(self.seating.stay, &seen, baseline);
        snapshot.inputs_ahead = self.newest.map_or(0, |newest| newest.since(now).max(0) as u8);
        snapshot.hits = self.hits.iter().map(|&(_, hit)| hit).collect();
        snapshot.echo = self.echo.take().and_then(|(newest, early)| {
            Some(Echo {
                newest: newest.since(now).try_into().ok()?,
                early: (early * Echo::STEPS) as i16,
            })
        });
        self.sent.push_back(seen);
        Some(snapshot)
    }
}
