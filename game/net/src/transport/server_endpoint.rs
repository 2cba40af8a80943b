//! The server's QUIC endpoint, and its limits on who may connect.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{DatagramEvent, Endpoint, Incoming, ServerConfig, Side};

use super::{Identity, Outgoing, QuicConnection, TransportEvent, config};
use crate::protocol::CloseReason;
use crate::{Error, TokenBucket};

/// How many connections are allowed beyond the player cap, for those that are handshaking, have not
/// said hello yet, or are closing.
const SPARE_CONNECTIONS: usize = 128;

/// With this many handshakes under way, a new client must first answer a QUIC Retry, which proves
/// that its source address is real.
const RETRY_THRESHOLD: usize = 16;

/// The most connections from one IP address that do not belong to a player, either yet or any more.
const MAX_UNADMITTED_PER_ADDRESS: usize = 32;

/// A connection is closed if it has not been [admitted](ServerEndpoint::admit) within this time.
const ADMISSION_TIMEOUT: Duration = Duration::from_secs(8);

/// Identifies a connection. The id may be reused after the connection has closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(usize);

#[derive(Debug)]
struct Peer {
    connection: QuicConnection,
    /// When the connection was accepted, or `None` once it has been admitted.
    unadmitted_since: Option<Instant>,
    packet_limit: TokenBucket,
}

/// All of a server's connections. Their number is capped, which bounds both memory and work.
#[derive(Debug)]
pub struct ServerEndpoint {
    endpoint: Endpoint,
    peers: BTreeMap<PeerId, Peer>,
    max_connections: usize,
    /// Limits new handshakes, each of which costs a key exchange and a signature.
    handshake_limit: TokenBucket,
    /// Limits the responses to packets that belong to no connection. A response is never larger
    /// than the packet that caused it, so it cannot amplify an attack.
    response_limit: TokenBucket,
    events: VecDeque<(PeerId, TransportEvent)>,
    outbox: VecDeque<Outgoing>,
}

impl ServerEndpoint {
    /// Creates an endpoint with room for `players` players. Give a `seed` only in a simulation.
    ///
    /// # Errors
    /// If the identity's key does not match its certificate.
    pub fn new(
        now: Instant,
        identity: &Identity,
        players: usize,
        seed: Option<u64>,
    ) -> Result<Self, Error> {
        let mut config = ServerConfig::with_crypto(Arc::new(identity.server_config()?));
        config.transport_config(config::transport(Side::Server));
        // Each new connection is accepted or turned away at once, so these buffers can be small.
        config.max_incoming(4).incoming_buffer_size(4096).incoming_buffer_size_total(16_384);
        let mut endpoint = config::endpoint(seed);
        endpoint.set_server_config(Some(Arc::new(config)));
        Ok(Self {
            endpoint,
            peers: BTreeMap::new(),
            max_connections: players + SPARE_CONNECTIONS,
            handshake_limit: TokenBucket::new(now, 200.0, 50.0),
            response_limit: TokenBucket::new(now, 2000.0, 200.0),
            events: VecDeque::new(),
            outbox: VecDeque::new(),
        })
    }

