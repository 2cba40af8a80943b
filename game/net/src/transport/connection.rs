//! A QUIC connection, as both the client and the server use it.

use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{
    Connection, ConnectionError, ConnectionHandle, Dir, Endpoint, Event, StreamId,
    TransportErrorCode,
};

use crate::Error;
use crate::protocol::{CloseReason, MAX_BYTES};

/// A UDP packet to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outgoing {
    /// Its destination.
    pub to: SocketAddr,
    /// The address of this machine that it must leave from, which is the one that its peer called.
    pub from: Option<IpAddr>,
    /// Its bytes.
    pub packet: Vec<u8>,
}

/// Loss is heavy when the smoothed fraction of sent packets that are lost is above this.
const HEAVY_LOSS: f64 = 0.25;

/// Below this fraction, a link counts as losing nothing.
const NO_LOSS: f64 = 0.002;

/// Something that has happened on a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportEvent {
    /// The handshake is complete.
    Connected,
    /// A message from the reliable stream. Messages arrive in the order that they were sent.
    Message(Vec<u8>),
    /// An unreliable datagram. Datagrams can be lost or reordered.
    Datagram(Bytes),
    /// The connection has closed, from either side. No event follows this one.
    Closed(Error),
}

/// An encrypted connection that carries datagrams and one stream of messages.
#[derive(Debug)]
pub struct QuicConnection {
    handle: ConnectionHandle,
    pub(super) inner: Connection,
    stream: Option<StreamId>,
    /// The part of the next message that has arrived. A message is a little-endian `u16` length,
    /// followed by that many bytes.
    partial_message: Vec<u8>,
    /// Whether the stream may hold bytes that have not been read. Finding that it has none is slow.
    may_read: bool,
    /// Whether something has been given to it that should be sent at the next flush.
    pub(super) has_queued: bool,
    established: bool,
    /// Why the connection closed, kept until `poll` has reported it.
    close_error: Option<Error>,
    close_reported: bool,
    /// The free space in the datagram send buffer when it is empty, in bytes.
    empty_buffer_space: usize,
    /// The smoothed fraction of sent packets that are lost, updated once a second.
    loss: f64,
    /// When `loss` was last updated, and the totals of packets sent and lost at that time.
    last_loss_sample: (Instant, u64, u64),
}

impl QuicConnection {
    pub(super) fn new(now: Instant, handle: ConnectionHandle, mut connection: Connection) -> Self {
        Self {
            handle,
            empty_buffer_space: connection.datagrams().send_buffer_space(),
            inner: connection,
            stream: None,
            partial_message: Vec::new(),
            may_read: false,
            has_queued: false,
            established: false,
            close_error: None,
            close_reported: false,
            loss: 0.0,
            last_loss_sample: (now, 0, 0),
        }
    }

    /// Sends a message on the stream. If the peer has let so many go unread that this one does not
    /// fit, the connection is closed instead.
    pub fn send_message(&mut self, now: Instant, message: &[u8]) {
        self.send_unframed(now, &[&(message.len() as u16).to_le_bytes(), message].concat());
    }

    /// Writes to the stream without a length prefix. Tests use this to imitate a faulty peer.
    pub fn send_unframed(&mut self, now: Instant, bytes: &[u8]) {
        self.has_queued = true;
        if let Some(stream) = self.stream
            && self.inner.send_stream(stream).write(bytes) != Ok(bytes.len())
        {
            self.close(now, CloseReason::Stalled);
        }
    }

    /// Sends a datagram, or drops it if the previous one is still waiting to be sent. That way no
    /// queue of stale datagrams builds up during an outage.
    pub fn send_datagram(&mut self, datagram: Vec<u8>) {
        if self.established && self.inner.datagrams().send_buffer_space() == self.empty_buffer_space
        {
            _ = self.inner.datagrams().send(datagram.into(), true);
            self.has_queued = true;
        }
    }

    /// Sends a packet that only asks to be acknowledged.
    pub fn ping(&mut self) {
        if self.established {
            self.inner.ping();
        }
    }

    /// Closes the connection, and tells the peer why.
    pub fn close(&mut self, now: Instant, reason: CloseReason) {
        if !self.inner.is_closed() {
            self.inner.close(now, reason.code().into(), Bytes::new());
            (self.close_error, self.has_queued) = (Some(Error::Closed(reason)), true);
        }
    }

    /// QUIC's smoothed estimate of the round trip.
    pub fn round_trip(&self) -> Duration {
        self.inner.rtt()
    }

    /// Whether so many packets are being lost that the game should send fewer.
    pub fn has_heavy_loss(&self) -> bool {
        self.loss > HEAVY_LOSS
    }

