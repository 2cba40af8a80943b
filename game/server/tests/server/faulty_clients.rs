//! Tests that a faulty client harms only itself, while a duel goes on beside it on the simulated
//! network.

use std::net::{Ipv4Addr, SocketAddr};

use fastrand::Rng;
use hitofude_shooter_net::protocol::{
    ClientDatagram, ClientMessage, CloseReason, InputPacket, LockstepPacket, SeatAssignment,
    ServerMessage, Ticket, VERSION, decode, encode,
};
use hitofude_shooter_net::{
    ClientEndpoint, Error, LinkConditions, Outcome, QuicConnection, Status, TransportEvent,
};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::ricochet::StateHash;
use hitofude_shooter_sim::{Game, Input, Mode, Point, Throw, WalkDirection, World};

use crate::lockstep::{outcomes, ricochet_match};
use crate::{duel, find_match, seconds, status, zigzag};

const ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::new(127, 9, 9, 9)), 9);

/// A raw connection to the server, which can send anything.
struct FaultyClient {
    network: SimulatedNetwork,
    endpoint: ClientEndpoint,
    messages: Vec<ServerMessage>,
    /// Every message and datagram that has arrived, decrypted.
    received: Vec<Vec<u8>>,
    closed: Option<Error>,
}

impl FaultyClient {
    fn new() -> Self {
        Self::beside(duel(Settings::default(), LinkConditions::new(40, 0, 0)))
    }

    fn beside(network: SimulatedNetwork) -> Self {
        let endpoint =
            ClientEndpoint::new(network.now, network.connect_options.server, None, Some(1))
                .unwrap();
        let mut faulty =
            Self { network, endpoint, messages: Vec::new(), received: Vec::new(), closed: None };
        faulty.run(200, |_, _| {});
        faulty
    }

    /// A faulty client that has said hello and is in a match against bots.
    fn seated(mode: Mode) -> (Self, SeatAssignment) {
        let mut faulty = Self::new();
        faulty.send(&encode(&hello(VERSION, None)));
        faulty.send(&encode(&ClientMessage::PlayBots(mode.into())));
        let assignment = faulty
            .messages
            .iter()
            .find_map(|it| if let ServerMessage::MatchJoined(it) = it { Some(*it) } else { None });
        (faulty, assignment.unwrap())
    }

    fn send(&mut self, message: &[u8]) {
        self.endpoint.connection.send_message(self.network.now, message);
        self.run(100, |_, _| {});
    }

    /// Runs the network for some milliseconds, and calls `act` in each.
    fn run(
        &mut self,
        milliseconds: u32,
        mut act: impl FnMut(&mut QuicConnection, &SimulatedNetwork),
    ) {
        for _ in 0..milliseconds {
            let Self { network, endpoint, .. } = self;
            act(&mut endpoint.connection, network);
            while let Some(packet) = endpoint.poll_transmit(network.now) {
                network.server.receive(network.now, ADDRESS, &packet);
            }
            network.run(seconds(0.001), zigzag);
            network
                .unrouted_packets
                .drain(..)
                .for_each(|(_, packet)| endpoint.receive(network.now, &packet));
            while let Some(event) = endpoint.poll(network.now) {
                match event {
                    TransportEvent::Message(bytes) => {
                        self.messages.push(decode(self.received.push_mut(bytes)).unwrap())
                    }
                    TransportEvent::Datagram(bytes) => self.received.push(bytes.to_vec()),
                    TransportEvent::Closed(error) => self.closed = Some(error),
                    _ => {}
                }
            }
        }
    }

    fn assert_kicked(mut self, reason: CloseReason) {
        self.run(2000, |_, _| {});
        assert_eq!(self.closed, Some(Error::Closed(reason)));
        assert_undisturbed(&mut self.network);
    }
}

fn hello(version: u16, ticket: Option<Ticket>) -> ClientMessage {
    ClientMessage::Hello { version, name: "Krampus".to_owned(), ticket }
}

fn last_world(network: &SimulatedNetwork) -> &World {
    network.server.worlds().last().unwrap()
}

fn assert_undisturbed(network: &mut SimulatedNetwork) {
    assert_eq!(
        (network.server.players(), network.server.connections(), network.server.late_inputs()),
        (2, 2, 0)
    );
    assert!([0, 1].iter().all(|&player| *status(network, player) == Status::InMatch));
}

