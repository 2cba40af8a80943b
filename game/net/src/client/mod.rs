//! The client's state machine: connecting, the lobby, a match, and reconnecting after a drop.

mod clock;
mod frame;
mod prediction;
mod receive;
mod session;
mod smoothing;
mod status;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub(crate) use clock::INTERPOLATION_DELAY;
pub use frame::{Frame, HitBoxes, SnapshotStats};
use hitofude_shooter_sim::{BySeat, Input, Seat, World};
use prediction::Prediction;
use session::Session;
pub use status::{ConnectOptions, Event, Status};

use crate::protocol::{ClientDatagram, ClientMessage, CloseReason, RosterEntry, encode};
use crate::{ClientEndpoint, Error, Lockstep, SyncMode};

/// How long the client calls a server from which nothing at all comes.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);

/// How long a server that has answered may take to welcome the player, or to send a match's first
/// snapshot.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(30);

/// How long a finished Ricochet match is shown before the player leaves a server that is stopping.
const LAST_RESULT_TIME: Duration = Duration::from_secs(4);

/// How often the client pings while no match keeps its packets flowing. With few packets, a short run
/// of losses would last until the idle timeout, and QUIC would be slow to repeat a lost message.
const PING_INTERVAL: Duration = Duration::from_millis(125);

/// The most events that are queued. Beyond that, the oldest are dropped.
const MAX_EVENTS: usize = 256;

/// One player's connection to a server. It has no socket and no clock.
///
/// Each frame, pass it the packets that have arrived with [`receive`](Self::receive), call
/// [`update`](Self::update), and then drain [`poll_event`](Self::poll_event) and
/// [`poll_transmit`](Self::poll_transmit).
#[derive(Debug)]
pub struct Client {
    connect_options: ConnectOptions,
    endpoint: ClientEndpoint,
    status: Status,
    /// When to stop waiting for the handshake, the reconnection or the first snapshot.
    deadline: Instant,
    next_ping: Instant,
    /// Whether any packet has come from the server.
    has_answered: bool,
    server_is_stopping: bool,
    sync_mode: SyncMode,
    session: Option<Session>,
    roster: BySeat<Option<RosterEntry>>,
    events: VecDeque<Event>,
}

impl Client {
    /// Starts connecting.
    ///
    /// # Errors
    /// If QUIC cannot connect to the server's address, such as one with port 0.
    pub fn new(now: Instant, connect_options: ConnectOptions) -> Result<Self, Error> {
        Ok(Self {
            endpoint: ClientEndpoint::new(
                now,
                connect_options.server,
                connect_options.fingerprint,
                connect_options.seed,
            )?,
            connect_options,
            status: Status::Connecting,
            deadline: now + SILENCE_TIMEOUT,
            next_ping: now,
            has_answered: false,
            server_is_stopping: false,
            sync_mode: SyncMode::default(),
            session: None,
            roster: BySeat::default(),
            events: VecDeque::new(),
        })
    }

    /// Chooses how this player's next Ricochet matches are kept in step.
    pub fn set_sync_mode(&mut self, mode: SyncMode) {
        self.sync_mode = mode;
    }

    /// Handles a UDP packet from the server.
    pub fn receive(&mut self, now: Instant, packet: &[u8]) {
        if !std::mem::replace(&mut self.has_answered, true) {
            self.deadline = now + RESPONSE_TIMEOUT;
        }
        self.endpoint.receive(now, packet);
        self.handle_transport_events(now);
    }

    /// Runs the timers and the ticks that are due. Call it at least once a frame.
    ///
    /// In a Santa match, `decide` is called for each tick with the frame of the tick before, and
    /// returns the player's input. In that frame's world, his own Santa is as the input will find him.
    pub fn update(&mut self, now: Instant, decide: impl FnMut(&Frame) -> Input) {
        self.handle_transport_events(now);
        if !matches!(self.session, Some(Session::Predicted(..) | Session::Lockstep(..)))
            && now >= self.next_ping
        {
            self.next_ping = now + PING_INTERVAL;
            self.endpoint.connection.ping();
        }
        match (&self.status, &mut self.session) {
            (Status::Connecting, _) if now > self.deadline => {
                self.close_with(now, Error::Unreachable)
            }
            (Status::Reconnecting, _) if now > self.deadline => self.close_with(now, Error::Lost),
            (Status::InMatch, Some(Session::Lockstep(..))) => self.update_lockstep(now),
            (Status::InMatch, Some(Session::AwaitingSnapshot(_))) if now > self.deadline => {
                self.close_with(now, Error::Lost)
            }
            (Status::InMatch, Some(Session::Predicted(_, prediction))) => {
                prediction.advance(now, decide);
                if let Some(packet) = prediction.packet(now, &self.endpoint.connection) {
                    self.endpoint.connection.send_datagram(encode(&ClientDatagram::Inputs(packet)));
                }
                let hits = std::mem::take(&mut prediction.hits);
                hits.into_iter().for_each(|hit| self.push_event(Event::Hit(hit)));
            }
            _ => {}
        }
    }

