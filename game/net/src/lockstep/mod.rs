//! One player's end of a lockstep match.
//!
//! Only inputs are sent, and a tick is played once both players' inputs for it are known. Each
//! player chooses his own input delay from what he measures, so the two never have to agree on one.

mod clock;
mod inputs;
mod link_estimator;
mod outcome;

use std::time::{Duration, Instant};

use hitofude_shooter_sim::TICK_DURATION;
use hitofude_shooter_sim::ricochet::{
    Arena, MatchRecord, Replay, ShipBot, ShipInput, Side, StateHash,
};

use self::clock::TickClock;
use self::inputs::InputBuffer;
use self::link_estimator::LinkEstimator;
pub use self::outcome::Outcome;
use crate::protocol::{LinkProbe, LockstepPacket};
use crate::ticks_in;

/// The match times out when a tick has waited this long for the other player's input.
const INPUT_TIMEOUT: Duration = Duration::from_secs(5);

/// A gap of this length between two updates means that the program was frozen, not merely slow.
const FREEZE_THRESHOLD: Duration = Duration::from_millis(400);

/// The ticks between two packets when there is no new input to send: during a stall, during play,
/// and after the match has stopped.
const RESEND_WHILE_STALLED: f64 = 0.9;
const RESEND_WHILE_PLAYING: f64 = 1.5;
const RESEND_AFTER_END: f64 = 4.5;

/// A Ricochet match that is kept in step with the other player's copy.
///
/// Pass each of his packets to [`receive`](Self::receive). Once a frame, call
/// [`set_input`](Self::set_input) and then [`update`](Self::update), and send what that returns.
#[derive(Debug)]
pub struct Lockstep {
    side: Side,
    session_id: u8,
    record: MatchRecord,
    /// The arena one tick before the record's, to interpolate from.
    previous: Arena,
    inputs: InputBuffer,
    /// In ticks. It is 0 until the link has been measured, so that no inputs are made until then.
    input_delay: u32,
    link: LinkEstimator,
    clock: TickClock,
    /// When the last packet was sent, and how many local inputs existed then.
    last_sent: (Instant, usize),
    /// The other player's newest hash, kept until this simulation reaches its tick.
    unchecked_hash: Option<StateHash>,
    /// Why the match stopped, and when.
    outcome: Option<(Outcome, Instant)>,
}

impl Lockstep {
    /// Creates a match, which starts by itself once the link has been measured.
    pub fn new(now: Instant, side: Side, session_id: u8) -> Self {
        Self {
            side,
            session_id,
            record: MatchRecord::default(),
            previous: Arena::default(),
            inputs: InputBuffer::default(),
            input_delay: 0,
            link: LinkEstimator::new(now),
            clock: TickClock::new(now),
            last_sent: (now, 0),
            unchecked_hash: None,
            outcome: None,
        }
    }

    /// Sets what the local player does from now on. A shot is remembered until a tick's input has
    /// carried it, so a tap between two ticks still fires.
    pub fn set_input(&mut self, input: ShipInput) {
        self.inputs.set_current(input);
    }

    /// Sets the local player's input to what `bot` decides.
    pub fn set_input_from_bot(&mut self, bot: &mut ShipBot) {
        let arena = &self.record.arena;
        let input = bot.decide(arena, self.side, self.inputs.pending(arena.tick));
        self.set_input(input);
    }

    /// Handles a packet from the other player. Values that make no sense are ignored and are not
    /// errors: he could do as much harm by sending nothing.
    pub fn receive(&mut self, now: Instant, packet: &LockstepPacket) {
        if packet.session_id != self.session_id {
            return;
        }
        let is_running = self.record.arena.tick > 0 && !self.clock.is_stalled();
        let since_update = self.clock.since_update(now);
        let match_time = is_running.then_some(self.match_time() + ticks_in(since_update));
        // A probe that sat in the socket while this program was frozen would inflate the round trip.
        let echo = packet.probe.echo.filter(|_| since_update < FREEZE_THRESHOLD);
        self.link.receive(now, LinkProbe { echo, ..packet.probe }, match_time);
        self.inputs.receive(packet);
        if self.unchecked_hash.is_none_or(|known| packet.state_hash.tick > known.tick) {
            self.unchecked_hash = Some(packet.state_hash);
        }
        self.check_for_desync(now);
    }

    /// Plays the ticks that are due, and returns a packet for the other player if one is due.
    pub fn update(&mut self, now: Instant) -> Option<LockstepPacket> {
        let elapsed = self.clock.begin_update(now);
        self.link.add_frame_time(elapsed);
        if self.outcome.is_none() {
            self.clock.accumulate(elapsed, self.link.lead);
            self.update_input_delay(now);
            self.play_due_ticks(now);
            self.check_for_desync(now);
        }
        self.is_packet_due(now).then(|| self.make_packet(now))
    }

    /// The local player's side.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The match as far as it has been played.
    pub fn record(&self) -> &MatchRecord {
        &self.record
    }

    /// The latest two ticks, older first, and how far between them to draw, from 0 to 1.
    pub fn interpolation(&self) -> ([&Arena; 2], f32) {
        let fraction = if self.outcome.is_some() { 1.0 } else { self.clock.fraction() as f32 };
        ([&self.previous, &self.record.arena], fraction)
    }

