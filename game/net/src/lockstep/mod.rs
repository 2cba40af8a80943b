//! One player's end of a lockstep match. Only inputs travel, and a tick is played once both are in.
//!
//! Each player chooses by how many ticks his own inputs lead, so the two need not agree on a delay.

mod link_estimator;

use std::time::{Duration, Instant};

use hitofude_shooter_sim::TICK_DURATION;
use hitofude_shooter_sim::ricochet::{
    Arena, MatchRecord, Replay, ShipBot, ShipInput, Side, StateHash,
};

use self::link_estimator::LinkEstimator;
use crate::protocol::{LinkProbe, LockstepPacket};
use crate::ticks_in;

/// How long it waits for an input.
const PATIENCE: Duration = Duration::from_secs(5);

/// A longer time between two updates is no slow frame.
const FREEZE: Duration = Duration::from_millis(400);

/// With no new input, the ticks between datagrams: while it waits, while it runs, and after the end.
const PAUSES: [f64; 3] = [0.9, 1.5, 4.5];

/// Whoever is ahead slows down by this share for each tick of his lead, and by no more than the second.
const SLEW: f64 = 0.02;
const MAX_SLEW: f64 = 0.06;

/// Why a lockstep match has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// By its rules.
    Finished,
    /// The other player's inputs stopped coming.
    TimedOut,
    /// He has left, or the server has.
    Abandoned,
    /// His hash, which is this one, differs.
    Desync(StateHash),
}

/// A match, and the inputs and the time that drive it.
#[derive(Debug)]
pub struct Lockstep {
    side: Side,
    session_id: u8,
    record: MatchRecord,
    /// The arena one tick earlier.
    previous: Arena,
    /// By side: all inputs so far.
    inputs: [Vec<ShipInput>; 2],
    /// How many of his own the other has.
    acknowledged: usize,
    /// What the player is doing now, and whether he has fired since his last input.
    helm: (ShipInput, bool),
    /// 0 until the link has been measured.
    delay: u32,
    link: LinkEstimator,
    /// The time since the latest tick, in ticks.
    fraction: f64,
    updated: Instant,
    /// When the last datagram went, and the inputs that there were then.
    sent: (Instant, usize),
    waiting_since: Option<Instant>,
    stalled_ticks: u64,
    /// The other's newest, until this match has got as far.
    unchecked: Option<StateHash>,
    outcome: Option<(Outcome, Instant)>,
}

impl Lockstep {
    /// A match that starts once the link has been measured.
    pub fn new(now: Instant, side: Side, session_id: u8) -> Self {
        Self {
            side,
            session_id,
            record: MatchRecord::default(),
            previous: Arena::default(),
            inputs: Default::default(),
            acknowledged: 0,
            helm: Default::default(),
            delay: 0,
            link: LinkEstimator::new(now),
            fraction: 0.0,
            updated: now,
            sent: (now, 0),
            waiting_since: Some(now),
            stalled_ticks: 0,
            unchecked: None,
            outcome: None,
        }
    }

    /// Sets what the player does from now on. A shot is kept until an input has carried it.
    pub fn set_input(&mut self, helm: ShipInput) {
        self.helm = (helm, self.helm.1 || helm.fires);
    }

    /// Lets a bot do that.
    pub fn set_input_from_bot(&mut self, pilot: &mut ShipBot) {
        let pending = &self.inputs[self.side as usize][self.record.arena.tick as usize..];
        let helm = pilot.decide(&self.record.arena, self.side, pending);
        self.set_input(helm);
    }

