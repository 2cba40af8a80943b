//! The client's endpoint.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{ClientConfig, DatagramEvent, Endpoint, Side};

use super::identity::{NAME, Pin};
use super::{Arrival, Channel, Fingerprint, tuning};
use crate::Error;

/// One connection to a server.
#[derive(Debug)]
pub struct Dialer {
    endpoint: Endpoint,
    /// The connection.
    pub channel: Channel,
    pin: Arc<Pin>,
}

impl Dialer {
    /// Starts the handshake. With no `expected` fingerprint any server is accepted. `seed` is for
    /// simulations only.
    ///
    /// # Errors
    /// If `server` is no address to connect to.
    pub fn new(
        now: Instant,
        server: SocketAddr,
        expected: Option<Fingerprint>,
        seed: Option<u64>,
    ) -> Result<Self, Error> {
        let (pin, mut endpoint) = (Pin::new(expected), tuning::endpoint(seed));
        let mut config = ClientConfig::new(Arc::new(Arc::clone(&pin).dial()?));
        config.transport_config(tuning::transport(Side::Client));
        let (handle, connection) =
            endpoint.connect(now, config, server, NAME).map_err(Error::transport)?;
        Ok(Self { endpoint, channel: Channel::new(now, handle, connection), pin })
    }

    /// The server's, once it has proved that it holds the key.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.pin.found.get().copied().filter(|_| self.channel.has_opened())
    }

    /// Takes a packet from the server.
    pub fn receive(&mut self, now: Instant, packet: &[u8]) {
        let from = self.channel.address();
        let event = self.endpoint.handle(now, from, None, None, packet.into(), &mut Vec::new());
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
            self.channel.connection.handle_event(event);
        }
    }

    /// The next thing that has come in.
    pub fn poll(&mut self, now: Instant) -> Option<Arrival> {
        self.channel.maintain(now, &mut self.endpoint);
        match (self.channel.poll(now)?, self.pin.expected, self.pin.found.get()) {
            (Arrival::Closed(_), Some(expected), Some(&found)) if expected != found => {
                Some(Arrival::Closed(Error::Impostor { expected, found }))
            }
            (arrival, ..) => Some(arrival),
        }
    }

    /// The next packet for the server.
    pub fn poll_transmit(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.channel.poll_transmit(now).map(|(_, packet)| packet)
    }
}
