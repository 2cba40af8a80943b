//! The gate between connections and the lobby, and the tick. Nothing that comes in is trusted.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use hitofude_shooter_net::protocol::{
    ClientDatagram, ClientMessage, CloseReason, LockstepPacket, Malformed, VERSION, decode, encode,
    version_of,
};
use hitofude_shooter_net::{Error, Identity, PeerId, ServerEndpoint, TokenBucket, TransportEvent};
use hitofude_shooter_sim::{Hit, TICK_DURATION, World};

use crate::Settings;
use crate::lobby::Lobby;
use crate::player::PlayerId;

/// A server that has been held up for longer drops the time, and does not race to catch up.
const MAX_BACKLOG: Duration = Duration::from_millis(250);

/// An open connection.
struct PeerState {
    /// From his hello on.
    player: Option<PlayerId>,
    address: Option<String>,
    message_limit: TokenBucket,
    datagram_limit: TokenBucket,
}

/// Many matches, with no socket and no clock.
pub struct Server {
    endpoint: ServerEndpoint,
    lobby: Lobby,
    peers: BTreeMap<PeerId, PeerState>,
    connections: BTreeMap<PlayerId, PeerId>,
    next_tick: Instant,
    hits: Vec<Hit>,
    /// For the lines that a stranger can cause, with the number left out since the last.
    log: (TokenBucket, u64),
}

impl Server {
    /// With `repeatable`, the transport is seeded too, which is for simulations only.
    ///
    /// # Errors
    /// If the identity's key does not fit its certificate.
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
            peers: BTreeMap::new(),
            connections: BTreeMap::new(),
            next_tick: now + TICK_DURATION,
            hits: Vec::new(),
            log: (TokenBucket::new(now, 2.0, 100.0), 0),
        })
    }

    /// Takes a packet.
    pub fn receive(&mut self, now: Instant, from: SocketAddr, packet: &[u8]) {
        self.endpoint.receive(now, from, packet);
        self.handle_transport_events(now);
    }

    /// When [`tick`](Self::tick) is next due.
    pub fn next_tick(&self) -> Instant {
        self.next_tick
    }

    /// Steps every match once, and queues what there is to send. It returns their hits.
    pub fn tick(&mut self, now: Instant) -> &[Hit] {
        self.next_tick =
            if now > self.next_tick + MAX_BACKLOG { now } else { self.next_tick } + TICK_DURATION;
        self.hits.clear();
        self.lobby.step(now, &mut self.hits, |player, datagram| {
            if let Some(connection) =
                self.connections.get(&player).and_then(|&it| self.endpoint.connection(it))
            {
                connection.send_datagram(encode(&datagram));
            }
        });
        self.send_outbox(now);
        self.endpoint.flush(now);
        self.handle_transport_events(now);
        &self.hits
    }

    /// The next packet to send, and where to.
    pub fn poll_transmit(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.endpoint.poll_transmit()
    }

    /// Tells every player, and takes no more. Keep it running for a moment, so that they hear.
    pub fn shut_down(&mut self, now: Instant) {
        self.endpoint.shut_down(now);
    }

    /// The number of matches of any kind.
    pub fn matches(&self) -> usize {
        self.lobby.match_count()
    }

    /// Every match that it decides.
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.lobby.worlds()
    }

    /// Those whose seats are being held too.
    pub fn players(&self) -> usize {
        self.lobby.player_count()
    }

    /// Of any kind, closing ones included.
    pub fn connections(&self) -> usize {
        self.endpoint.connections()
    }

    /// Inputs of the seated players that came too late for their tick.
    pub fn late_inputs(&mut self) -> u64 {
        self.connections.keys().filter_map(|&it| Some(self.lobby.proxy(it)?.late_inputs())).sum()
    }

    fn handle_transport_events(&mut self, now: Instant) {
        while let Some((peer, event)) = self.endpoint.poll() {
            let outcome = match event {
                TransportEvent::Connected => {
                    // An honest client sends 60 datagrams a second, which may bunch up behind a stall.
                    let [message_limit, datagram_limit] = [(4.0, 30.0), (150.0, 600.0)]
                        .map(|(rate, burst)| TokenBucket::new(now, rate, burst));
                    let address = self.endpoint.connection(peer).map(|it| it.address().to_string());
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
                let player = self.lobby.join(now, &name, ticket).ok_or(CloseReason::Full)?;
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

    /// It goes out at once, since waiting for the tick would add to both players' input delay.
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
        // A connection that was replaced no longer speaks for its player.
        if let Some(player) = state.player.filter(|it| self.connections.get(it) == Some(&peer)) {
            self.connections.remove(&player);
            self.lobby.disconnect(now, player, *reason == Error::Lost);
        }
        if let Some(unlogged) = self.try_log(now) {
            let address = state.address;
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

    /// `None` if the line must be left out; else how many were since the last, if any.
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
