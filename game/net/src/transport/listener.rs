//! The server's endpoint.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::{DatagramEvent, Endpoint, Incoming, ServerConfig, Side};

use super::{Arrival, Channel, Identity, tuning};
use crate::protocol::Farewell;
use crate::{Budget, Error};

/// Connections beyond the players', for those that are shaking hands, saying hello or closing.
const SPARE: usize = 128;

/// With this many handshakes under way, a caller must first prove that it has its address.
const BUSY_HANDSHAKES: usize = 16;

/// From one address: connections that are not yet or no longer a player's.
const STRANGERS_AN_ADDRESS: usize = 32;

/// How long a connection may last before it is [admitted](Listener::admit).
const PATIENCE: Duration = Duration::from_secs(8);

/// Names a connection until it has closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(usize);

#[derive(Debug)]
struct Peer {
    channel: Channel,
    /// When it called, until it is admitted.
    stranger_since: Option<Instant>,
    packets: Budget,
}

/// Every connection of a server. Its memory is bounded by their number, and so is its work.
#[derive(Debug)]
pub struct Listener {
    endpoint: Endpoint,
    peers: BTreeMap<PeerId, Peer>,
    most: usize,
    /// Each handshake costs a key exchange and a signature.
    handshakes: Budget,
    /// For packets that belong to no connection. None is larger than what it answers.
    answers: Budget,
    arrivals: VecDeque<(PeerId, Arrival)>,
    outbox: VecDeque<(SocketAddr, Vec<u8>)>,
}

impl Listener {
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
        let mut config = ServerConfig::with_crypto(Arc::new(identity.serve()?));
        config.transport_config(tuning::transport(Side::Server));
        // Each caller is accepted or turned away at once, so none waits with packets buffered.
        config.max_incoming(4).incoming_buffer_size(4096).incoming_buffer_size_total(16_384);
        let mut endpoint = tuning::endpoint(seed);
        endpoint.set_server_config(Some(Arc::new(config)));
        Ok(Self {
            endpoint,
            peers: BTreeMap::new(),
            most: players + SPARE,
            handshakes: Budget::new(now, 200.0, 50.0),
            answers: Budget::new(now, 2000.0, 200.0),
            arrivals: VecDeque::new(),
            outbox: VecDeque::new(),
        })
    }

    /// Takes a packet.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, packet: &[u8]) {
        let mut answer = Vec::new();
        match self.endpoint.handle(now, from, None, None, packet.into(), &mut answer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let id = PeerId(handle.0);
                let Some(peer) = self.peers.get_mut(&id) else { return };
                // Not yet decrypted, so it may be forged: dropped, with no harm to the connection.
                if peer.packets.spend(now) {
                    peer.channel.connection.handle_event(event);
                    self.arrivals
                        .extend(std::iter::from_fn(|| Some((id, peer.channel.poll(now)?))));
                }
            }
            Some(DatagramEvent::NewConnection(caller)) => self.answer(now, caller, &mut answer),
            Some(DatagramEvent::Response(_)) | None => {}
        }
        if (1..=packet.len()).contains(&answer.len()) && self.answers.spend(now) {
            self.outbox.push_back((from, answer));
        }
    }

    /// Runs every connection's timers, and queues what each has to send.
    pub fn flush(&mut self, now: Instant) {
        self.peers.retain(|&id, Peer { channel, stranger_since, .. }| {
            if stranger_since.is_some_and(|since| now > since + PATIENCE) {
                channel.close(now, Farewell::Stalled);
            }
            channel.maintain(now, &mut self.endpoint);
            self.arrivals.extend(std::iter::from_fn(|| Some((id, channel.poll(now)?))));
            self.outbox.extend(std::iter::from_fn(|| channel.poll_transmit(now)));
            !channel.is_finished()
        });
    }

    /// Queues what one connection has to send, without waiting for the next flush.
    pub fn hurry(&mut self, now: Instant, peer: PeerId) {
        if let Some(Peer { channel, .. }) = self.peers.get_mut(&peer) {
            self.outbox.extend(std::iter::from_fn(|| channel.poll_transmit(now)));
        }
    }

    /// The next thing that has come in. Take them all after each packet and each flush.
    pub fn poll(&mut self) -> Option<(PeerId, Arrival)> {
        self.arrivals.pop_front()
    }

    /// The next packet to send, and where to.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.outbox.pop_front()
    }

    /// A connection, while it lasts.
    pub fn channel(&mut self, peer: PeerId) -> Option<&mut Channel> {
        self.peers.get_mut(&peer).map(|peer| &mut peer.channel)
    }

    /// Lets a connection stay, now that it belongs to a player.
    pub fn admit(&mut self, peer: PeerId) {
        self.peers.entry(peer).and_modify(|peer| peer.stranger_since = None);
    }

    /// Connections of any kind, closing ones included.
    pub fn connections(&self) -> usize {
        self.peers.len()
    }

    /// Closes them all, and takes no more.
    pub fn shut_down(&mut self, now: Instant) {
        self.endpoint.set_server_config(None);
        self.peers.values_mut().for_each(|peer| peer.channel.close(now, Farewell::Shutdown));
    }

    fn answer(&mut self, now: Instant, caller: Incoming, answer: &mut Vec<u8>) {
        let (mut shaking_hands, mut from_there) = (0, 0);
        for Peer { channel, stranger_since, .. } in self.peers.values() {
            let is_stranger = stranger_since.is_some() || channel.connection.is_closed();
            shaking_hands += usize::from(!channel.has_opened());
            from_there +=
                usize::from(is_stranger && channel.address().ip() == caller.remote_address().ip());
        }
        if shaking_hands >= BUSY_HANDSHAKES && !caller.remote_address_validated() {
            if let Err(refusal) = self.endpoint.retry(caller, answer) {
                self.endpoint.ignore(refusal.into_incoming());
            }
        } else if self.peers.len() >= self.most {
            _ = self.endpoint.refuse(caller, answer);
        } else if from_there >= STRANGERS_AN_ADDRESS || !self.handshakes.spend(now) {
            // An honest caller tries again by itself.
            self.endpoint.ignore(caller);
        } else if let Ok((handle, connection)) = self.endpoint.accept(caller, now, answer, None) {
            let (channel, packets) =
                (Channel::new(now, handle, connection), Budget::new(now, 400.0, 1200.0));
            self.peers
                .insert(PeerId(handle.0), Peer { channel, stranger_since: Some(now), packets });
        }
    }
}
