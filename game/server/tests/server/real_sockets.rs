//! Tests a server on real sockets. No packet leaves the loopback interface.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{
    Client, ConnectOptions, Event, Identity, LinkConditions, Socket, Status,
};
use hitofude_shooter_server::{ServerThread, Settings, UdpServer};
use hitofude_shooter_sim::Mode;

/// A player who asks for a duel against a bot.
struct Player {
    client: Client,
    socket: Socket,
    welcomes: u32,
}

impl Player {
    fn new(server: SocketAddr) -> Self {
        let options = ConnectOptions {
            server,
            fingerprint: None,
            name: "a".into(),
            ticket: None,
            seed: None,
        };
        Self {
            client: Client::new(Instant::now(), options).unwrap(),
            socket: Socket::open(server, LinkConditions::default()).unwrap(),
            welcomes: 0,
        }
    }

    fn update(&mut self, now: Instant) {
        self.socket.receive(now, &mut self.client);
        self.client.update(now, |_| Default::default());
        while let Some(event) = self.client.poll_event() {
            if matches!(event, Event::Welcomed { .. }) {
                self.welcomes += 1;
                self.client.send_message(now, &ClientMessage::PlayBots(Mode::Duel.into()));
            }
        }
        self.socket.send(now, &mut self.client);
    }

    fn snapshots(&self) -> u64 {
        self.client.snapshot_stats().snapshots
    }
}

/// Calls `step` until it returns true, and fails if that takes a minute.
fn run_until(mut step: impl FnMut() -> bool) {
    let started = Instant::now();
    while !step() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(3));
    }
}

fn local_server(settings: Settings) -> (ServerThread, SocketAddr) {
    let server =
        UdpServer::bind((Ipv4Addr::LOCALHOST, 0).into(), &Identity::generate().unwrap(), settings)
            .unwrap()
            .spawn();
    let address = server.addresses[0].resolve().unwrap();
    (server, address)
}

fn open_socket(ip: Ipv4Addr) -> UdpSocket {
    let socket = UdpSocket::bind((ip, 0)).unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

#[test]
fn a_match_goes_on_when_a_router_gives_the_player_another_address() {
    let ((_server, address), inside) =
        (local_server(Settings::default()), open_socket(Ipv4Addr::LOCALHOST));
    let (mut player, mut client_address, mut buffer) =
        (Player::new(inside.local_addr().unwrap()), None, [0; 1500]);
    // Only Linux has more than one loopback address, so elsewhere only the port changes.
    for last in if cfg!(target_os = "linux") { [2, 2, 3] } else { [1; 3] } {
        let (outside, wanted) = (open_socket([127, 0, 0, last].into()), player.snapshots() + 15);
        run_until(|| {
            player.update(Instant::now());
            while let Ok((length, from)) = inside.recv_from(&mut buffer) {
                client_address = Some(from);
                outside.send_to(&buffer[..length], address).unwrap();
            }
            while let Ok(length) = outside.recv(&mut buffer) {
                inside.send_to(&buffer[..length], client_address.unwrap()).unwrap();
            }
            player.snapshots() >= wanted
        });
    }
    assert_eq!((player.client.status(), player.welcomes), (&Status::InMatch, 1));
}

/// A client ignores packets from any address but the one that it called, and left to itself the
/// system would answer them all from 127.0.0.1.
#[cfg(target_os = "linux")]
#[test]
fn a_server_on_every_address_answers_from_the_one_that_was_called() {
    use socket2::{Domain, Type};

    let socket = socket2::Socket::new(Domain::IPV4, Type::DGRAM, None).unwrap();
    socket.bind_device(Some(b"lo")).unwrap();
    socket.bind(&SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)).into()).unwrap();
    let server =
        UdpServer::on_socket(socket.into(), &Identity::generate().unwrap(), Settings::default())
            .unwrap()
            .spawn();
    let mut players =
        [2, 3].map(|last| Player::new(([127, 0, 0, last], server.addresses[0].port).into()));
    run_until(|| {
        players.iter_mut().for_each(|it| it.update(Instant::now()));
        players.iter().all(|it| it.snapshots() > 5)
    });
}

#[test]
fn a_paused_server_stands_still_for_longer_than_the_idle_timeout_and_goes_on() {
    let (server, address) = local_server(Settings::default());
    let mut player = Player::new(address);
    let mut play_until = |is_done: &dyn Fn(&Player) -> bool| {
        run_until(|| {
            player.update(server.now());
            is_done(&player)
        });
        (player.client.frame(server.now()).unwrap().world.tick, player.snapshots(), player.welcomes)
    };
    play_until(&|it| it.snapshots() > 10);
    server.set_paused(true);
    let paused_at = Instant::now();
    let [early, late] =
        [1, 6].map(|seconds| play_until(&|_| paused_at.elapsed().as_secs() >= seconds));
    server.set_paused(false);
    let resumed = play_until(&|it| it.snapshots() > late.1 + 5);
    assert!(
        early == late && resumed.2 == 1 && resumed.0.since(late.0) < 200,
        "{early:?}, {late:?}, {resumed:?}"
    );
}

#[test]
fn several_threads_serve_every_player() {
    let (server, address) = local_server(Settings {
        threads: 3.try_into().unwrap(),
        max_per_address: 100,
        ..Settings::default()
    });
    let mut players = Vec::new();
    run_until(|| {
        players.extend((players.len() < 100).then(|| Player::new(address)));
        players.iter_mut().for_each(|it| it.update(Instant::now()));
        players.len() == 100 && players.iter().all(|it| it.snapshots() > 20)
    });
    let report = server.finish().unwrap();
    assert!(report.matches == 100 && report.cpu_time > report.tick_thread_time, "{report:?}");
}
