//! One player's end of a Ricochet match, in lockstep or with rollback.
//!
//! Only inputs are sent, and a tick is final once both players' inputs for it are known. The players
//! keep their newest inputs level in time, and not the ticks that they show. So each one's input
//! delay decides only how often he himself must wait or guess, and they never have to agree on one.

mod clock;
mod corrections;
mod frame;
mod inputs;
mod link_estimator;
mod outcome;
mod sync_mode;
mod timeline;

use std::time::{Duration, Instant};

use hitofude_shooter_sim::TICK_DURATION;
use hitofude_shooter_sim::ricochet::{
    Bullet, MatchRecord, Replay, ShipBot, ShipInput, Side, StateHash,
};

use self::clock::TickClock;
use self::corrections::Corrections;
pub use self::frame::{ArenaFrame, DrawnBullet};
use self::inputs::InputBuffer;
use self::link_estimator::LinkEstimator;
pub use self::outcome::Outcome;
pub use self::sync_mode::SyncMode;
use self::timeline::Timeline;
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

/// Totals of the rollbacks that have changed what a match showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RollbackStats {
    /// How many there have been.
    pub count: u64,
    /// The most ticks that one has played again.
    pub longest: u32,
}

/// A Ricochet match that is kept in step with the other player's copy.
///
/// Pass each of his packets to [`receive`](Self::receive). Once a frame, call
/// [`set_input`](Self::set_input) and then [`update`](Self::update), and send what that returns.
#[derive(Debug)]
pub struct Lockstep {
    side: Side,
    session_id: u8,
    mode: SyncMode,
    timeline: Timeline,
    corrections: Corrections,
    rollbacks: RollbackStats,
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
    pub fn new(now: Instant, side: Side, session_id: u8, mode: SyncMode) -> Self {
        Self {
            side,
            session_id,
            mode,
            timeline: Timeline::default(),
            corrections: Corrections::default(),
            rollbacks: RollbackStats::default(),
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
        let arena = &self.timeline.latest;
        let input = bot.decide(arena, self.side, self.inputs.pending(arena.tick));
        self.set_input(input);
    }

    /// Handles a packet from the other player. Values that make no sense are ignored and are not
    /// errors: he could do as much harm by sending nothing.
    pub fn receive(&mut self, now: Instant, packet: &LockstepPacket) {
        if packet.session_id != self.session_id {
            return;
        }
        let is_running = self.timeline.latest.tick > 0 && !self.clock.is_stalled();
        let since_update = self.clock.since_update(now);
        let match_time = is_running.then_some(self.input_time() + ticks_in(since_update));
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
        // After a freeze, guessing would carry this player far ahead of the other, who has waited.
        let may_guess = self.clock.since_update(now) < FREEZE_THRESHOLD;
        let elapsed = self.clock.begin_update(now);
        self.link.add_frame_time(elapsed);
        if self.outcome.is_none() {
            self.correct_guesses();
            self.clock.accumulate(elapsed, self.link.lead);
            self.update_input_delay(now);
            self.play_due_ticks(now, may_guess);
            self.check_for_desync(now);
        }
        self.is_packet_due(now).then(|| self.make_packet(now))
    }

    /// The local player's side.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The match as far as both players' inputs are known. Nothing in it is ever taken back.
    pub fn record(&self) -> &MatchRecord {
        &self.timeline.record
    }

    /// What to draw. With rollback it is ahead of the [`record`](Self::record).
    pub fn frame(&self) -> ArenaFrame {
        self.corrections.apply(self.shown_time(), self.uncorrected_frame())
    }

    /// Returns the bullets that have hit since the last call. Each comes once, however often its
    /// tick is played.
    pub fn take_hits(&mut self) -> Vec<Bullet> {
        std::mem::take(&mut self.timeline.hits)
    }

    /// Whether this player's game guesses or waits.
    pub fn mode(&self) -> SyncMode {
        self.mode
    }

    /// The totals of this match's rollbacks.
    pub fn rollbacks(&self) -> RollbackStats {
        self.rollbacks
    }

    /// A replay of the match so far. After a desync it includes the other player's hash.
    pub fn replay(&self) -> Replay {
        let remote_hash =
            if let Some(Outcome::Desync(remote)) = self.outcome() { Some(remote) } else { None };
        Replay::new(self.record(), self.side, remote_hash)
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
        self.timeline.record.arena.ships[0].cooldown += 2;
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

    /// How long ago the match stopped, or zero if it goes on.
    pub(crate) fn time_since_end(&self, now: Instant) -> Duration {
        self.outcome.map_or(Duration::ZERO, |(_, since)| now.saturating_duration_since(since))
    }

    /// The time of the match that is being drawn, in ticks.
    fn shown_time(&self) -> f64 {
        f64::from(self.timeline.latest.tick) + self.clock.fraction().min(1.0)
    }

    /// The time that the newest local input is for, in ticks. It is exactly 0 until the first tick.
    fn input_time(&self) -> f64 {
        match self.timeline.latest.tick {
            0 => 0.0,
            _ => self.shown_time() + f64::from(self.input_delay),
        }
    }

    fn uncorrected_frame(&self) -> ArenaFrame {
        let Timeline { previous, latest, .. } = &self.timeline;
        ArenaFrame::between(previous, latest, self.clock.fraction().min(1.0) as f32)
    }

    /// Rolls back if an input has arrived that was guessed wrongly, and confirms what is now known.
    fn correct_guesses(&mut self) {
        if self.timeline.is_mispredicted(&self.inputs) {
            let (drawn, guessed) = (self.frame(), self.timeline.latest.clone());
            self.timeline.replay(&self.inputs, self.side);
            self.corrections.add(self.shown_time(), &drawn, &self.uncorrected_frame(), self.side);
            if guessed != self.timeline.latest {
                self.rollbacks.count += 1;
                self.rollbacks.longest =
                    self.rollbacks.longest.max(self.timeline.predicted_ticks());
            }
        }
        self.timeline.confirm(&self.inputs, self.side);
    }

    fn update_input_delay(&mut self, now: Instant) {
        let before = self.input_delay;
        self.input_delay = self.link.input_delay(before, self.mode).unwrap_or(0);
        if before == 0 && self.input_delay > 0 {
            // Measuring a slow link can take seconds, which must not count towards the timeout.
            self.clock.restart_stall(now);
        }
    }

    fn play_due_ticks(&mut self, now: Instant, may_guess: bool) {
        loop {
            let tick = self.timeline.latest.tick;
            self.inputs.fill_local(tick + self.input_delay);
            if self.record().arena.is_over() {
                self.outcome = Some((Outcome::Finished, now));
                return;
            } else if !self.clock.is_tick_due() {
                return;
            }
            let may_guess = may_guess
                && tick > 0
                && self.timeline.predicted_ticks() < self.mode.max_prediction();
            if self.input_delay == 0 || !may_guess && self.inputs.remote(tick).is_none() {
                self.clock.stall(now);
                if self.stall_duration() > INPUT_TIMEOUT {
                    self.outcome = Some((Outcome::TimedOut, now));
                }
                return;
            }
            self.clock.take_tick(now, tick == 0);
            self.timeline.advance(&self.inputs, self.side);
            self.timeline.confirm(&self.inputs, self.side);
        }
    }

    fn check_for_desync(&mut self, now: Instant) {
        if let Some(remote) = self.unchecked_hash
            && let Some(agrees) = self.record().agrees_with(remote)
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
            probe: self.link.probe(now, self.input_time()),
        }
    }

    /// Usually this is the hash of the last whole second. If a desync has ended the other player's
    /// match since that second, it would still agree with his, so the latest hash is sent instead.
    fn hash_to_send(&self) -> StateHash {
        let usual = self.record().shared_hash();
        match self.outcome() {
            Some(Outcome::Desync(remote)) if remote.tick > usual.tick => {
                self.record().latest_hash()
            }
            _ => usual,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_starts_and_goes_on_at_three_frames_a_second() {
        let mut now = Instant::now();
        let mut ends = Side::BOTH.map(|side| Lockstep::new(now, side, 0, SyncMode::Rollback));
        for _ in 0..30 {
            now += 20 * TICK_DURATION;
            for from in [0, 1] {
                ends[from].update(now).inspect(|packet| ends[1 - from].receive(now, packet));
            }
        }
        assert!(ends.iter().all(|it| it.outcome().is_none() && it.record().arena.tick > 100));
    }

    #[test]
    fn both_learn_of_a_divergence_that_ends_one_match_between_two_seconds() {
        let mut now = Instant::now();
        let mut ends = Side::BOTH.map(|side| Lockstep::new(now, side, 0, SyncMode::Rollback));
        for _ in 0..600 {
            now += TICK_DURATION;
            if ends[0].timeline.record.arena.tick == 250 {
                ends[0].timeline.record.arena.ships[1].health = 0;
            }
            for from in [0, 1] {
                ends[from].update(now).inspect(|packet| ends[1 - from].receive(now, packet));
            }
        }
        let outcomes = ends.map(|end| end.outcome());
        assert!(outcomes.iter().all(|it| matches!(it, Some(Outcome::Desync(_)))), "{outcomes:?}");
    }
}
