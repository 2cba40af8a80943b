//! One of a server's connections, with the work on it that needs no other and can run on any thread.

use std::time::{Duration, Instant};

use quinn_proto::ConnectionEvent;

use super::{Outgoing, QuicConnection, TransportEvent};
use crate::TokenBucket;
use crate::protocol::CloseReason;

/// A connection is closed if it has not been [admitted](super::ServerEndpoint::admit) within this time.
const ADMISSION_TIMEOUT: Duration = Duration::from_secs(15);

/// A player's connection that has nothing to send skips a flush this soon after the last one. With
/// a snapshot in every second tick, that halves the flushes.
const MIN_IDLE_FLUSH_INTERVAL: Duration = Duration::from_millis(25);

/// Identifies a connection. The id may be reused after the connection has closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub(super) usize);

#[derive(Debug)]
pub(super) struct Peer {
    pub id: PeerId,
    pub connection: QuicConnection,
    /// When the connection was accepted, or `None` once it has been admitted.
    pub unadmitted_since: Option<Instant>,
    pub packet_limit: TokenBucket,
    /// The packets that have arrived and have not been decrypted yet.
    pub inbox: Vec<ConnectionEvent>,
    /// A datagram for the next flush.
    pub datagram: Option<Vec<u8>>,
    /// What has come of that work, until the endpoint takes it.
    pub events: Vec<TransportEvent>,
    pub outbox: Vec<Outgoing>,
    flushed_at: Instant,
}

impl Peer {
    pub fn new(now: Instant, id: PeerId, connection: QuicConnection) -> Self {
        Self {
            id,
            connection,
            unadmitted_since: Some(now),
            packet_limit: TokenBucket::new(now, 400.0, 1200.0),
            inbox: Vec::new(),
            datagram: None,
            events: Vec::new(),
            outbox: Vec::new(),
            flushed_at: now,
        }
    }

    pub fn decrypt(&mut self, now: Instant) {
        for packet in self.inbox.drain(..) {
            self.connection.inner.handle_event(packet);
            self.events.extend(std::iter::from_fn(|| self.connection.poll(now)));
        }
    }

    pub fn needs_flush(&self, now: Instant) -> bool {
        self.datagram.is_some()
            || self.connection.has_queued
            || self.unadmitted_since.is_some()
            || now >= self.flushed_at + MIN_IDLE_FLUSH_INTERVAL
    }

    /// Runs the timers, and encrypts what is to be sent.
    pub fn flush(&mut self, now: Instant) {
        let connection = &mut self.connection;
        if self.unadmitted_since.is_some_and(|since| now > since + ADMISSION_TIMEOUT) {
            connection.close(now, CloseReason::Stalled);
        }
        self.datagram.take().into_iter().for_each(|it| connection.send_datagram(it));
        connection.run_timers(now);
        self.events.extend(std::iter::from_fn(|| connection.poll(now)));
        self.outbox.extend(std::iter::from_fn(|| connection.poll_transmit(now)));
        (connection.has_queued, self.flushed_at) = (false, now);
    }
}