    /// Whether next to no packets have been lost lately.
    pub fn is_lossless(&self) -> bool {
        self.loss < NO_LOSS
    }

    /// The peer's address.
    pub fn address(&self) -> SocketAddr {
        self.inner.remote_address()
    }

    pub(super) fn is_established(&self) -> bool {
        self.established
    }

    pub(super) fn is_finished(&self) -> bool {
        self.close_reported && self.inner.is_drained()
    }

    pub(super) fn exchange_events(&mut self, endpoint: &mut Endpoint) {
        while let Some(event) = self.inner.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(self.handle, event) {
                self.inner.handle_event(answer);
            }
        }
    }

    /// Runs the connection's timers, and updates the loss rate.
    pub(super) fn run_timers(&mut self, now: Instant) {
        if self.inner.poll_timeout().is_some_and(|due| due <= now) {
            self.inner.handle_timeout(now);
        }
        if now.saturating_duration_since(self.last_loss_sample.0) >= Duration::from_secs(1) {
            let path = self.inner.stats().path;
            let (sent, lost) = (
                path.sent_packets - self.last_loss_sample.1,
                path.lost_packets - self.last_loss_sample.2,
            );
            self.loss += ((lost as f64 / sent.max(1) as f64).min(0.6) - self.loss) / 4.0;
            self.last_loss_sample = (now, path.sent_packets, path.lost_packets);
        }
    }

    pub(super) fn poll_transmit(&mut self, now: Instant) -> Option<Outgoing> {
        let mut packet = Vec::new();
        let transmit = self.inner.poll_transmit(now, 1, &mut packet)?;
        Some(Outgoing { to: transmit.destination, from: transmit.src_ip, packet })
    }

    pub(super) fn poll(&mut self, now: Instant) -> Option<TransportEvent> {
        while let Some(event) = self.inner.poll() {
            match event {
                Event::Connected if !self.close_reported => {
                    self.established = true;
                    self.stream = self.inner.streams().open(Dir::Bi);
                    return Some(TransportEvent::Connected);
                }
                Event::ConnectionLost { reason } if self.close_error.is_none() => {
                    self.close_error = Some(self.to_error(reason));
                }
                Event::Stream(_) => self.may_read = true,
                _ => {}
            }
        }
        if self.established && !self.inner.is_closed() {
            let message = self
                .may_read
                .then(|| self.read_message(now))
                .flatten()
                .map(TransportEvent::Message);
            self.may_read = message.is_some();
            let event =
                message.or_else(|| self.inner.datagrams().recv().map(TransportEvent::Datagram));
            if event.is_some() {
                return event;
            }
        }
        let close_error = self.close_error.take().filter(|_| !self.close_reported)?;
        self.close_reported = true;
        Some(TransportEvent::Closed(close_error))
    }

    /// Returns the next complete message. It never reads past that message's end, so any backlog
    /// stays inside QUIC, where flow control bounds it.
    fn read_message(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.stream = self.stream.or_else(|| self.inner.streams().accept(Dir::Bi));
        loop {
            let length =
                self.partial_message.first_chunk().map(|&bytes| u16::from_le_bytes(bytes).into());
            let wanted = 2 + length.unwrap_or(0) - self.partial_message.len();
            if length.is_some_and(|length: usize| length > MAX_BYTES) {
                self.close(now, CloseReason::Malformed);
                return None;
            } else if wanted == 0 {
                return Some(std::mem::take(&mut self.partial_message).split_off(2));
            }
            let mut stream = self.inner.recv_stream(self.stream?);
            let chunk = stream.read(true).ok().map(|mut chunks| {
                let chunk = chunks.next(wanted);
                _ = chunks.finalize();
                chunk
            });
            match chunk {
                Some(Ok(Some(chunk))) => self.partial_message.extend_from_slice(&chunk.bytes),
                Some(Err(quinn_proto::ReadError::Blocked)) => return None,
                // The peer has finished or reset the stream, which must stay open as long as the
                // connection.
                _ => {
                    self.close(now, CloseReason::Malformed);
                    return None;
                }
            }
        }
    }

    fn to_error(&self, reason: ConnectionError) -> Error {
        match reason {
            ConnectionError::ApplicationClosed(close) => {
                Error::Closed(CloseReason::from_code(close.error_code.into_inner()))
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Error::Closed(CloseReason::Full)
            }
            // During the handshake QUIC hides the reason. The usual one is that it has taken too long.
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::APPLICATION_ERROR =>
            {
                Error::Closed(CloseReason::Stalled)
            }
            ConnectionError::TimedOut | ConnectionError::Reset if self.established => Error::Lost,
            ConnectionError::TimedOut | ConnectionError::Reset => Error::Unreachable,
            other => Error::transport(other),
        }
    }
}
