//! A server and its clients on a simulated network and a simulated clock, through the real transport.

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

/// The simulation's grain.
const STEP: Duration = Duration::from_millis(1);

/// IPv4's and UDP's.
const HEADER_BYTES: u64 = 28;

/// One client's machine.
pub struct SimulatedMachine {
    /// Its program.
    pub client: Client,
    /// Towards the server.
    pub up: SimulatedLink,
    /// From the server.
    pub down: SimulatedLink,
    /// The time between its updates, which is also how often it reads its socket.
    pub frame_time: Duration,
    /// How fast its clock runs; 1 is true.
    pub clock_rate: f64,
    /// While this is set it does not run, and packets wait for it.
    pub frozen: bool,
    /// It plays Ricochet for him.
    pub ship_bot: Option<ShipBot>,
    /// What it has been told.
    pub events: Vec<Event>,
    /// Bytes sent up and down, headers included.
    pub bytes: [u64; 2],
    /// What its clock says.
    pub now: Instant,
    next_frame: Instant,
}

/// Both ends and the time between them. Nothing in it is a real address.
pub struct SimulatedNetwork {
    /// The true time, which is the server's.
    pub now: Instant,
    /// The server.
    pub server: Server,
    /// In the order that they connected.
    pub players: Vec<SimulatedMachine>,
    /// Every hit that the server has decided.
    pub hits: Vec<Hit>,
    /// What the next client is made from.
    pub connect_options: ConnectOptions,
    /// What the server has sent to addresses that are no player's.
    pub unrouted_packets: Vec<(SocketAddr, Vec<u8>)>,
    seed: u64,
}

impl SimulatedNetwork {
    /// A server with no players yet. The same settings and the same inputs give the same run.
    ///
    /// # Errors
    /// If no key can be made.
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
        })
    }

    /// Starts a client that draws 60 frames a second, and gives its place in `players`.
    ///
    /// # Errors
    /// As [`Client::new`].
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

    /// Has a player call the server.
    pub fn send_message(&mut self, player: usize, message: &ClientMessage) {
        let machine = &mut self.players[player];
        machine.client.send_message(machine.now, message);
    }

    /// Lets time pass, with every player standing still.
    pub fn idle(&mut self, time: Duration) {
        self.run(time, |_, _| Input::default());
    }

    /// Lets time pass. `decide` gives a player's input for each of his ticks.
    pub fn run(&mut self, time: Duration, mut decide: impl FnMut(usize, &Frame) -> Input) {
        for _ in 0..time.as_millis() {
            self.now += STEP;
            for (index, machine) in self.players.iter_mut().enumerate() {
                machine.step(self.now, |frame| decide(index, frame));
                while let Some(packet) = machine.up.receive(self.now) {
                    self.server.receive(self.now, address_of(index), &packet);
                }
            }
            if self.now >= self.server.next_tick() {
                self.hits.extend(self.server.tick(self.now));
            }
            while let Some((to, packet)) = self.server.poll_transmit() {
                match (0..self.players.len()).find(|&index| address_of(index) == to) {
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

fn address_of(player: usize) -> SocketAddr {
    (Ipv4Addr::from_bits(0x7f01_0000 + player as u32), 50_000).into()
}
