//! Connects the transport to the lobby, and runs the tick. Everything that a client sends is
//! rate-limited and decoded here before the lobby sees it.

use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use hitofude_shooter_net::protocol::{
    ClientDatagram, ClientMessage, CloseReason, LockstepPacket, Malformed, VERSION, decode, encode,
    version_of,
};
use hitofude_shooter_net::{
    Error, Identity, Outgoing, PeerId, ServerEndpoint, TokenBucket, TransportEvent,
};
use hitofude_shooter_sim::{Hit, TICK_DURATION, World};
use rustc_hash::FxHashMap;

use crate::Settings;
use crate::lobby::Lobby;
use crate::player::PlayerId;

/// If the server falls further behind than this, it skips the lost time instead of catching up.
const MAX_BACKLOG: Duration = Duration::from_millis(250);

/// What the server knows about an established connection.
struct PeerState {
    /// The connection's player, or `None` until it has said hello.
    player: Option<PlayerId>,
    /// The address that it was established from.
    address: SocketAddr,
    message_limit: TokenBucket,
    datagram_limit: TokenBucket,
}

/// A server for many matches. It has no socket and no clock.
///
/// Pass it each packet with [`receive`](Self::receive), call [`tick`](Self::tick) when
/// [`next_tick`](Self::next_tick) is due, and drain [`poll_transmit`](Self::poll_transmit) after
/// both.
pub struct Server {
    endpoint: ServerEndpoint,
    lobby: Lobby,
    peers: FxHashMap<PeerId, PeerState>,
    connections: FxHashMap<PlayerId, PeerId>,
    next_tick: Instant,
    hits: Vec<Hit>,
    /// The rate limit on log lines that a client can cause, and how many were dropped since the
    /// last.
    log: (TokenBucket, u64),
}

impl Server {
    /// Creates a server. `repeatable` seeds the transport from the settings too, so set it only in
    /// a simulation.
    ///
    /// # Errors
    /// If the identity's key does not match its certificate.
    pub fn new(
        now: Instant,
        identity: &Identity,
        settings: Settings,
        repeatable: bool,
    ) -> Result<Self, Error> {
        let seed = repeatable.then_some(settings.seed);
        Ok(Self {
            endpoint: ServerEndpoint::new(now, identity, settings.max_players, seed)?,
            lobby: Lobby::new(settings),
            peers: FxHashMap::default(),
            connections: FxHashMap::default(),
            next_tick: now + TICK_DURATION,
            hits: Vec::new(),
            log: (TokenBucket::new(now, 2.0, 100.0), 0),
        })
    }