#[test]
fn another_version_is_told_so_whatever_its_hello_looks_like() {
    let mut faulty = FaultyClient::new();
    faulty.send(&[encode(&hello(VERSION + 1, None)), vec![1, 2, 3]].concat());
    faulty.assert_kicked(CloseReason::Version(VERSION));
}

#[test]
fn malformed_and_oversized_traffic_disconnects_its_sender() {
    let faults: [fn(&mut QuicConnection, &SimulatedNetwork); 6] = [
        |connection, network| connection.send_message(network.now, &[200, 1]),
        |connection, network| connection.send_message(network.now, &[]),
        |connection, network| connection.send_message(network.now, &encode(&hello(VERSION, None))),
        |connection, network| connection.send_unframed(network.now, &[0xff, 0xff]),
        |connection, _| connection.send_datagram(vec![0xff; 1000]),
        |connection, network| {
            let tick = last_world(network).tick;
            connection.send_datagram(encode(&ClientDatagram::Inputs(InputPacket::new(
                1,
                tick,
                tick,
                &[Input::default(); 500],
            ))));
        },
    ];
    for fault in faults {
        let (mut faulty, _) = FaultyClient::seated(Mode::Duel);
        faulty.run(1, fault);
        faulty.assert_kicked(CloseReason::Malformed);
    }
    let mut faulty = FaultyClient::new();
    faulty.send(&encode(&ClientMessage::FindMatch(Mode::Duel.into())));
    faulty.assert_kicked(CloseReason::Malformed);
}

#[test]
fn a_flood_of_messages_or_datagrams_disconnects_its_sender() {
    let floods: [fn(&mut QuicConnection, &SimulatedNetwork); 2] = [
        |connection, network| {
            connection.send_message(network.now, &encode(&ClientMessage::Rematch))
        },
        |connection, network| {
            let tick = last_world(network).tick;
            connection.send_datagram(encode(&ClientDatagram::Inputs(InputPacket::new(
                1,
                tick,
                tick,
                &[],
            ))));
        },
    ];
    for flood in floods {
        let (mut faulty, _) = FaultyClient::seated(Mode::Duel);
        faulty.run(2000, flood);
        faulty.assert_kicked(CloseReason::Flooding);
    }
}

#[test]
fn a_connection_that_never_says_hello_is_closed() {
    let mut faulty = FaultyClient::new();
    faulty.run(15_000, |_, _| {});
    faulty.assert_kicked(CloseReason::Stalled);
}

#[test]
fn a_guessed_ticket_takes_nobodys_seat() {
    let mut faulty = FaultyClient::new();
    faulty.send(&encode(&hello(VERSION, Some(Ticket([0; 16])))));
    assert!(matches!(faulty.messages[..], [ServerMessage::Welcome { resumed: false, .. }]));
    assert!([0, 1].iter().all(|&player| *status(&faulty.network, player) == Status::InMatch));
}

#[test]
fn sending_inputs_faster_gives_no_speed_and_no_shots() {
    let (mut faulty, SeatAssignment { seat, session_id, .. }) =
        FaultyClient::seated(Mode::Snowfield);
    faulty.run(3000, |_, _| {});
    let (start, mut fired) =
        (last_world(&faulty.network).clone(), std::collections::HashSet::new());
    let throw = Some(Throw { aim: Point { x: -1, y: 0 }, view_delay: 0 });
    let (inputs, mut calls) = ([Input { direction: WalkDirection::new(1, 0), throw }; 60], 0_u32);
    faulty.run(1000, |connection, network| {
        let world = last_world(network);
        fired.extend(world.presents.iter().map(|it| it.id).filter(|id| id.owner == seat));
        // Send four times as often as an honest client, with inputs that reach a second ahead.
        calls += 1;
        if calls.is_multiple_of(4) {
            connection.send_datagram(encode(&ClientDatagram::Inputs(InputPacket::new(
                session_id,
                world.tick.after(60),
                world.tick,
                &inputs,
            ))));
        }
    });
    let end = last_world(&faulty.network);
    let walked = end.santas[seat].unwrap().position.x - start.santas[seat].unwrap().position.x;
    assert!((10_000..=200 * end.tick.since(start.tick)).contains(&walked), "{walked} units");
    assert_eq!((fired.len(), faulty.closed), (3, None));
}

