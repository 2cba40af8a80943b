//! Runs a [`Server`] on a real UDP socket and the real clock.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use hitofude_shooter_net::{Address, Identity, parallel};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::clock::PausableClock;
use crate::socket::ServerSocket;
use crate::{Error, Server, Settings, TickReport};

/// How often the socket is read between ticks while anyone is connected.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The most reads between two looks at the clock, for each thread, so that a flood cannot delay a tick for long.
const MAX_READS: usize = 192;

/// How long the server keeps running after it has closed its connections, so that it can repeat the
/// close to any player who missed it.
const SHUTDOWN_LINGER: Duration = Duration::from_millis(400);

/// The ticks between two updates of the report that other threads read.
const REPORT_TICKS: u64 = 15;

/// What a running server shares with its handle.
#[derive(Debug, Default)]
struct Control {
    clock: PausableClock,
    /// When it must stop, even if matches are still running.
    deadline: Option<Instant>,
    report: TickReport,
}

#[derive(Clone, Debug, Default)]
struct SharedControl(Arc<Mutex<Control>>);

impl SharedControl {
    fn lock(&self) -> MutexGuard<'_, Control> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn now(&self) -> Instant {
        self.lock().clock.now()
    }
}

/// A server with a bound socket, ready to run.
pub struct UdpServer {
    running: Running,
    pool: ThreadPool,
    addresses: Vec<Address>,
}

struct Running {
    socket: ServerSocket,
    server: Server,
    control: SharedControl,
    report: TickReport,
}

/// A handle to a server on its own threads. Dropping it shuts the server down.
#[derive(Debug)]
pub struct ServerThread {
    /// See [`UdpServer::addresses`].
    pub addresses: Vec<Address>,
    control: SharedControl,
    thread: Option<JoinHandle<()>>,
}

impl UdpServer {
    /// Binds a socket to `address`. With port 0, the system picks a free port.
    ///
    /// # Errors
    /// If the socket cannot be bound, the identity is invalid, or no threads can be started.
    pub fn bind(
        address: SocketAddr,
        identity: &Identity,
        settings: Settings,
    ) -> Result<Self, Error> {
        let socket = UdpSocket::bind(address).map_err(|cause| Error::Bind { address, cause })?;
        Self::on_socket(socket, identity, settings)
    }

    /// The same for a socket that is bound already.
    ///
    /// # Errors
    /// As for [`bind`](Self::bind).
    pub fn on_socket(
        socket: UdpSocket,
        identity: &Identity,
        settings: Settings,
    ) -> Result<Self, Error> {
        let unknown = (Ipv4Addr::UNSPECIFIED, 0).into();
        let bound = socket.local_addr().map_err(|cause| Error::Bind { address: unknown, cause })?;
        let address_at =
            |ip| Address::new(SocketAddr::new(ip, bound.port()), identity.fingerprint());
        Ok(Self {
            addresses: reachable_ips(bound.ip()).into_iter().map(address_at).collect(),
            pool: ThreadPoolBuilder::new().num_threads(settings.threads.get()).build()?,
            running: Running {
                socket: ServerSocket::new(socket)
                    .map_err(|cause| Error::Bind { address: bound, cause })?,
                server: Server::new(Instant::now(), identity, settings, false)?,
                control: SharedControl::default(),
                report: TickReport::default(),
            },
        })
    }

    /// The server's join addresses, of which there is at least one. If it listens on every
    /// interface, those that other machines can use come first, and loopback comes last.
    pub fn addresses(&self) -> &[Address] {
        &self.addresses
    }

    /// See [`Server::share_address`].
    pub fn share_address(&mut self, address: IpAddr) {
        self.running.server.share_address(address);
    }

    /// Starts serving.
    pub fn spawn(self) -> ServerThread {
        let Self { running, pool, addresses } = self;
        let control = running.control.clone();
        ServerThread {
            addresses,
            control,
            thread: Some(std::thread::spawn(move || pool.install(|| running.run()))),
        }
    }
}

