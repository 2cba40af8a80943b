//! The server's endpoint.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{DatagramEvent, Endpoint, Incoming, ServerConfig, Side};

use super::{Identity, QuicConnection, TransportEvent, config};
use crate::protocol::CloseReason;
use crate::{Error, TokenBucket};

/// Connections beyond the players', for those that are shaking hands, saying hello or closing.
const SPARE_CONNECTIONS: usize = 128;

/// With this many handshakes under way, a caller must first prove that it has its address.
const RETRY_THRESHOLD: usize = 16;

/// From one address: connections that are not yet or no longer a player's.
const MAX_UNADMITTED_PER_ADDRESS: usize = 32;

/// How long a connection may last before it is [admitted](ServerEndpoint::admit).
const ADMISSION_TIMEOUT: Duration = Duration::from_secs(8);

/// Names a connection until it has closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(usize);

#[derive(Debug)]
struct Peer {
    connection: QuicConnection,
    /// When it called, until it is admitted.
    unadmitted_since: Option<Instant>,
    packet_limit: TokenBucket,
}

/// Every connection of a server. Its memory is bounded by their number, and so is its work.
#[derive(Debug)]
pub struct ServerEndpoint {
    endpoint: Endpoint,
    peers: BTreeMap<PeerId, Peer>,
    max_connections: usize,
    /// Each handshake costs a key exchange and a signature.
    handshake_limit: TokenBucket,
    /// For packets that belong to no connection. None is larger than what it answers.
    response_limit: TokenBucket,
    events: VecDeque<(PeerId, TransportEvent)>,
    outbox: VecDeque<(SocketAddr, Vec<u8>)>,
}

impl ServerEndpoint {
    /// With room for `players`. `seed` is for simulations only.
    ///
    /// # Errors
    /// If the identity's key does not fit its certificate.
    pub fn new(
        now: Instant,
        identity: &Identity,
        players: usize,
        seed: Option<u64>,
    ) -> Result<Self, Error> {
        let mut config = ServerConfig::with_crypto(Arc::new(identity.server_config()?));
        config.transport_config(config::transport(Side::Server));
        // Each caller is accepted or turned away at once, so none waits with packets buffered.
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

    /// Takes a packet.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, packet: &[u8]) {
        let mut response = Vec::new();
        match self.endpoint.handle(now, from, None, None, packet.into(), &mut response) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let id = PeerId(handle.0);
                let Some(peer) = self.peers.get_mut(&id) else { return };
                // Not yet decrypted, so it may be forged: dropped, with no harm to the connection.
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
            self.outbox.push_back((from, response));
        }
    }

    /// Runs every connection's timers, and queues what each has to send.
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

    /// Queues what one connection has to send, without waiting for the next flush.
    pub fn flush_peer(&mut self, now: Instant, peer: PeerId) {
        if let Some(Peer { connection, .. }) = self.peers.get_mut(&peer) {
            self.outbox.extend(std::iter::from_fn(|| connection.poll_transmit(now)));
        }
    }

    /// The next thing that has come in. Take them all after each packet and each flush.
    pub fn poll(&mut self) -> Option<(PeerId, TransportEvent)> {
        self.events.pop_front()
    }

    /// The next packet to send, and where to.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.outbox.pop_front()
    }

    /// A connection, while it lasts.
    pub fn connection(&mut self, peer: PeerId) -> Option<&mut QuicConnection> {
        self.peers.get_mut(&peer).map(|peer| &mut peer.connection)
    }

    /// Lets a connection stay, now that it belongs to a player.
    pub fn admit(&mut self, peer: PeerId) {
        self.peers.entry(peer).and_modify(|peer| peer.unadmitted_since = None);
    }

    /// Connections of any kind, closing ones included.
    pub fn connections(&self) -> usize {
        self.peers.len()
    }

    /// Closes them all, and takes no more.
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
            // An honest caller tries again by itself.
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