    /// Handles a UDP packet. `to` is the address of this machine that it was sent to, if that is known.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, to: Option<IpAddr>, packet: &[u8]) {
        let mut response = Vec::new();
        match self.endpoint.handle(now, from, to, None, packet.into(), &mut response) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let id = PeerId(handle.0);
                let Some(peer) = self.peers.get_mut(&id) else { return };
                // The packet has not been decrypted yet and may be forged. Going over the limit
                // therefore only drops it, and does not close the connection.
                if peer.packet_limit.try_take(now) {
                    peer.connection.inner.handle_event(event);
                    self.events
                        .extend(std::iter::from_fn(|| Some((id, peer.connection.poll(now)?))));
                }
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                self.handle_incoming(now, incoming, &mut response)
            }
            Some(DatagramEvent::Response(_)) | None => {}
        }
        if (1..=packet.len()).contains(&response.len()) && self.response_limit.try_take(now) {
            self.outbox.push_back(Outgoing { to: from, from: to, packet: response });
        }
    }

    /// Runs every connection's timers, queues its outgoing packets, and forgets it if it has
    /// closed.
    pub fn flush(&mut self, now: Instant) {
        self.peers.retain(|&id, Peer { connection, unadmitted_since, .. }| {
            if unadmitted_since.is_some_and(|since| now > since + ADMISSION_TIMEOUT) {
                connection.close(now, CloseReason::Stalled);
            }
            connection.drive(now, &mut self.endpoint);
            self.events.extend(std::iter::from_fn(|| Some((id, connection.poll(now)?))));
            self.outbox.extend(std::iter::from_fn(|| connection.poll_transmit(now)));
            !connection.is_finished()
        });
    }

    /// Queues one connection's outgoing packets without waiting for the next
    /// [`flush`](Self::flush).
    pub fn flush_peer(&mut self, now: Instant, peer: PeerId) {
        if let Some(Peer { connection, .. }) = self.peers.get_mut(&peer) {
            self.outbox.extend(std::iter::from_fn(|| connection.poll_transmit(now)));
        }
    }

    /// Returns the next event. Drain the events after every packet and every flush.
    pub fn poll(&mut self) -> Option<(PeerId, TransportEvent)> {
        self.events.pop_front()
    }

    /// Returns the next UDP packet to send.
    pub fn poll_transmit(&mut self) -> Option<Outgoing> {
        self.outbox.pop_front()
    }

    /// The connection of `peer`, or `None` if it no longer exists.
    pub fn connection(&mut self, peer: PeerId) -> Option<&mut QuicConnection> {
        self.peers.get_mut(&peer).map(|peer| &mut peer.connection)
    }

    /// Marks a connection as a player's, which exempts it from the admission timeout.
    pub fn admit(&mut self, peer: PeerId) {
        self.peers.entry(peer).and_modify(|peer| peer.unadmitted_since = None);
    }

    /// The number of connections, including those that are handshaking or closing.
    pub fn connections(&self) -> usize {
        self.peers.len()
    }

    /// Closes every connection, and stops accepting new ones.
    pub fn shut_down(&mut self, now: Instant) {
        self.endpoint.set_server_config(None);
        self.peers.values_mut().for_each(|peer| peer.connection.close(now, CloseReason::Shutdown));
    }

    fn handle_incoming(&mut self, now: Instant, incoming: Incoming, response: &mut Vec<u8>) {
        let (mut handshakes, mut unadmitted_from_address) = (0, 0);
        for Peer { connection, unadmitted_since, .. } in self.peers.values() {
            let is_unadmitted = unadmitted_since.is_some() || connection.inner.is_closed();
            handshakes += usize::from(!connection.is_established());
            unadmitted_from_address += usize::from(
                is_unadmitted && connection.address().ip() == incoming.remote_address().ip(),
            );
        }
        if handshakes >= RETRY_THRESHOLD && !incoming.remote_address_validated() {
            if let Err(refusal) = self.endpoint.retry(incoming, response) {
                self.endpoint.ignore(refusal.into_incoming());
            }
        } else if self.peers.len() >= self.max_connections {
            _ = self.endpoint.refuse(incoming, response);
        } else if unadmitted_from_address >= MAX_UNADMITTED_PER_ADDRESS
            || !self.handshake_limit.try_take(now)
        {
            // An honest client retransmits its first packet, so ignoring this one only delays it.
            self.endpoint.ignore(incoming);
        } else if let Ok((handle, connection)) = self.endpoint.accept(incoming, now, response, None)
        {
            let (connection, packet_limit) = (
                QuicConnection::new(now, handle, connection),
                TokenBucket::new(now, 400.0, 1200.0),
            );
            self.peers.insert(
                PeerId(handle.0),
                Peer { connection, unadmitted_since: Some(now), packet_limit },
            );
        }
    }
}
