//! A server on a real socket and the real clock.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use hitofude_shooter_net::{Address, Identity};

use crate::{Error, Server, Settings};

/// How often the socket is read between ticks while anyone is connected.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// How long it stays after telling its players, to tell again those who did not hear.
const SHUTDOWN_LINGER: Duration = Duration::from_millis(400);

const STATUS_PERIOD: Duration = Duration::from_secs(60);

/// A tick that starts later than this is late.
const LATE_THRESHOLD: Duration = Duration::from_millis(4);

/// How a server has kept up.
#[derive(Clone, Copy, Debug, Default)]
pub struct TickReport {
    /// Ticks that were run.
    pub ticks: u64,
    /// Those that started over 4 ms after they were due.
    pub late_ticks: u64,
    /// The latest start.
    pub worst_lateness: Duration,
    /// The thread's processor time.
    pub cpu_time: Duration,
    /// The time that has passed.
    pub elapsed: Duration,
    /// The most matches at once.
    pub matches: usize,
}

/// A server that is listening.
pub struct UdpServer {
    socket: UdpSocket,
    server: Server,
    addresses: Vec<Address>,
}

/// A server on a thread of its own. Dropping it shuts the server down.
#[derive(Debug)]
pub struct ServerThread {
    /// See [`UdpServer::addresses`].
    pub addresses: Vec<Address>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<TickReport>>,
}

impl UdpServer {
    /// Port 0 takes any that is free.
    ///
    /// # Errors
    /// If it cannot listen there.
    pub fn bind(
        address: SocketAddr,
        identity: &Identity,
        settings: Settings,
    ) -> Result<Self, Error> {
        let bind_error = |cause| Error::Bind { address, cause };
        let socket = UdpSocket::bind(address).map_err(bind_error)?;
        socket.set_nonblocking(true).map_err(bind_error)?;
        let bound = socket.local_addr().map_err(bind_error)?;
        let address_at =
            |ip| Address::new(SocketAddr::new(ip, bound.port()), identity.fingerprint());
        let addresses = reachable_ips(bound.ip()).into_iter().map(address_at).collect();
        Ok(Self {
            socket,
            server: Server::new(Instant::now(), identity, settings, false)?,
            addresses,
        })
    }

    /// To join it by: at least one. The most public is first, and one for this machine last.
    pub fn addresses(&self) -> &[Address] {
        &self.addresses
    }

    /// Serves until `stop` is set, then tells the players.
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

    /// Runs it on a new thread.
    pub fn spawn(self) -> ServerThread {
        let (stop, addresses) = (Arc::new(AtomicBool::new(false)), self.addresses.clone());
        let flag = Arc::clone(&stop);
        ServerThread { addresses, stop, thread: Some(std::thread::spawn(move || self.run(&flag))) }
    }

    /// Reads, then ticks or sleeps. If it ticked, it says how late.
    fn poll_once(&mut self) -> Option<Duration> {
        // A flood may hold a tick up only this long.
        let deadline = self.server.next_tick().max(Instant::now()) + POLL_INTERVAL;
        let mut buffer = [0; 1500];
        while let now = Instant::now()
            && now < deadline
        {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) => self.server.receive(now, from, &buffer[..length]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Some systems report here that an earlier packet was not delivered.
                Err(_) => {}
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
        while let Some((to, packet)) = self.server.poll_transmit() {
            _ = self.socket.send_to(&packet, to);
        }
    }
}

impl ServerThread {
    /// Shuts the server down, and says how it kept up.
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

/// The addresses that lead to a socket which is bound to `ip`.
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