impl Running {
    fn run(mut self) {
        let started = Instant::now();
        loop {
            let now = self.control.now();
            let deadline = self.control.lock().deadline;
            match deadline {
                Some(deadline) if now >= deadline || self.server.players() == 0 => break,
                Some(deadline) if !self.report.is_stopping => {
                    self.report.is_stopping = true;
                    self.server.begin_stopping(now, deadline);
                }
                _ => {}
            }
            if let Some(lateness) = self.poll_once() {
                self.report.add_tick(lateness);
                if self.report.ticks.is_multiple_of(REPORT_TICKS) {
                    self.publish_report(started);
                }
            }
        }
        self.publish_report(started);

        let stopped = Instant::now();
        self.server.shut_down(self.control.now());
        while self.server.connections() > 0 && stopped.elapsed() < SHUTDOWN_LINGER {
            self.poll_once();
        }
    }

    fn publish_report(&mut self, started: Instant) {
        let thread_time = || ThreadTime::try_now().map(|it| it.as_duration()).unwrap_or_default();
        let report = &mut self.report;
        (report.players, report.current_matches) = (self.server.players(), self.server.matches());
        report.matches = report.matches.max(report.current_matches);
        report.cpu_time = rayon::broadcast(|_| thread_time()).into_iter().sum();
        (report.tick_thread_time, report.elapsed) = (thread_time(), started.elapsed());
        self.control.lock().report = *report;
    }

    /// Reads the waiting packets, and then either runs a tick or sleeps briefly. If it ran a tick,
    /// it returns how late that started.
    fn poll_once(&mut self) -> Option<Duration> {
        let now = self.control.now();
        let is_drained = (0..MAX_READS * rayon::current_num_threads()).any(|_| {
            let received = self.socket.receive(|from, to, packet| {
                self.report.add_packet(false, packet);
                self.server.queue_packet(now, from, to, packet);
            });
            // Any other error reports that an earlier packet was not delivered.
            received.is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
        });
        self.server.handle_queued_packets(now);
        self.transmit();
        let (now, due) = (self.control.now(), self.server.next_tick());
        if now < due {
            if is_drained {
                let is_idle = self.server.connections() == 0;
                std::thread::sleep(if is_idle { due - now } else { POLL_INTERVAL.min(due - now) });
            }
            return None;
        }
        self.server.tick(now);
        self.transmit();
        Some(now - due)
    }

    fn transmit(&mut self) {
        let mut packets = Vec::from_iter(std::iter::from_fn(|| self.server.poll_outgoing()));
        packets.iter().for_each(|it| self.report.add_packet(true, &it.packet));
        parallel::for_each(&mut packets, |outgoing| _ = self.socket.send(outgoing));
    }
}

impl ServerThread {
    /// The time on the server's clock, which stands still while it is paused. A client that pauses
    /// its server must use this clock too.
    pub fn now(&self) -> Instant {
        self.control.now()
    }

    /// Stops or restarts the server's clock.
    pub fn set_paused(&self, paused: bool) {
        self.control.lock().clock.set_paused(paused);
    }

    /// The server's load as it was at most a quarter of a second ago.
    pub fn report(&self) -> TickReport {
        self.control.lock().report
    }

    /// Has the server stop when its running matches have ended, and at the latest after `time`.
    pub fn stop_within(&self, time: Duration) {
        let mut control = self.control.lock();
        control.clock.set_paused(false);
        let deadline = control.clock.now() + time;
        control.deadline = Some(control.deadline.map_or(deadline, |it| it.min(deadline)));
    }

    /// Whether the server has stopped.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Shuts the server down at once, and returns its last report unless it panicked.
    pub fn finish(mut self) -> Option<TickReport> {
        self.stop_and_join()
    }

    fn stop_and_join(&mut self) -> Option<TickReport> {
        self.stop_within(Duration::ZERO);
        self.thread.take()?.join().ok().map(|()| self.report())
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
