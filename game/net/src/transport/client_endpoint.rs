//! The client's QUIC endpoint.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{ClientConfig, DatagramEvent, Endpoint, Side};

use super::identity::{NAME, PinnedCertVerifier};
use super::{QuicConnection, TransportEvent, config};
use crate::{Error, Fingerprint};

/// A QUIC endpoint with a single connection, to a server.
#[derive(Debug)]
pub struct ClientEndpoint {
    endpoint: Endpoint,
    /// The connection to the server, for sending and for closing.
    pub connection: QuicConnection,
    verifier: Arc<PinnedCertVerifier>,
}

impl ClientEndpoint {
    /// Starts the handshake. If `expected` is `None`, any certificate is accepted. Give a `seed`
    /// only in a simulation.
    ///
    /// # Errors
    /// If QUIC cannot connect to `server`, such as when its port is 0.
    pub fn new(
        now: Instant,
        server: SocketAddr,
        expected: Option<Fingerprint>,
        seed: Option<u64>,
    ) -> Result<Self, Error> {
        let (verifier, mut endpoint) = (PinnedCertVerifier::new(expected), config::endpoint(seed));
        let mut config = ClientConfig::new(Arc::new(Arc::clone(&verifier).client_config()?));
        config.transport_config(config::transport(Side::Client));
        let (handle, connection) =
            endpoint.connect(now, config, server, NAME).map_err(Error::transport)?;
        Ok(Self { endpoint, connection: QuicConnection::new(now, handle, connection), verifier })
    }

    /// The server's fingerprint, once the handshake has proved that it holds the certificate's key.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.verifier.found.get().copied().filter(|_| self.connection.is_established())
    }

    /// Handles a UDP packet from the server.
    pub fn receive(&mut self, now: Instant, packet: &[u8]) {
        let from = self.connection.address();
        let event = self.endpoint.handle(now, from, None, None, packet.into(), &mut Vec::new());
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
            self.connection.inner.handle_event(event);
        }
    }

    /// Runs the connection's timers, and returns its next event.
    pub fn poll(&mut self, now: Instant) -> Option<TransportEvent> {
        self.connection.run_timers(now);
        self.connection.exchange_events(&mut self.endpoint);
        match (self.connection.poll(now)?, self.verifier.expected, self.verifier.found.get()) {
            (TransportEvent::Closed(_), Some(expected), Some(&found)) if expected != found => {
                Some(TransportEvent::Closed(Error::FingerprintMismatch { expected, found }))
            }
            (event, ..) => Some(event),
        }
    }

    /// Returns the next UDP packet to send to the server.
    pub fn poll_transmit(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.connection.poll_transmit(now).map(|it| it.packet)
    }
}
