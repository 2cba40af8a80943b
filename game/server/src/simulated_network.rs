//! Runs a server and its clients through the real transport, on simulated links and a simulated
//! clock.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{
    Client, ConnectOptions, DEFAULT_PORT, Error, Event, Frame, Identity, LinkConditions,
    SimulatedLink,
};
use hitofude_shooter_sim::ricochet::ShipBot;
use hitofude_shooter_sim::{Hit, Input};

use crate::{Server, Settings};

/// The simulated clock advances in steps of this length.
const STEP: Duration = Duration::from_millis(1);

/// The size of a packet's IPv4 and UDP headers together.
const HEADER_BYTES: u64 = 28;

/// A client, with its links and its own clock and frame rate.
pub struct SimulatedMachine {
    /// The client that runs on this machine.
    pub client: Client,
    /// Where its packets come from. It may change at any time.
    pub address: SocketAddr,
    /// The link to the server.
    pub up: SimulatedLink,
    /// The link from the server.
    pub down: SimulatedLink,
    /// The time between two of the client's frames. It reads its packets only once a frame.
    pub frame_time: Duration,
    /// How fast this machine's clock runs, relative to the server's.
    pub clock_rate: f64,
    /// While this is set, the client does not run and its incoming packets pile up.
    pub frozen: bool,
    /// If set, this bot plays Ricochet for the player.
    pub ship_bot: Option<ShipBot>,
    /// The events that the client has reported and nobody has removed yet.
    pub events: Vec<Event>,
    /// The bytes that have been sent up and down, in that order, including IP and UDP headers.
    pub bytes: [u64; 2],
    /// The time on this machine's clock.
    pub now: Instant,
    next_frame: Instant,
}

/// A server, its clients and the links between them. No packet reaches a real socket.
pub struct SimulatedNetwork {
    /// The simulated time, which is also the server's clock.
    pub now: Instant,
    /// The server that every client connects to.
    pub server: Server,
    /// The clients' machines, in the order that they connected.
    pub players: Vec<SimulatedMachine>,
    /// Every hit that the server has decided.
    pub hits: Vec<Hit>,
    /// The options that [`connect`](Self::connect) gives the next client, apart from its name and
    /// its seed.
    pub connect_options: ConnectOptions,
    /// The packets that the server has sent to addresses which belong to no machine here.
    pub unrouted_packets: Vec<(SocketAddr, Vec<u8>)>,
    seed: u64,
    started: Instant,
}

impl SimulatedNetwork {
    /// Creates a server with no clients. The same settings and the same inputs give the same run.
    ///
    /// # Errors
    /// If the server's key cannot be generated.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let (now, identity) = (Instant::now(), Identity::generate()?);
        Ok(Self {
            now,
            server: Server::new(now, &identity, settings, true)?,
            players: Vec::new(),
            hits: Vec::new(),
            connect_options: ConnectOptions {
                server: (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
                fingerprint: Some(identity.fingerprint()),
                name: String::new(),
                ticket: None,
                seed: None,
            },
            unrouted_packets: Vec::new(),
            seed: settings.seed,
            started: now,
        })
    }

    /// How much time has been simulated.
    pub fn elapsed(&self) -> Duration {
        self.now - self.started
    }

    /// Starts a client that runs at 60 frames a second, and returns its index in `players`.
    ///
    /// # Errors
    /// If [`Client::new`] fails.
    pub fn connect(&mut self, name: &str, conditions: LinkConditions) -> Result<usize, Error> {
        let index = self.players.len();
        let seed = self.seed.wrapping_mul(1 << 20).wrapping_add(3 * index as u64 + 1);
        let connect_options = ConnectOptions {
            name: name.to_owned(),
            seed: Some(seed),
            ..self.connect_options.clone()
        };
        self.players.push(SimulatedMachine {
            client: Client::new(self.now, connect_options)?,
            address: (Ipv4Addr::from_bits(0x7f01_0000 + index as u32), 50_000).into(),
            up: SimulatedLink::new(conditions, seed.wrapping_add(1)),
            down: SimulatedLink::new(conditions, seed.wrapping_add(2)),
            frame_time: Duration::from_micros(16_667),
            clock_rate: 1.0,
            frozen: false,
            ship_bot: None,
            events: Vec::new(),
            bytes: [0; 2],
            now: self.now,
            next_frame: self.now + STEP * (index as u32 * 7 % 16),
        });
        Ok(index)
    }

    /// Sends a message to the server from the client at index `player`.
    pub fn send_message(&mut self, player: usize, message: &ClientMessage) {
        let machine = &mut self.players[player];
        machine.client.send_message(machine.now, message);
    }

    /// Simulates `time` with every Santa standing still.
    pub fn idle(&mut self, time: Duration) {
        self.run(time, |_, _| Input::default());
    }

    /// Simulates `time`, in whole milliseconds. `decide` is called with a player's index for each
    /// of his ticks, and returns his input.
    pub fn run(&mut self, time: Duration, mut decide: impl FnMut(usize, &Frame) -> Input) {
        for _ in 0..time.as_millis() {
            self.now += STEP;
            for (index, machine) in self.players.iter_mut().enumerate() {
                machine.step(self.now, |frame| decide(index, frame));
                while let Some(packet) = machine.up.receive(self.now) {
                    self.server.receive(self.now, machine.address, &packet);
                }
            }
            if self.now >= self.server.next_tick() {
                self.hits.extend(self.server.tick(self.now));
            }
            while let Some((to, packet)) = self.server.poll_transmit() {
                match self.players.iter().position(|it| it.address == to) {
                    Some(index) => {
                        self.players[index].bytes[1] += packet.len() as u64 + HEADER_BYTES;
                        self.players[index].down.send(self.now, packet);
                    }
                    None => self.unrouted_packets.push((to, packet)),
                }
            }
        }
    }
}

impl SimulatedMachine {
    fn step(&mut self, now: Instant, decide: impl FnMut(&Frame) -> Input) {
        self.now += STEP.mul_f64(self.clock_rate);
        if self.frozen || now < self.next_frame {
            return;
        }
        self.next_frame = (self.next_frame + self.frame_time).max(now);
        while let Some(packet) = self.down.receive(now) {
            self.client.receive(self.now, &packet);
        }
        if let Some((lockstep, ship_bot)) = self.client.lockstep_mut().zip(self.ship_bot.as_mut()) {
            lockstep.set_input_from_bot(ship_bot);
        }
        self.client.update(self.now, decide);
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
        while let Some(packet) = self.client.poll_transmit(self.now) {
            self.bytes[0] += packet.len() as u64 + HEADER_BYTES;
            self.up.send(now, packet);
        }
    }
}
