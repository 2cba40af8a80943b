//! Runs a [`Server`] on a real UDP socket and the real clock.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use hitofude_shooter_net::{Address, Identity};

use crate::socket::ServerSocket;
use crate::{Error, Server, Settings};

/// How often the socket is read between ticks while anyone is connected.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// How long the server keeps running after it has closed its connections, so that it can repeat the
/// close to any player who missed it.
const SHUTDOWN_LINGER: Duration = Duration::from_millis(400);

const STATUS_PERIOD: Duration = Duration::from_secs(60);

/// A tick counts as late if it starts more than this long after it was due.
const LATE_THRESHOLD: Duration = Duration::from_millis(4);

/// How well a server kept up with its tick rate.
#[derive(Clone, Copy, Debug, Default)]
pub struct TickReport {
    /// The number of ticks that were run.
    pub ticks: u64,
    /// The number of ticks that started over 4 ms after they were due.
    pub late_ticks: u64,
    /// The longest that any tick started after it was due.
    pub worst_lateness: Duration,
    /// The processor time that the server's thread used.
    pub cpu_time: Duration,
    /// The wall time that the server ran for.
    pub elapsed: Duration,
    /// The most matches that were running at once.
    pub matches: usize,
}

/// A server with a bound socket, ready to run.
pub struct UdpServer {
    socket: ServerSocket,
    server: Server,
    addresses: Vec<Address>,
}

/// A handle to a server on its own thread. Dropping it shuts the server down.
#[derive(Debug)]
pub struct ServerThread {
    /// See [`UdpServer::addresses`].
    pub addresses: Vec<Address>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<TickReport>>,
}

impl UdpServer {
    /// Binds a socket to `address`. With port 0, the system picks a free port.
    ///
    /// # Errors
    /// If the socket cannot be bound, or the identity is invalid.
    pub fn bind(
        address: SocketAddr,
        identity: &Identity,
        settings: Settings,
    ) -> Result<Self, Error> {
        let bind_error = |cause| Error::Bind { address, cause };
        let socket = ServerSocket::bind(address).map_err(bind_error)?;
        let bound = socket.address().map_err(bind_error)?;
        let address_at =
            |ip| Address::new(SocketAddr::new(ip, bound.port()), identity.fingerprint());
        let addresses = reachable_ips(bound.ip()).into_iter().map(address_at).collect();
        Ok(Self {
            socket,
            server: Server::new(Instant::now(), identity, settings, false)?,
            addresses,
        })
    }

    /// The server's join addresses, of which there is at least one. If it listens on every
    /// interface, those that other machines can use come first, and loopback comes last.
    pub fn addresses(&self) -> &[Address] {
        &self.addresses
    }

    /// Serves until `stop` is set, and then tells the players that it is shutting down.
    pub fn run(mut self, stop: &AtomicBool) -> TickReport {
        let (started, cpu_clock) = (Instant::now(), ThreadTime::try_now().ok());
        let (mut report, mut next_status) = (TickReport::default(), started + STATUS_PERIOD);
        while !stop.load(Ordering::Relaxed) {
            let Some(lateness) = self.poll_once() else { continue };
            report.ticks += 1;
            report.late_ticks += u64::from(lateness > LATE_THRESHOLD);
            report.worst_lateness = report.worst_lateness.max(lateness);
            report.matches = report.matches.max(self.server.matches());
            if self.server.next_tick() > next_status {
                next_status = self.server.next_tick() + STATUS_PERIOD;
                let (players, matches) = (self.server.players(), self.server.matches());
                tracing::info!(players, matches, report.ticks, report.late_ticks, "status");
            }
        }
        report.cpu_time =
            cpu_clock.and_then(|cpu_clock| cpu_clock.try_elapsed().ok()).unwrap_or_default();
        report.elapsed = started.elapsed();

        let stopped = Instant::now();
        self.server.shut_down(stopped);
        while self.server.connections() > 0 && stopped.elapsed() < SHUTDOWN_LINGER {
            self.poll_once();
        }
        report
    }

    /// Runs the server on a new thread.
    pub fn spawn(self) -> ServerThread {
        let (stop, addresses) = (Arc::new(AtomicBool::new(false)), self.addresses.clone());
        let flag = Arc::clone(&stop);
        ServerThread { addresses, stop, thread: Some(std::thread::spawn(move || self.run(&flag))) }
    }

    /// Reads the waiting packets, and then either runs a tick or sleeps briefly. If it ran a tick,
    /// it returns how late that started.
    fn poll_once(&mut self) -> Option<Duration> {
        // Stop reading at this deadline, so that a flood of packets cannot delay a tick for long.
        let deadline = self.server.next_tick().max(Instant::now()) + POLL_INTERVAL;
        while let now = Instant::now()
            && now < deadline
        {
            match self
                .socket
                .receive(|from, to, packet| self.server.receive_at(now, from, to, packet))
            {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Some systems report here that an earlier packet was not delivered.
                _ => {}
            }
        }
        self.transmit();
        let (now, due) = (Instant::now(), self.server.next_tick());
        if now < due {
            let is_idle = self.server.connections() == 0;
            std::thread::sleep(if is_idle { due - now } else { POLL_INTERVAL.min(due - now) });
            return None;
        }
        self.server.tick(now);
        self.transmit();
        Some(now - due)
    }

    fn transmit(&mut self) {
        while let Some(outgoing) = self.server.poll_outgoing() {
            _ = self.socket.send(&outgoing);
        }
    }
}

impl ServerThread {
    /// Shuts the server down, and returns its report unless its thread panicked.
    pub fn finish(mut self) -> Option<TickReport> {
        self.stop_and_join()
    }

    fn stop_and_join(&mut self) -> Option<TickReport> {
        self.stop.store(true, Ordering::Relaxed);
        self.thread.take()?.join().ok()
    }
}

impl Drop for ServerThread {
    fn drop(&mut self) {
        self.stop_and_join();
    }
}

/// The IP addresses at which a socket that is bound to `ip` can be reached, with loopback last.
fn reachable_ips(ip: IpAddr) -> Vec<IpAddr> {
    if !ip.is_unspecified() {
        return vec![ip];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let outward =
        interfaces.filter(|it| !it.is_loopback() && !it.is_link_local()).map(|it| it.ip());
    let own = if ip.is_ipv4() {
        Ipv4Addr::LOCALHOST.into()
    } else {
        std::net::Ipv6Addr::LOCALHOST.into()
    };
    outward.filter(|other| other.is_ipv4() == ip.is_ipv4()).chain([own]).collect()
}
