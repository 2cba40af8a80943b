//! One connection, from either end.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{
    Connection, ConnectionError, ConnectionHandle, Dir, Endpoint, Event, StreamId,
    TransportErrorCode,
};

use crate::Error;
use crate::protocol::{CloseReason, MAX_BYTES};

/// A channel that keeps losing more than this share of what it sends is strained.
const HEAVY_LOSS: f64 = 0.25;

/// Something that came in on a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportEvent {
    /// The handshake is done.
    Connected,
    /// From the stream: reliable, and in order.
    Message(Vec<u8>),
    /// It may have overtaken others, which may never come.
    Datagram(Bytes),
    /// The last, whichever side closed.
    Closed(Error),
}

/// An encrypted connection.
#[derive(Debug)]
pub struct QuicConnection {
    handle: ConnectionHandle,
    pub(super) inner: Connection,
    stream: Option<StreamId>,
    /// The start of the next message: a length of two bytes, and then that many.
    partial_message: Vec<u8>,
    established: bool,
    /// Why it closed, until that is reported.
    close_error: Option<Error>,
    close_reported: bool,
    /// The room in an empty queue of datagrams.
    empty_buffer_space: usize,
    loss: f64,
    /// When the loss was last worked out, and the packets sent and lost by then.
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
            established: false,
            close_error: None,
            close_reported: false,
            loss: 0.0,
            last_loss_sample: (now, 0, 0),
        }
    }

    /// Sends a message on the stream. If the other side has let too many pile up, it closes instead.
    pub fn send_message(&mut self, now: Instant, message: &[u8]) {
        self.send_unframed(now, &[&(message.len() as u16).to_le_bytes(), message].concat());
    }

    /// Writes to the stream with no length in front, as only a faulty peer would.
    pub fn send_unframed(&mut self, now: Instant, bytes: &[u8]) {
        if let Some(stream) = self.stream
            && self.inner.send_stream(stream).write(bytes) != Ok(bytes.len())
        {
            self.close(now, CloseReason::Stalled);
        }
    }

    /// Sends a datagram, unless the one before is still waiting: after an outage there is then no
    /// queue of stale ones.
    pub fn send_datagram(&mut self, datagram: Vec<u8>) {
        if self.established && self.inner.datagrams().send_buffer_space() == self.empty_buffer_space
        {
            _ = self.inner.datagrams().send(datagram.into(), true);
        }
    }

    /// Closes it, and tells the other side why.
    pub fn close(&mut self, now: Instant, reason: CloseReason) {
        if !self.inner.is_closed() {
            self.inner.close(now, reason.code().into(), Bytes::new());
            self.close_error = Some(Error::Closed(reason));
        }
    }

    /// Smoothed.
    pub fn round_trip(&self) -> Duration {
        self.inner.rtt()
    }

    /// Whether it has been losing so much that the game should send less.
    pub fn has_heavy_loss(&self) -> bool {
        self.loss > HEAVY_LOSS
    }

    /// The other side.
    pub fn address(&self) -> SocketAddr {
        self.inner.remote_address()
    }

    pub(super) fn is_established(&self) -> bool {
        self.established
    }

    pub(super) fn is_finished(&self) -> bool {
        self.close_reported && self.inner.is_drained()
    }

    /// Runs its timers, and its dealings with its endpoint.
    pub(super) fn drive(&mut self, now: Instant, endpoint: &mut Endpoint) {
        if self.inner.poll_timeout().is_some_and(|due| due <= now) {
            self.inner.handle_timeout(now);
        }
        while let Some(event) = self.inner.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(self.handle, event) {
                self.inner.handle_event(answer);
            }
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

    pub(super) fn poll_transmit(&mut self, now: Instant) -> Option<(SocketAddr, Vec<u8>)> {
        let mut packet = Vec::new();
        let transmit = self.inner.poll_transmit(now, 1, &mut packet)?;
        Some((transmit.destination, packet))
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
                _ => {}
            }
        }
        if self.established && !self.inner.is_closed() {
            let message = self.read_message(now).map(TransportEvent::Message);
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

    /// Reads no further than the message's end, so the rest stays within QUIC's window.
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
                // The stream lasts as long as the connection.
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
            ConnectionError::TimedOut | ConnectionError::Reset if self.established => Error::Lost,
            ConnectionError::TimedOut => Error::Unreachable,
            other => Error::transport(other),
        }
    }
}