    /// Handles a UDP packet.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, packet: &[u8]) {
        self.receive_at(now, from, None, packet);
    }

    /// Handles a UDP packet that was sent to the address `to` of this machine. Replies will name that as their source.
    pub fn receive_at(
        &mut self,
        now: Instant,
        from: SocketAddr,
        to: Option<IpAddr>,
        packet: &[u8],
    ) {
        self.queue_packet(now, from, to, packet);
        self.handle_queued_packets(now);
    }

    /// Takes a packet without reading it, so that many can be decrypted together on several threads.
    pub fn queue_packet(
        &mut self,
        now: Instant,
        from: SocketAddr,
        to: Option<IpAddr>,
        packet: &[u8],
    ) {
        self.endpoint.receive(now, from, to, packet);
    }

    /// Handles the packets that have been queued.
    pub fn handle_queued_packets(&mut self, now: Instant) {
        self.endpoint.decrypt(now);
        self.handle_transport_events(now);
    }

    /// Lets any number of players come from `address`, as from a school or a party that shares it.
    pub fn share_address(&mut self, address: IpAddr) {
        self.lobby.shared_origins.push(address.into());
    }

    /// Stops letting players in, and closes each one's connection when his round has ended. Call
    /// [`shut_down`](Self::shut_down) when no players are left, or else at `deadline`.
    pub fn begin_stopping(&mut self, now: Instant, deadline: Instant) {
        self.lobby.begin_stopping(now, deadline);
    }

    /// When [`tick`](Self::tick) is next due.
    pub fn next_tick(&self) -> Instant {
        self.next_tick
    }

    /// Steps every match once, queues the packets to send, and returns the tick's hits.
    pub fn tick(&mut self, now: Instant) -> &[Hit] {
        self.next_tick =
            if now > self.next_tick + MAX_BACKLOG { now } else { self.next_tick } + TICK_DURATION;
        self.hits.clear();
        self.lobby.step(now, &mut self.hits, |player, datagram| {
            if let Some(&peer) = self.connections.get(&player) {
                self.endpoint.queue_datagram(peer, datagram);
            }
        });
        for player in self.lobby.dismissible_players() {
            match self.connections.get(&player) {
                Some(&peer) => self.kick(now, peer, CloseReason::Shutdown),
                None => self.lobby.disconnect(now, player, false),
            }
        }
        self.send_outbox(now);
        self.endpoint.flush(now);
        self.handle_transport_events(now);
        &self.hits
    }

    /// Returns the next UDP packet to send, with its destination.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.poll_outgoing().map(|it| (it.to, it.packet))
    }

    /// The same, with the address that it must leave from.
    pub fn poll_outgoing(&mut self) -> Option<Outgoing> {
        self.endpoint.poll_transmit()
    }

    /// Closes every connection and refuses new ones. Keep ticking for a moment afterwards, so that
    /// the players are told.
    pub fn shut_down(&mut self, now: Instant) {
        self.endpoint.shut_down(now);
    }

    /// The number of matches of any kind.
    pub fn matches(&self) -> usize {
        self.lobby.match_count()
    }

    /// The world of every Santa match.
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.lobby.worlds()
    }

    /// The number of players, including those whose seats are being held.
    pub fn players(&self) -> usize {
        self.lobby.player_count()
    }

    /// The number of connections, including those that are handshaking or closing.
    pub fn connections(&self) -> usize {
        self.endpoint.connections()
    }

    /// How many inputs have missed their tick, summed over the players who are in a Santa match
    /// now.
    pub fn late_inputs(&mut self) -> u64 {
        self.connections.keys().filter_map(|&it| Some(self.lobby.proxy(it)?.late_inputs())).sum()
    }

    fn handle_transport_events(&mut self, now: Instant) {
        while let Some((peer, event)) = self.endpoint.poll() {
            let outcome = match event {
                TransportEvent::Connected => {
                    // An honest client sends 60 datagrams a second, and a stall can make many
                    // arrive at once.
                    let [message_limit, datagram_limit] = [(4.0, 30.0), (150.0, 600.0)]
                        .map(|(rate, burst)| TokenBucket::new(now, rate, burst));
                    let Some(address) = self.endpoint.connection(peer).map(|it| it.address())
                    else {
                        continue;
                    };
                    self.peers.insert(
                        peer,
                        PeerState { player: None, address, message_limit, datagram_limit },
                    );
                    Ok(())
                }
                TransportEvent::Message(bytes) => self.handle_message(now, peer, &bytes),
                TransportEvent::Datagram(bytes) => self.handle_datagram(now, peer, &bytes),
                TransportEvent::Closed(reason) => {
                    self.handle_disconnect(now, peer, &reason);
                    Ok(())
                }
            };
            outcome.unwrap_or_else(|reason| self.kick(now, peer, reason));
            self.send_outbox(now);
        }
    }

    fn handle_message(
        &mut self,
        now: Instant,
        peer: PeerId,
        bytes: &[u8],
    ) -> Result<(), CloseReason> {
        let Some(state) = self.peers.get_mut(&peer) else { return Ok(()) };
        if !state.message_limit.try_take(now) {
            return Err(CloseReason::Flooding);
        }
        match (state.player, decode(bytes)) {
            (Some(player), Ok(message)) => {
                self.lobby.handle_message(now, player, message).map_err(malformed)
            }
            (None, _) if version_of(bytes).is_some_and(|it| it != VERSION) => {
                Err(CloseReason::Version(VERSION))
            }
            (None, Ok(ClientMessage::Hello { name, ticket, .. })) => {
                let player = self.lobby.join(now, state.address.ip().into(), &name, ticket)?;
                state.player = Some(player);
                self.endpoint.admit(peer);
                if let Some(earlier) = self.connections.insert(player, peer) {
                    self.kick(now, earlier, CloseReason::Replaced);
                }
                if let Some(unlogged) = self.try_log(now) {
                    let address = self.endpoint.connection(peer).map(|it| it.address().to_string());
                    tracing::info!(
                        player = player.0,
                        name = self.lobby.name(player),
                        address,
                        unlogged,
                        "joined"
                    );
                }
                Ok(())
            }
            _ => Err(CloseReason::Malformed),
        }
    }

    fn handle_datagram(
        &mut self,
        now: Instant,
        peer: PeerId,
        bytes: &[u8],
    ) -> Result<(), CloseReason> {
        let Some(state) = self.peers.get_mut(&peer) else { return Ok(()) };
        if !state.datagram_limit.try_take(now) {
            return Err(CloseReason::Flooding);
        }
        let (player, tick) = (state.player, self.lobby.tick);
        let packet = match decode(bytes).map_err(malformed)? {
            ClientDatagram::Inputs(packet) => packet,
            ClientDatagram::Lockstep(packet) => return self.relay(now, player, packet),
        };
        let proxy = player.and_then(|player| self.lobby.proxy(player));
        let Some((proxy, connection)) = proxy.zip(self.endpoint.connection(peer)) else {
            return Ok(());
        };
        proxy.set_link_stats(connection.round_trip(), connection.has_heavy_loss());
        let since_tick = (now + TICK_DURATION).saturating_duration_since(self.next_tick);
        proxy.receive(&packet, tick, since_tick.div_duration_f64(TICK_DURATION)).map_err(malformed)
    }

    /// Relays a lockstep packet at once. Waiting for the next tick would add to both players' input
    /// delay.
    fn relay(
        &mut self,
        now: Instant,
        from: Option<PlayerId>,
        packet: LockstepPacket,
    ) -> Result<(), CloseReason> {
        if packet.inputs.len() > LockstepPacket::MAX_INPUTS {
            return Err(CloseReason::Malformed);
        }
        if let Some((partner, datagram)) = from.and_then(|from| self.lobby.relay(now, from, packet))
            && let Some(&peer) = self.connections.get(&partner)
            && let Some(connection) = self.endpoint.connection(peer)
        {
            connection.send_datagram(encode(&datagram));
            self.endpoint.flush_peer(now, peer);
        }
        Ok(())
    }

    fn kick(&mut self, now: Instant, peer: PeerId, reason: CloseReason) {
        self.handle_disconnect(now, peer, &Error::Closed(reason));
        if let Some(connection) = self.endpoint.connection(peer) {
            connection.close(now, reason);
        }
    }

    fn handle_disconnect(&mut self, now: Instant, peer: PeerId, reason: &Error) {
        let Some(state) = self.peers.remove(&peer) else { return };
        // If the player has moved to a newer connection, closing this one must not affect him.
        if let Some(player) = state.player.filter(|it| self.connections.get(it) == Some(&peer)) {
            self.connections.remove(&player);
            self.lobby.disconnect(now, player, *reason == Error::Lost);
        }
        if let Some(unlogged) = self.try_log(now) {
            let address = state.address.to_string();
            let reason = match reason {
                Error::Closed(close_reason) => format!("{close_reason:?}"),
                Error::Lost => "Lost".to_owned(),
                _ => "Failed".to_owned(),
            };
            tracing::info!(player = state.player.map(|it| it.0), address, reason, unlogged, "left");
        }
    }

    fn send_outbox(&mut self, now: Instant) {
        for (player, message) in self.lobby.outbox.drain(..) {
            if let Some(connection) =
                self.connections.get(&player).and_then(|&it| self.endpoint.connection(it))
            {
                connection.send_message(now, &encode(&message));
            }
        }
    }

    /// Returns `None` if the rate limit forbids a log line now. Otherwise it returns the number of
    /// lines that were dropped since the last one, if any were.
    fn try_log(&mut self, now: Instant) -> Option<Option<u64>> {
        let (limit, unlogged) = &mut self.log;
        let allowed = limit.try_take(now);
        *unlogged += u64::from(!allowed);
        allowed.then(|| Some(std::mem::take(unlogged)).filter(|&count| count > 0))
    }
}

fn malformed(_: Malformed) -> CloseReason {
    CloseReason::Malformed
}