#[test]
fn junk_draws_no_larger_reply_and_leaves_nothing_behind() {
    let (mut network, mut rng) =
        (duel(Settings::default(), LinkConditions::new(40, 0, 0)), Rng::with_seed(1));
    for round in 0..3000 {
        let length = if round < 1000 { round % 20 } else { rng.usize(..1400) };
        let junk: Vec<u8> = (0..length).map(|_| rng.u8(..)).collect();
        network.server.receive(network.now, ADDRESS, &junk);
        network.run(seconds(0.001), zigzag);
        let replied: usize =
            network.unrouted_packets.drain(..).map(|(_, packet)| packet.len()).sum();
        assert!(replied <= if length < 20 { 0 } else { length }, "{replied} bytes for {length}");
    }
    assert_undisturbed(&mut network);
}

#[test]
fn handshakes_that_never_finish_are_bounded_and_keep_nobody_out() {
    let mut network = duel(Settings::default(), LinkConditions::new(40, 0, 0));
    for attempt in 0..600_u32 {
        let first = ClientEndpoint::new(network.now, network.connect_options.server, None, None)
            .unwrap()
            .poll_transmit(network.now);
        let from = (Ipv4Addr::from_bits(0x7f09_0000 + attempt), 9).into();
        network.server.receive(network.now, from, &first.unwrap());
        network.run(seconds(0.002), zigzag);
        assert!(network.server.connections() <= 2 + 16 + 1);
        if attempt == 300 {
            network.connect("Honest", LinkConditions::new(40, 0, 0)).unwrap();
        }
    }
    assert_eq!(*status(&network, 2), Status::Lobby);
    let now = network.players[2].now;
    network.players[2].client.close(now);
    network.run(seconds(10.0), zigzag);
    assert_undisturbed(&mut network);
}

/// A packet with a wrong hash, which would end any match that it reached.
fn forged_lockstep_packet(session_id: u8, inputs: usize) -> Vec<u8> {
    let (inputs, state_hash) = (vec![0xff; inputs], StateHash { tick: 0, hash: 1 });
    encode(&ClientDatagram::Lockstep(LockstepPacket {
        session_id,
        acknowledged: u32::MAX,
        first: 0,
        inputs,
        state_hash,
        probe: Default::default(),
    }))
}

#[test]
fn lockstep_inputs_reach_only_the_partner_that_the_server_chose() {
    let mut faulty = FaultyClient::beside(ricochet_match(LinkConditions::new(40, 0, 0)));
    let messages = [
        hello(VERSION, None),
        ClientMessage::FindMatch(Game::Ricochet),
        ClientMessage::PlayBots(Mode::Duel.into()),
        ClientMessage::Leave,
        ClientMessage::PlayBots(Game::Ricochet),
    ];
    for message in messages {
        for session_id in 0..4 {
            faulty.run(10, |connection, _| {
                connection.send_datagram(forged_lockstep_packet(session_id, 100))
            });
        }
        faulty.send(&encode(&message));
    }
    faulty.run(100, |connection, _| connection.send_datagram(forged_lockstep_packet(2, 100)));
    assert!(
        faulty.closed.is_none()
            && [0, 1].iter().all(|&it| outcomes(&faulty.network, it).is_empty())
    );
    faulty.run(1, |connection, _| {
        connection.send_datagram(forged_lockstep_packet(2, LockstepPacket::MAX_INPUTS + 1))
    });
    faulty.assert_kicked(CloseReason::Malformed);
}

#[test]
fn a_partner_learns_no_address_and_can_only_end_his_own_match() {
    let mut network = SimulatedNetwork::new(Settings::default()).unwrap();
    find_match(&mut network, Game::Ricochet, LinkConditions::default());
    let mut faulty = FaultyClient::beside(network);
    faulty.send(&encode(&hello(VERSION, None)));
    faulty.send(&encode(&ClientMessage::FindMatch(Game::Ricochet)));
    faulty.run(500, |_, _| {});
    // The opponent's address is 127.1.0.0, port 50,000.
    let traces: [&[u8]; 3] = [&[127, 1, 0, 0], b"127.1.", b"50000"];
    let reveals_address = |bytes: &Vec<u8>| {
        traces.iter().any(|trace| bytes.windows(trace.len()).any(|it| it == *trace))
    };
    assert!(faulty.received.len() > 20 && !faulty.received.iter().any(reveals_address));

    faulty.run(1, |connection, _| connection.send_datagram(forged_lockstep_packet(1, 100)));
    faulty.run(2000, |_, _| {});
    assert!(matches!(outcomes(&faulty.network, 0)[..], [(Outcome::Desync(_), _)]));
    assert_eq!(*status(&faulty.network, 0), Status::Lobby);
}