    /// Takes the other player's datagram. Whatever in it makes no sense is passed over, since he
    /// could as well send nothing.
    pub fn receive(&mut self, now: Instant, packet: &LockstepPacket) {
        if packet.session_id != self.session_id {
            return;
        }
        let is_running = self.record.arena.tick > 0 && self.waiting_since.is_none();
        let unread = now.saturating_duration_since(self.updated);
        let clock = is_running.then_some(self.clock() + ticks_in(unread));
        // A pulse that has waited out this program's freeze says nothing about the link.
        let probe =
            LinkProbe { echo: packet.probe.echo.filter(|_| unread < FREEZE), ..packet.probe };
        self.link.receive(now, probe, clock);
        let sent = self.inputs[self.side as usize].len();
        self.acknowledged = self.acknowledged.max(sent.min(packet.acknowledged as usize));
        let theirs = &mut self.inputs[self.side.other() as usize];
        if let Some(known) = theirs.len().checked_sub(packet.first as usize) {
            let room = (sent + LockstepPacket::MAX_INPUTS).saturating_sub(theirs.len());
            theirs.extend(
                packet.inputs.iter().skip(known).take(room).map(|&byte| ShipInput::from(byte)),
            );
        }
        if self.unchecked.is_none_or(|known| packet.state_hash.tick > known.tick) {
            self.unchecked = Some(packet.state_hash);
        }
        self.compare_hashes(now);
    }

    /// Plays the ticks that are due, and gives the datagram to send, if one is due.
    pub fn update(&mut self, now: Instant) -> Option<LockstepPacket> {
        let passed =
            ticks_in(now.saturating_duration_since(std::mem::replace(&mut self.updated, now)));
        self.link.add_frame_time(passed);
        if self.outcome.is_none() {
            self.fraction += passed * (1.0 - (self.link.lead * SLEW).clamp(0.0, MAX_SLEW));
            self.advance(now);
            self.compare_hashes(now);
        }
        let phase =
            if self.outcome.is_some() { 2 } else { usize::from(self.waiting_since.is_none()) };
        let own = &self.inputs[self.side as usize];
        if own.len() == self.sent.1 && now < self.sent.0 + TICK_DURATION.mul_f64(PAUSES[phase]) {
            return None;
        }
        self.sent = (now, own.len());
        Some(LockstepPacket {
            session_id: self.session_id,
            acknowledged: self.inputs[self.side.other() as usize].len() as u32,
            first: self.acknowledged as u32,
            inputs: own[self.acknowledged..]
                .iter()
                .take(LockstepPacket::MAX_INPUTS)
                .map(|&helm| helm.into())
                .collect(),
            state_hash: self.state_hash(),
            probe: self.link.probe(now, self.clock()),
        })
    }

    /// This player's.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The match so far.
    pub fn record(&self) -> &MatchRecord {
        &self.record
    }

    /// The latest two ticks, and how far between them the moment to draw lies, from 0 to 1.
    pub fn interpolation(&self) -> ([&Arena; 2], f32) {
        (
            [&self.previous, &self.record.arena],
            if self.outcome.is_some() { 1.0 } else { self.fraction as f32 },
        )
    }

    /// The match so far, to save.
    pub fn replay(&self) -> Replay {
        let remote_hash =
            if let Some(Outcome::Desync(theirs)) = self.outcome() { Some(theirs) } else { None };
        Replay::new(&self.record, self.side, remote_hash)
    }

