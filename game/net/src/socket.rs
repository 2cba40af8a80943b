//! Connects a [`Client`] to a real UDP socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Instant;

use crate::{Client, LinkConditions, SimulatedLink};

/// The most packets that one call reads, so that a flood cannot hold up a frame.
const MAX_READS: usize = 512;

/// A non-blocking UDP socket to one server, with a simulated link in each direction for testing bad
/// conditions.
#[derive(Debug)]
pub struct Socket {
    /// It is not connected, since that would tie it to the address that this machine has now.
    socket: UdpSocket,
    server: SocketAddr,
    up: SimulatedLink,
    down: SimulatedLink,
}

impl Socket {
    /// Opens a socket to `server`. If that is a loopback address, the socket is bound only to
    /// loopback.
    ///
    /// # Errors
    /// If the system cannot create a socket, or has no route to the server.
    pub fn open(server: SocketAddr, conditions: LinkConditions) -> io::Result<Self> {
        // The systems that allow calling no address in particular answer from loopback.
        let server = match server.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, server.port()).into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, server.port()).into(),
            _ => server,
        };
        let local: IpAddr = match server.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        // Connecting tells at once if there is no route.
        UdpSocket::bind((local, 0))?.connect(server)?;
        let socket = UdpSocket::bind((local, 0))?;
        socket.set_nonblocking(true)?;
        let [up, down] = [(); 2].map(|()| SimulatedLink::new(conditions, fastrand::u64(..)));
        Ok(Self { socket, server, up, down })
    }

    /// Passes the packets that have arrived to `client`. Socket errors are ignored, because anyone
    /// can forge the ICMP message behind one. The client's timeouts detect a real failure.
    pub fn receive(&mut self, now: Instant, client: &mut Client) {
        let mut buffer = [0; 1500];
        for _ in 0..MAX_READS {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from))
                    if (from.ip(), from.port()) == (self.server.ip(), self.server.port()) =>
                {
                    self.down.send(now, buffer[..length].to_vec())
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                _ => {}
            }
        }
        while let Some(packet) = self.down.receive(now) {
            client.receive(now, &packet);
        }
    }

    /// Sends the packets that `client` has queued.
    pub fn send(&mut self, now: Instant, client: &mut Client) {
        while let Some(packet) = client.poll_transmit(now) {
            self.up.send(now, packet);
        }
        while let Some(packet) = self.up.receive(now) {
            _ = self.socket.send_to(&packet, self.server);
        }
    }

    /// Closes the connection and sends the close at once, bypassing the simulated link.
    pub fn close(mut self, now: Instant, client: &mut Client) {
        client.close(now);
        self.up = SimulatedLink::new(LinkConditions::default(), 0);
        self.send(now, client);
    }
}