    /// Returns the next UDP packet to send to the server.
    pub fn poll_transmit(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.endpoint.poll_transmit(now)
    }

    /// Returns the oldest event that has not been taken yet.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Sends a reliable message to the server. It does nothing unless the client is in the lobby or
    /// in a match.
    pub fn send_message(&mut self, now: Instant, message: &ClientMessage) {
        if matches!(self.status, Status::Lobby | Status::InMatch) {
            self.endpoint.connection.send_message(now, &encode(message));
            if *message == ClientMessage::Leave {
                self.return_to_lobby();
            }
        }
    }

    /// Closes the connection, which frees the player's seat at once.
    pub fn close(&mut self, now: Instant) {
        self.close_with(now, Error::Closed(CloseReason::Bye));
    }

    /// The state of the connection.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// What to draw at `now`, or `None` unless a Santa match has sent its first snapshot.
    pub fn frame(&self, now: Instant) -> Option<Frame> {
        self.prediction().map(|prediction| prediction.frame(now))
    }

    /// The world in the server's latest snapshot, with no prediction.
    pub fn confirmed(&self) -> Option<&World> {
        self.prediction().map(Prediction::newest)
    }

    /// The local player's seat, if he is in a match.
    pub fn seat(&self) -> Option<Seat> {
        let assignment = self.session.as_ref()?.assignment();
        assignment.map(|it| it.seat).or(self.lockstep().map(|it| it.side().seat()))
    }

    /// The lockstep match that the player is in, if any.
    pub fn lockstep(&self) -> Option<&Lockstep> {
        if let Some(Session::Lockstep(lockstep, _)) = &self.session { Some(lockstep) } else { None }
    }

    /// The lockstep match that the player is in, for setting his input.
    pub fn lockstep_mut(&mut self) -> Option<&mut Lockstep> {
        if let Some(Session::Lockstep(lockstep, _)) = &mut self.session {
            Some(lockstep)
        } else {
            None
        }
    }

    /// The players in the match. It is empty in the lobby.
    pub fn roster(&self) -> &BySeat<Option<RosterEntry>> {
        &self.roster
    }

    /// The smoothed round trip to the server.
    pub fn round_trip(&self) -> Duration {
        self.endpoint.connection.round_trip()
    }

    /// The snapshot counters of the present Santa match, or zeros outside one.
    pub fn snapshot_stats(&self) -> SnapshotStats {
        self.prediction().map(|prediction| prediction.stats).unwrap_or_default()
    }

    /// The hit boxes of the present Santa match, or none outside one.
    pub fn hit_boxes(&self) -> HitBoxes {
        self.prediction().map(Prediction::hit_boxes).unwrap_or_default()
    }

    fn prediction(&self) -> Option<&Prediction> {
        if let Some(Session::Predicted(_, prediction)) = &self.session {
            Some(prediction)
        } else {
            None
        }
    }

    fn update_lockstep(&mut self, now: Instant) {
        let Some(Session::Lockstep(lockstep, _)) = &mut self.session else { return };
        if let Some(packet) = lockstep.update(now) {
            self.endpoint.connection.send_datagram(encode(&ClientDatagram::Lockstep(packet)));
        }
        let should_leave = lockstep.should_leave(now)
            || self.server_is_stopping && lockstep.time_since_end(now) > LAST_RESULT_TIME;
        lockstep
            .take_hits()
            .into_iter()
            .for_each(|bullet| self.push_event(Event::BulletHit(bullet)));
        self.report_outcome();
        if should_leave {
            self.send_message(now, &ClientMessage::Leave);
        }
    }

    fn abort_lockstep(&mut self, now: Instant) {
        self.lockstep_mut().into_iter().for_each(|lockstep| lockstep.abort(now));
        self.report_outcome();
    }

    /// Emits [`Event::Ended`] if the lockstep match has an outcome that has not been reported yet.
    fn report_outcome(&mut self) {
        if let Some(Session::Lockstep(lockstep, reported)) = &mut self.session
            && let Some(outcome) = lockstep.outcome().filter(|&it| reported.replace(it) != Some(it))
        {
            let replay = Box::new(lockstep.replay());
            self.push_event(Event::Ended(outcome, replay));
        }
    }

    fn close_with(&mut self, now: Instant, error: Error) {
        self.endpoint.connection.close(now, CloseReason::Bye);
        self.status = Status::Closed(error);
    }

    fn return_to_lobby(&mut self) {
        (self.status, self.session, self.roster) = (Status::Lobby, None, BySeat::default());
    }

    fn push_event(&mut self, event: Event) {
        self.events.drain(..usize::from(self.events.len() == MAX_EVENTS));
        self.events.push_back(event);
    }
}
