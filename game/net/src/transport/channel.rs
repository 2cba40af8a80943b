//! One connection, from either end.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{
    Connection, ConnectionError, ConnectionHandle, Dir, Endpoint, Event, StreamId,
    TransportErrorCode,
};

use crate::Error;
use crate::protocol::{Farewell, MAX_BYTES};

/// A channel that keeps losing more than this share of what it sends is strained.
const STRAINED_LOSS: f64 = 0.25;

/// Something that came in on a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The handshake is done.
    Opened,
    /// From the stream: reliable, and in order.
    Message(Vec<u8>),
    /// It may have overtaken others, which may never come.
    Datagram(Bytes),
    /// The last, whichever side closed.
    Closed(Error),
}

/// An encrypted connection.
#[derive(Debug)]
pub struct Channel {
    handle: ConnectionHandle,
    pub(super) connection: Connection,
    stream: Option<StreamId>,
    /// The start of the next message: a length of two bytes, and then that many.
    inbox: Vec<u8>,
    opened: bool,
    /// Why it closed, until that is reported.
    ending: Option<Error>,
    ended: bool,
    /// The room in an empty queue of datagrams.
    room: usize,
    loss: f64,
    /// When the loss was last worked out, and the packets sent and lost by then.
    counted: (Instant, u64, u64),
}

impl Channel {
    pub(super) fn new(now: Instant, handle: ConnectionHandle, mut connection: Connection) -> Self {
        Self {
            handle,
            room: connection.datagrams().send_buffer_space(),
            connection,
            stream: None,
            inbox: Vec::new(),
            opened: false,
            ending: None,
            ended: false,
            loss: 0.0,
            counted: (now, 0, 0),
        }
    }

    /// Sends a message on the stream. If the other side has let too many pile up, it closes instead.
    pub fn send_message(&mut self, now: Instant, message: &[u8]) {
        self.send_unframed(now, &[&(message.len() as u16).to_le_bytes(), message].concat());
    }

    /// Writes to the stream with no length in front, as only a faulty peer would.
    pub fn send_unframed(&mut self, now: Instant, bytes: &[u8]) {
        if let Some(stream) = self.stream
            && self.connection.send_stream(stream).write(bytes) != Ok(bytes.len())
        {
            self.close(now, Farewell::Stalled);
        }
    }

    /// Sends a datagram, unless the one before is still waiting: after an outage there is then no
    /// queue of stale ones.
    pub fn send_datagram(&mut self, datagram: Vec<u8>) {
        if self.opened && self.connection.datagrams().send_buffer_space() == self.room {
            _ = self.connection.datagrams().send(datagram.into(), true);
        }
    }

    /// Closes it, and tells the other side why.
    pub fn close(&mut self, now: Instant, why: Farewell) {
        if !self.connection.is_closed() {
            self.connection.close(now, why.code().into(), Bytes::new());
            self.ending = Some(Error::Closed(why));
        }
    }

    /// Smoothed.
    pub fn round_trip(&self) -> Duration {
        self.connection.rtt()
    }

    /// Whether it has been losing so much that the game should send less.
    pub fn is_strained(&self) -> bool {
        self.loss > STRAINED_LOSS
    }

    /// The other side.
    pub fn address(&self) -> SocketAddr {
        self.connection.remote_address()
    }

    pub(super) fn has_opened(&self) -> bool {
        self.opened
    }

    pub(super) fn is_finished(&self) -> bool {
        self.ended && self.connection.is_drained()
    }

    /// Runs its timers, and its dealings with its endpoint.
    pub(super) fn maintain(&mut self, now: Instant, endpoint: &mut Endpoint) {
        if self.connection.poll_timeout().is_some_and(|due| due <= now) {
            self.connection.handle_timeout(now);
        }
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(answer);
            }
        }
        if now.saturating_duration_since(self.counted.0) >= Duration::from_secs(1) {
            let path = self.connection.stats().path;
            let (sent, lost) =
                (path.sent_packets - self.counted.1, path.lost_packets - self.counted.2);
            self.loss += ((lost as f64 / sent.max(1) as f64).min(0.6) - self.loss) / 4.0;
            self.counted = (now, path.sent_packets, path.lost_packets);
        }
    }

    pub(super) fn poll_transmit(&mut self, now: Instant) -> Option<(SocketAddr, Vec<u8>)> {
        let mut packet = Vec::new();
        let transmit = self.connection.poll_transmit(now, 1, &mut packet)?;
        Some((transmit.destination, packet))
    }

    pub(super) fn poll(&mut self, now: Instant) -> Option<Arrival> {
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected if !self.ended => {
                    self.opened = true;
                    self.stream = self.connection.streams().open(Dir::Bi);
                    return Some(Arrival::Opened);
                }
                Event::ConnectionLost { reason } if self.ending.is_none() => {
                    self.ending = Some(self.explain(reason));
                }
                _ => {}
            }
        }
        if self.opened && !self.connection.is_closed() {
            let message = self.read_message(now).map(Arrival::Message);
            let arrival =
                message.or_else(|| self.connection.datagrams().recv().map(Arrival::Datagram));
            if arrival.is_some() {
                return arrival;
            }
        }
        let ending = self.ending.take().filter(|_| !self.ended)?;
        self.ended = true;
        Some(Arrival::Closed(ending))
    }

    /// Reads no further than the message's end, so the rest stays within QUIC's window.
    fn read_message(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.stream = self.stream.or_else(|| self.connection.streams().accept(Dir::Bi));
        loop {
            let length = self.inbox.first_chunk().map(|&bytes| u16::from_le_bytes(bytes).into());
            let wanted = 2 + length.unwrap_or(0) - self.inbox.len();
            if length.is_some_and(|length: usize| length > MAX_BYTES) {
                self.close(now, Farewell::Malformed);
                return None;
            } else if wanted == 0 {
                return Some(std::mem::take(&mut self.inbox).split_off(2));
            }
            let mut stream = self.connection.recv_stream(self.stream?);
            let chunk = stream.read(true).ok().map(|mut chunks| {
                let chunk = chunks.next(wanted);
                _ = chunks.finalize();
                chunk
            });
            match chunk {
                Some(Ok(Some(chunk))) => self.inbox.extend_from_slice(&chunk.bytes),
                Some(Err(quinn_proto::ReadError::Blocked)) => return None,
                // The stream lasts as long as the connection.
                _ => {
                    self.close(now, Farewell::Malformed);
                    return None;
                }
            }
        }
    }

    fn explain(&self, reason: ConnectionError) -> Error {
        match reason {
            ConnectionError::ApplicationClosed(close) => {
                Error::Closed(Farewell::from_code(close.error_code.into_inner()))
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Error::Closed(Farewell::Full)
            }
            ConnectionError::TimedOut | ConnectionError::Reset if self.opened => Error::Lost,
            ConnectionError::TimedOut => Error::Unreachable,
            other => Error::transport(other),
        }
    }
}