    /// A replay of the match so far. After a desync it includes the other player's hash.
    pub fn replay(&self) -> Replay {
        let remote_hash =
            if let Some(Outcome::Desync(remote)) = self.outcome() { Some(remote) } else { None };
        Replay::new(&self.record, self.side, remote_hash)
    }

    /// Why the match has stopped, or `None` while it goes on. [`Outcome::Finished`] can still change
    /// to [`Outcome::Desync`] when the other player's last hash arrives.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.map(|(outcome, _)| outcome)
    }

    /// How long the match has been waiting for the other player, or zero if it is not waiting.
    pub fn stall_duration(&self) -> Duration {
        self.clock.stall_duration().filter(|_| self.outcome.is_none()).unwrap_or_default()
    }

    /// The ticks between pressing a key and its effect.
    pub fn input_delay(&self) -> u32 {
        self.input_delay
    }

    /// The mean round trip to the other player, through the server.
    pub fn round_trip(&self) -> Duration {
        TICK_DURATION.mul_f64(self.link.round_trip())
    }

    /// The total length of the stalls since the first tick, each rounded up to whole ticks.
    pub fn stalled_ticks(&self) -> u64 {
        self.clock.stalled_ticks()
    }

    /// Corrupts the local state, so that a test can show that the hashes detect it.
    pub fn inject_desync(&mut self) {
        self.record.arena.ships[0].cooldown += 2;
    }

    /// Stops a match that is still going, because the server ended it or the connection closed. If
    /// it was within a second of timing out, the outcome is that it timed out.
    pub(crate) fn abort(&mut self, now: Instant) {
        let is_timeout = self.stall_duration() > INPUT_TIMEOUT - Duration::from_secs(1);
        self.outcome
            .get_or_insert((if is_timeout { Outcome::TimedOut } else { Outcome::Abandoned }, now));
    }

    /// Whether the client should leave a match that has failed. After a desync it stays long enough
    /// for the other player to receive our hash and detect the desync too.
    pub(crate) fn should_leave(&self, now: Instant) -> bool {
        match self.outcome {
            Some((Outcome::TimedOut, _)) => true,
            Some((Outcome::Desync(_), since)) => {
                now > since + Duration::from_secs(1) + self.round_trip()
            }
            _ => false,
        }
    }

    /// How far the match has been played, in ticks. It is exactly 0 until the first tick.
    fn match_time(&self) -> f64 {
        match self.record.arena.tick {
            0 => 0.0,
            tick => f64::from(tick) + self.clock.fraction(),
        }
    }

    fn update_input_delay(&mut self, now: Instant) {
        let before = self.input_delay;
        self.input_delay = self.link.input_delay(before).unwrap_or(0);
        if before == 0 && self.input_delay > 0 {
            // Measuring a slow link can take seconds, which must not count towards the timeout.
            self.clock.restart_stall(now);
        }
    }

    fn play_due_ticks(&mut self, now: Instant) {
        self.inputs.fill_local(self.record.arena.tick + self.input_delay);
        while self.clock.is_tick_due() && self.outcome.is_none() {
            let tick = self.record.arena.tick;
            let Some(inputs) = self.inputs.pair(tick, self.side) else {
                self.clock.stall(now);
                if self.stall_duration() > INPUT_TIMEOUT {
                    self.outcome = Some((Outcome::TimedOut, now));
                }
                return;
            };
            self.clock.take_tick(now, tick == 0);
            self.previous.clone_from(&self.record.arena);
            self.record.step(inputs);
            self.inputs.fill_local(self.record.arena.tick + self.input_delay);
            if self.record.arena.is_over() {
                self.outcome = Some((Outcome::Finished, now));
            }
        }
    }

    fn check_for_desync(&mut self, now: Instant) {
        if let Some(remote) = self.unchecked_hash
            && let Some(agrees) = self.record.agrees_with(remote)
        {
            self.unchecked_hash = None;
            if !agrees && matches!(self.outcome(), None | Some(Outcome::Finished)) {
                self.outcome = Some((Outcome::Desync(remote), now));
            }
        }
    }

    fn is_packet_due(&self, now: Instant) -> bool {
        let resend_ticks = match self.outcome {
            Some(_) => RESEND_AFTER_END,
            None if self.clock.is_stalled() => RESEND_WHILE_STALLED,
            None => RESEND_WHILE_PLAYING,
        };
        let (sent_at, input_count) = self.last_sent;
        self.inputs.local_count() != input_count
            || now >= sent_at + TICK_DURATION.mul_f64(resend_ticks)
    }

    fn make_packet(&mut self, now: Instant) -> LockstepPacket {
        self.last_sent = (now, self.inputs.local_count());
        let (first, inputs) = self.inputs.unacknowledged();
        LockstepPacket {
            session_id: self.session_id,
            acknowledged: self.inputs.remote_count() as u32,
            first,
            inputs,
            state_hash: self.hash_to_send(),
            probe: self.link.probe(now, self.match_time()),
        }
    }

    /// Usually this is the hash of the last whole second. If a desync has ended the other player's
    /// match since that second, it would still agree with his, so the latest hash is sent instead.
    fn hash_to_send(&self) -> StateHash {
        let usual = self.record.shared_hash();
        match self.outcome() {
            Some(Outcome::Desync(remote)) if remote.tick > usual.tick => self.record.latest_hash(),
            _ => usual,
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