    /// `None` while it goes on. One that has finished may still turn out to be a mismatch.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.map(|(outcome, _)| outcome)
    }

    /// How long it has been waiting for the other player.
    pub fn waited(&self) -> Duration {
        let since = self.waiting_since.filter(|_| self.outcome.is_none());
        since.map_or(Duration::ZERO, |since| self.updated.saturating_duration_since(since))
    }

    /// The ticks between pressing a key and its effect.
    pub fn delay(&self) -> u32 {
        self.delay
    }

    /// To the other player and back.
    pub fn round_trip(&self) -> Duration {
        TICK_DURATION.mul_f64(self.link.round_trip())
    }

    /// The ticks that were spent waiting since the first was played, each wait rounded up.
    pub fn stalled_ticks(&self) -> u64 {
        self.stalled_ticks
    }

    /// Changes the state behind the rules' back, to show that the hashes find it.
    pub fn inject_desync(&mut self) {
        self.record.arena.ships[0].cooldown += 2;
    }

    /// Ends a match that is still going, because the server or the link to it has.
    pub(crate) fn abort(&mut self, now: Instant) {
        let is_timeout = self.waited() > PATIENCE - Duration::from_secs(1);
        self.outcome
            .get_or_insert((if is_timeout { Outcome::TimedOut } else { Outcome::Abandoned }, now));
    }

    /// Whether the match has broken off, and the other has had the time to learn why.
    pub(crate) fn should_leave(&self, now: Instant) -> bool {
        match self.outcome {
            Some((Outcome::TimedOut, _)) => true,
            Some((Outcome::Desync(_), since)) => {
                now > since + Duration::from_secs(1) + self.round_trip()
            }
            _ => false,
        }
    }

    /// If the other's match has ended since the last whole second and this one has not, that
    /// second's hash would not tell him.
    fn state_hash(&self) -> StateHash {
        let usual = self.record.shared_hash();
        match self.outcome() {
            Some(Outcome::Desync(theirs)) if theirs.tick > usual.tick => self.record.latest_hash(),
            _ => usual,
        }
    }

    fn clock(&self) -> f64 {
        if self.record.arena.tick == 0 {
            0.0
        } else {
            f64::from(self.record.arena.tick) + self.fraction
        }
    }

    fn advance(&mut self, now: Instant) {
        let before = self.delay;
        self.delay = self.link.input_delay(before).unwrap_or(0);
        if before == 0 && self.delay > 0 {
            // Measuring a slow link has taken seconds, in which no input was due.
            self.waiting_since = Some(now);
        }
        self.make_inputs();
        while self.fraction >= 1.0 && self.outcome.is_none() {
            let tick = self.record.arena.tick as usize;
            let [Some(&first), Some(&second)] =
                self.inputs.each_ref().map(|inputs| inputs.get(tick))
            else {
                // The time is lost: the whole match waits.
                self.fraction = 1.0;
                if now > *self.waiting_since.get_or_insert(now) + PATIENCE {
                    self.outcome = Some((Outcome::TimedOut, now));
                }
                return;
            };
            if let Some(since) = self.waiting_since.take().filter(|_| tick > 0) {
                self.stalled_ticks +=
                    (ticks_in(now.saturating_duration_since(since)) - 0.1).ceil().max(1.0) as u64;
                self.fraction = 1.0;
            }
            self.previous.clone_from(&self.record.arena);
            self.record.step([first, second]);
            self.fraction -= 1.0;
            self.make_inputs();
            if self.record.arena.is_over() {
                self.outcome = Some((Outcome::Finished, now));
            }
        }
    }

    /// When the delay grows an input is repeated, and when it shrinks one is skipped.
    fn make_inputs(&mut self) {
        let own = &mut self.inputs[self.side as usize];
        while own.len() < (self.record.arena.tick + self.delay) as usize {
            own.push(ShipInput {
                fires: std::mem::take(&mut self.helm.1) || self.helm.0.fires,
                ..self.helm.0
            });
        }
    }

    fn compare_hashes(&mut self, now: Instant) {
        if let Some(theirs) = self.unchecked
            && let Some(agrees) = self.record.agrees_with(theirs)
        {
            self.unchecked = None;
            if !agrees && matches!(self.outcome(), None | Some(Outcome::Finished)) {
                self.outcome = Some((Outcome::Desync(theirs), now));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_learn_of_a_divergence_that_ends_one_match_between_two_seconds() {
        let mut now = Instant::now();
        let mut ends = Side::BOTH.map(|side| Lockstep::new(now, side, 0));
        for _ in 0..600 {
            now += TICK_DURATION;
            if ends[0].record.arena.tick == 250 {
                ends[0].record.arena.ships[1].health = 0;
            }
            for from in [0, 1] {
                ends[from].update(now).inspect(|packet| ends[1 - from].receive(now, packet));
            }
        }
        let outcomes = ends.map(|end| end.outcome());
        assert!(outcomes.iter().all(|it| matches!(it, Some(Outcome::Desync(_)))), "{outcomes:?}");
    }
}
