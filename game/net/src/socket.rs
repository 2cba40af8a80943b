//! A client's real socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Instant;

use crate::{Client, LinkConditions, SimulatedLink};

/// Packets read in one call at most, so that a flood cannot hold up a frame.
const MAX_READS: usize = 512;

/// A UDP socket to one server, which can be made worse on purpose. It never blocks.
#[derive(Debug)]
pub struct Socket {
    socket: UdpSocket,
    up: SimulatedLink,
    down: SimulatedLink,
}

impl Socket {
    /// For a server on this machine it binds only the loopback address.
    ///
    /// # Errors
    /// If the system has no socket to give, or no route to the server.
    pub fn open(server: SocketAddr, conditions: LinkConditions) -> io::Result<Self> {
        let local: IpAddr = match server.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0))?;
        socket.connect(server)?;
        socket.set_nonblocking(true)?;
        let [up, down] = [(); 2].map(|()| SimulatedLink::new(conditions, fastrand::u64(..)));
        Ok(Self { socket, up, down })
    }

    /// Hands `client` what has arrived. Errors are left to its timeouts, since anyone can forge one.
    pub fn receive(&mut self, now: Instant, client: &mut Client) {
        let mut buffer = [0; 1500];
        for _ in 0..MAX_READS {
            match self.socket.recv(&mut buffer) {
                Ok(length) => self.down.send(now, buffer[..length].to_vec()),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        while let Some(packet) = self.down.receive(now) {
            client.receive(now, &packet);
        }
    }

    /// Sends what `client` has to send.
    pub fn send(&mut self, now: Instant, client: &mut Client) {
        while let Some(packet) = client.poll_transmit(now) {
            self.up.send(now, packet);
        }
        while let Some(packet) = self.up.receive(now) {
            _ = self.socket.send(&packet);
        }
    }

    /// Says goodbye at once, past any simulated delay.
    pub fn close(mut self, now: Instant, client: &mut Client) {
        client.close(now);
        self.up = SimulatedLink::new(LinkConditions::default(), 0);
        self.send(now, client);
    }
}
