//! The server's QUIC endpoint, and its limits on who may connect.

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{DatagramEvent, Endpoint, Incoming, ServerConfig, Side};

use super::peer::{Peer, PeerId};
use super::{Identity, Outgoing, QuicConnection, TransportEvent, config};
use crate::protocol::CloseReason;
use crate::{Error, TokenBucket, parallel};

/// How many connections are allowed beyond the player cap, for those that are handshaking, have not
/// said hello yet, or are closing.
const SPARE_CONNECTIONS: usize = 128;

/// With this many handshakes under way, a new client must first answer a QUIC Retry, which proves
/// that its source address is real.
const RETRY_THRESHOLD: usize = 16;

/// The most connections from one IP address that do not belong to a player, either yet or any more.
const MAX_UNADMITTED_PER_ADDRESS: usize = 32;

/// All of a server's connections. Their number is capped, which bounds both memory and work.
#[derive(Debug)]
pub struct ServerEndpoint {
    endpoint: Endpoint,
    /// Indexed by id.
    peers: Vec<Option<Box<Peer>>>,
    /// The peers that have packets to decrypt.
    unread: Vec<PeerId>,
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
            peers: Vec::new(),
            unread: Vec::new(),
            max_connections: players + SPARE_CONNECTIONS,
            handshake_limit: TokenBucket::new(now, 200.0, 50.0),
            response_limit: TokenBucket::new(now, 2000.0, 200.0),
            events: VecDeque::new(),
            outbox: VecDeque::new(),
        })
    }

    /// Takes a UDP packet, for [`decrypt`](Self::decrypt) to read. `to` is the address of this machine
    /// that it was sent to, if that is known.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, to: Option<IpAddr>, packet: &[u8]) {
        let mut response = Vec::new();
        match self.endpoint.handle(now, from, to, None, packet.into(), &mut response) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let Some(Some(peer)) = self.peers.get_mut(handle.0) else { return };
                // The packet has not been decrypted yet and may be forged. Going over the limit
                // therefore only drops it, and does not close the connection.
                if peer.packet_limit.try_take(now) {
                    self.unread.extend(peer.inbox.is_empty().then_some(peer.id));
                    peer.inbox.push(event);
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

    /// Reads the packets that have been received, which queues their events.
    pub fn decrypt(&mut self, now: Instant) {
        if parallel::is_worthwhile(self.unread.len()) {
            let mut unread =
                Vec::from_iter(self.peers.iter_mut().flatten().filter(|it| !it.inbox.is_empty()));
            parallel::for_each(&mut unread, |peer| peer.decrypt(now));
        }
        for id in self.unread.drain(..) {
            if let Some(peer) = &mut self.peers[id.0] {
                peer.decrypt(now);
                self.events.extend(peer.events.drain(..).map(|event| (id, event)));
            }
        }
    }

    /// Has the next [`flush`](Self::flush) send a datagram, in place of any that still waits for it.
    pub fn queue_datagram(&mut self, peer: PeerId, datagram: Vec<u8>) {
        if let Some(peer) = self.peer(peer) {
            peer.datagram = Some(datagram);
        }
    }

    /// Runs the connections' timers, queues their outgoing packets, and forgets those that have closed.
    pub fn flush(&mut self, now: Instant) {
        let mut due = Vec::from_iter(
            self.peers.iter_mut().filter(|it| it.as_ref().is_some_and(|it| it.needs_flush(now))),
        );
        parallel::for_each(&mut due, |slot| slot.iter_mut().for_each(|peer| peer.flush(now)));
        for slot in due {
            slot.take_if(|peer| {
                let id = peer.id;
                peer.connection.exchange_events(&mut self.endpoint);
                self.events.extend(peer.events.drain(..).map(|event| (id, event)));
                self.outbox.extend(peer.outbox.drain(..));
                peer.connection.is_finished()
            });
        }
    }

    /// Queues one connection's outgoing packets without waiting for the next
    /// [`flush`](Self::flush).
    pub fn flush_peer(&mut self, now: Instant, peer: PeerId) {
        if let Some(Some(peer)) = self.peers.get_mut(peer.0) {
            self.outbox.extend(std::iter::from_fn(|| peer.connection.poll_transmit(now)));
        }
    }

    /// Returns the next event. Drain the events after decrypting and after every flush.
    pub fn poll(&mut self) -> Option<(PeerId, TransportEvent)> {
        self.events.pop_front()
    }

    /// Returns the next UDP packet to send.
    pub fn poll_transmit(&mut self) -> Option<Outgoing> {
        self.outbox.pop_front()
    }

    /// The connection of `peer`, or `None` if it no longer exists.
    pub fn connection(&mut self, peer: PeerId) -> Option<&mut QuicConnection> {
        self.peer(peer).map(|peer| &mut peer.connection)
    }

    /// Marks a connection as a player's, which exempts it from the admission timeout.
    pub fn admit(&mut self, peer: PeerId) {
        self.peer(peer).into_iter().for_each(|peer| peer.unadmitted_since = None);
    }

    /// The number of connections, including those that are handshaking or closing.
    pub fn connections(&self) -> usize {
        self.endpoint.open_connections()
    }

    /// Closes every connection, and stops accepting new ones.
    pub fn shut_down(&mut self, now: Instant) {
        self.endpoint.set_server_config(None);
        self.peers
            .iter_mut()
            .flatten()
            .for_each(|peer| peer.connection.close(now, CloseReason::Shutdown));
    }

    fn peer(&mut self, id: PeerId) -> Option<&mut Peer> {
        self.peers.get_mut(id.0)?.as_deref_mut()
    }

    fn handle_incoming(&mut self, now: Instant, incoming: Incoming, response: &mut Vec<u8>) {
        let (mut handshakes, mut unadmitted_from_address) = (0, 0);
        for Peer { connection, unadmitted_since, .. } in
            self.peers.iter().flatten().map(Box::as_ref)
        {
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
        } else if self.connections() >= self.max_connections {
            _ = self.endpoint.refuse(incoming, response);
        } else if unadmitted_from_address >= MAX_UNADMITTED_PER_ADDRESS
            || !self.handshake_limit.try_take(now)
        {
            // An honest client retransmits its first packet, so ignoring this one only delays it.
            self.endpoint.ignore(incoming);
        } else if let Ok((handle, connection)) = self.endpoint.accept(incoming, now, response, None)
        {
            let peer =
                Peer::new(now, PeerId(handle.0), QuicConnection::new(now, handle, connection));
            self.peers.resize_with(self.peers.len().max(handle.0 + 1), || None);
            self.peers[handle.0] = Some(Box::new(peer));
        }
    }
}
