//! How the client handles the server's messages and datagrams, and a connection that closes.

use std::time::{Duration, Instant};

use hitofude_shooter_sim::ricochet::Side;

use super::prediction::Prediction;
use super::session::Session;
use super::{Client, ConnectOptions, Event, RESPONSE_TIMEOUT, Status};
use crate::protocol::{
    ClientMessage, CloseReason, MAX_CHAT, MAX_NAME, Malformed, ServerDatagram, ServerMessage,
    Snapshot, VERSION, decode, encode, sanitize,
};
use crate::{ClientEndpoint, Error, Lockstep, TransportEvent};

/// How long the client keeps trying to reconnect to a match. The server holds the seat for 30 s.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(28);

impl Client {
    pub(super) fn handle_transport_events(&mut self, now: Instant) {
        while let Some(event) = self.endpoint.poll(now) {
            let handled = match event {
                _ if matches!(self.status, Status::Closed(_)) => Ok(()),
                TransportEvent::Connected => {
                    let (name, ticket) = (
                        sanitize(&self.connect_options.name, MAX_NAME),
                        self.connect_options.ticket,
                    );
                    let hello = ClientMessage::Hello { version: VERSION, name, ticket };
                    self.endpoint.connection.send_message(now, &encode(&hello));
                    Ok(())
                }
                TransportEvent::Message(bytes) => {
                    decode(&bytes).and_then(|it| self.handle_message(now, it))
                }
                TransportEvent::Datagram(bytes) => {
                    decode(&bytes).and_then(|datagram| match datagram {
                        ServerDatagram::Snapshot(snapshot) => self.handle_snapshot(now, &snapshot),
                        ServerDatagram::Lockstep(packet) => {
                            self.lockstep_mut().into_iter().for_each(|it| it.receive(now, &packet));
                            self.report_outcome();
                            Ok(())
                        }
                    })
                }
                TransportEvent::Closed(error) => {
                    self.handle_close(now, error);
                    Ok(())
                }
            };
            if handled.is_err() {
                self.endpoint.connection.close(now, CloseReason::Malformed);
            }
        }
    }

    fn handle_message(&mut self, now: Instant, message: ServerMessage) -> Result<(), Malformed> {
        match message {
            ServerMessage::Welcome { ticket, resumed } => {
                let fingerprint = self.endpoint.fingerprint().ok_or(Malformed)?;
                (self.connect_options.fingerprint, self.connect_options.ticket) =
                    (Some(fingerprint), Some(ticket));
                if self.status == Status::Reconnecting && !resumed {
                    self.push_event(Event::MatchAbandoned);
                }
                self.return_to_lobby();
                self.push_event(Event::Welcomed { fingerprint, ticket, resumed });
            }
            _ if !matches!(self.status, Status::Lobby | Status::InMatch) => return Err(Malformed),
            ServerMessage::MatchJoined(assignment) => {
                self.deadline = now + RESPONSE_TIMEOUT;
                (self.status, self.session) =
                    (Status::InMatch, Some(Session::AwaitingSnapshot(assignment)));
            }
            ServerMessage::LockstepJoined(assignment) => {
                let lockstep = Lockstep::new(
                    now,
                    Side::from_seat(assignment.seat).ok_or(Malformed)?,
                    assignment.session_id,
                    self.sync_mode,
                );
                (self.status, self.session) =
                    (Status::InMatch, Some(Session::Lockstep(lockstep.into(), None)));
            }
            ServerMessage::Roster(roster) => {
                self.roster = *roster;
                self.roster
                    .occupied_mut()
                    .for_each(|(_, it)| it.name = sanitize(&it.name, MAX_NAME + 2));
            }
            ServerMessage::MatchAbandoned => {
                self.abort_lockstep(now);
                self.return_to_lobby();
                self.push_event(Event::MatchAbandoned);
            }
            ServerMessage::Chat(seat, text) => {
                self.push_event(Event::Chat(seat, sanitize(&text, MAX_CHAT)))
            }
            ServerMessage::Stopping(seconds) => {
                self.server_is_stopping = true;
                self.push_event(Event::ServerStopping(seconds));
            }
            ServerMessage::NoOpponentYet => self.push_event(Event::NoOpponentYet),
            ServerMessage::ChatRateLimited => self.push_event(Event::ChatRateLimited),
        }
        Ok(())
    }

    fn handle_snapshot(&mut self, now: Instant, snapshot: &Snapshot) -> Result<(), Malformed> {
        let round_trip = self.round_trip();
        match &mut self.session {
            Some(Session::Predicted(assignment, prediction))
                if assignment.session_id == snapshot.session_id =>
            {
                prediction.receive(now, snapshot)?
            }
            &mut Some(Session::AwaitingSnapshot(assignment))
                if assignment.session_id == snapshot.session_id =>
            {
                if let Some(prediction) = Prediction::start(now, assignment, snapshot, round_trip)?
                {
                    self.session = Some(Session::Predicted(assignment, prediction.into()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Starts a new connection if the first one timed out before the welcome, or if it was lost
    /// during a Santa match, where the server holds the seat. Otherwise the client stays closed.
    fn handle_close(&mut self, now: Instant, error: Error) {
        self.abort_lockstep(now);
        let timed_out =
            matches!(error, Error::Lost | Error::Unreachable | Error::Closed(CloseReason::Stalled));
        let next_status = match self.status {
            Status::InMatch if error == Error::Lost && self.lockstep().is_none() => {
                self.deadline = now + RECONNECT_TIMEOUT;
                Some(Status::Reconnecting)
            }
            Status::Connecting | Status::Reconnecting if timed_out => Some(self.status.clone()),
            _ => None,
        };
        let ConnectOptions { server, fingerprint, seed, .. } = self.connect_options;
        match next_status.map(|it| (ClientEndpoint::new(now, server, fingerprint, seed), it)) {
            Some((Ok(endpoint), status)) => (self.endpoint, self.status) = (endpoint, status),
            _ => self.status = Status::Closed(error),
        }
    }
}
