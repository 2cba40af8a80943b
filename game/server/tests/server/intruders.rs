//! Faulty clients, on the simulated network. Each harms only itself, while a duel goes on beside it.

use std::net::{Ipv4Addr, SocketAddr};

use fastrand::Rng;
use hitofude_shooter_net::protocol::{
    ClientDatagram, ClientMessage, CloseReason, InputPacket, LockstepPacket, SeatAssignment,
    ServerMessage, Ticket, VERSION, decode, encode,
};
use hitofude_shooter_net::{
    ClientEndpoint, Error, LinkConditions, Outcome, QuicConnection, Status, TransportEvent,
};
use hitofude_shooter_server::{Rig, Settings};
use hitofude_shooter_sim::ricochet::StateHash;
use hitofude_shooter_sim::{Game, Input, Mode, Point, Throw, WalkDirection, World};

use crate::lockstep::{endings, pair};
use crate::{duel, seconds, seek, status, weave};

const ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::new(127, 9, 9, 9)), 9);

/// A connection that sends whatever it likes.
struct Intruder {
    rig: Rig,
    endpoint: ClientEndpoint,
    notices: Vec<ServerMessage>,
    /// Every message and datagram, decrypted.
    heard: Vec<Vec<u8>>,
    closed: Option<Error>,
}

impl Intruder {
    fn new() -> Self {
        Self::beside(duel(Settings::default(), LinkConditions::new(40, 0, 0)))
    }

    fn beside(rig: Rig) -> Self {
        let endpoint =
            ClientEndpoint::new(rig.now, rig.connect_options.server, None, Some(1)).unwrap();
        let mut intruder =
            Self { rig, endpoint, notices: Vec::new(), heard: Vec::new(), closed: None };
        intruder.run(200, |_, _| {});
        intruder
    }

    /// One that has said hello, and plays a bot.
    fn seated(mode: Mode) -> (Self, SeatAssignment) {
        let mut intruder = Self::new();
        intruder.send(&encode(&hello(VERSION, None)));
        intruder.send(&encode(&ClientMessage::PlayBots(mode.into())));
        let assignment = intruder
            .notices
            .iter()
            .find_map(|it| if let ServerMessage::MatchJoined(it) = it { Some(*it) } else { None });
        (intruder, assignment.unwrap())
    }

    fn send(&mut self, message: &[u8]) {
        self.endpoint.connection.send_message(self.rig.now, message);
        self.run(100, |_, _| {});
    }

    /// Calls `act` every millisecond.
    fn run(&mut self, milliseconds: u32, mut act: impl FnMut(&mut QuicConnection, &Rig)) {
        for _ in 0..milliseconds {
            let Self { rig, endpoint, .. } = self;
            act(&mut endpoint.connection, rig);
            while let Some(packet) = endpoint.poll_transmit(rig.now) {
                rig.server.receive(rig.now, ADDRESS, &packet);
            }
            rig.run(seconds(0.001), weave);
            rig.strays.drain(..).for_each(|(_, packet)| endpoint.receive(rig.now, &packet));
            while let Some(arrival) = endpoint.poll(rig.now) {
                match arrival {
                    TransportEvent::Message(bytes) => {
                        self.notices.push(decode(self.heard.push_mut(bytes)).unwrap())
                    }
                    TransportEvent::Datagram(bytes) => self.heard.push(bytes.to_vec()),
                    TransportEvent::Closed(error) => self.closed = Some(error),
                    _ => {}
                }
            }
        }
    }

    fn assert_ejected(mut self, why: CloseReason) {
        self.run(2000, |_, _| {});
        assert_eq!(self.closed, Some(Error::Closed(why)));
        assert_undisturbed(&mut self.rig);
    }
}

fn hello(version: u16, ticket: Option<Ticket>) -> ClientMessage {
    ClientMessage::Hello { version, name: "Krampus".to_owned(), ticket }
}

fn last_world(rig: &Rig) -> &World {
    rig.server.worlds().last().unwrap()
}

fn assert_undisturbed(rig: &mut Rig) {
    assert_eq!(
        (rig.server.players(), rig.server.connections(), rig.server.late_inputs()),
        (2, 2, 0)
    );
    assert!([0, 1].iter().all(|&player| *status(rig, player) == Status::InMatch));
}

#[test]
fn another_version_is_told_so_whatever_its_hello_looks_like() {
    let mut intruder = Intruder::new();
    intruder.send(&[encode(&hello(VERSION + 1, None)), vec![1, 2, 3]].concat());
    intruder.assert_ejected(CloseReason::Version(VERSION));
}

#[test]
fn malformed_and_oversized_traffic_disconnects_its_sender() {
    let faults: [fn(&mut QuicConnection, &Rig); 6] = [
        |connection, rig| connection.send_message(rig.now, &[200, 1]),
        |connection, rig| connection.send_message(rig.now, &[]),
        |connection, rig| connection.send_message(rig.now, &encode(&hello(VERSION, None))),
        |connection, rig| connection.send_unframed(rig.now, &[0xff, 0xff]),
        |connection, _| connection.send_datagram(vec![0xff; 1000]),
        |connection, rig| {
            let tick = last_world(rig).tick;
            connection.send_datagram(encode(&ClientDatagram::Inputs(InputPacket::new(
                1,
                tick,
                tick,
                &[Input::default(); 500],
            ))));
        },
    ];
    for fault in faults {
        let (mut intruder, _) = Intruder::seated(Mode::Duel);
        intruder.run(1, fault);
        intruder.assert_ejected(CloseReason::Malformed);
    }
    let mut intruder = Intruder::new();
    intruder.send(&encode(&ClientMessage::FindMatch(Mode::Duel.into())));
    intruder.assert_ejected(CloseReason::Malformed);
}

#[test]
fn a_flood_of_messages_or_datagrams_disconnects_its_sender() {
    let floods: [fn(&mut QuicConnection, &Rig); 2] = [
        |connection, rig| connection.send_message(rig.now, &encode(&ClientMessage::Rematch)),
        |connection, rig| {
            let tick = last_world(rig).tick;
            connection.send_datagram(encode(&ClientDatagram::Inputs(InputPacket::new(
                1,
                tick,
                tick,
                &[],
            ))));
        },
    ];
    for flood in floods {
        let (mut intruder, _) = Intruder::seated(Mode::Duel);
        intruder.run(2000, flood);
        intruder.assert_ejected(CloseReason::Flooding);
    }
}

#[test]
fn a_connection_that_never_says_hello_is_closed() {
    let mut intruder = Intruder::new();
    intruder.run(8000, |_, _| {});
    intruder.assert_ejected(CloseReason::Stalled);
}

#[test]
fn a_guessed_ticket_takes_nobodys_seat() {
    let mut intruder = Intruder::new();
    intruder.send(&encode(&hello(VERSION, Some(Ticket([0; 16])))));
    assert!(matches!(intruder.notices[..], [ServerMessage::Welcome { resumed: false, .. }]));
    assert!([0, 1].iter().all(|&player| *status(&intruder.rig, player) == Status::InMatch));
}

#[test]
fn sending_inputs_faster_gives_no_speed_and_no_shots() {
    let (mut intruder, SeatAssignment { seat, session_id, .. }) = Intruder::seated(Mode::Snowfield);
    intruder.run(3000, |_, _| {});
    let (start, mut fired) = (last_world(&intruder.rig).clone(), std::collections::HashSet::new());
    let throw = Some(Throw { aim: Point { x: -1, y: 0 }, view_delay: 0 });
    let (inputs, mut turn) = ([Input { direction: WalkDirection::new(1, 0), throw }; 60], 0_u32);
    intruder.run(1000, |connection, rig| {
        let world = last_world(rig);
        fired.extend(world.presents.iter().map(|it| it.id).filter(|id| id.owner == seat));
        // Four times as often as an honest client, and a second ahead.
        turn += 1;
        if turn.is_multiple_of(4) {
            connection.send_datagram(encode(&ClientDatagram::Inputs(InputPacket::new(
                session_id,
                world.tick.after(60),
                world.tick,
                &inputs,
            ))));
        }
    });
    let end = last_world(&intruder.rig);
    let walked = end.santas[seat].unwrap().position.x - start.santas[seat].unwrap().position.x;
    assert!((10_000..=200 * end.tick.since(start.tick)).contains(&walked), "{walked} units");
    assert_eq!((fired.len(), intruder.closed), (3, None));
}

#[test]
fn junk_draws_no_larger_reply_and_leaves_nothing_behind() {
    let (mut rig, mut rng) =
        (duel(Settings::default(), LinkConditions::new(40, 0, 0)), Rng::with_seed(1));
    for round in 0..3000 {
        let length = if round < 1000 { round % 20 } else { rng.usize(..1400) };
        let junk: Vec<u8> = (0..length).map(|_| rng.u8(..)).collect();
        rig.server.receive(rig.now, ADDRESS, &junk);
        rig.run(seconds(0.001), weave);
        let replied: usize = rig.strays.drain(..).map(|(_, packet)| packet.len()).sum();
        assert!(replied <= if length < 20 { 0 } else { length }, "{replied} bytes for {length}");
    }
    assert_undisturbed(&mut rig);
}

#[test]
fn handshakes_that_never_finish_are_bounded_and_keep_nobody_out() {
    let mut rig = duel(Settings::default(), LinkConditions::new(40, 0, 0));
    for caller in 0..600_u32 {
        let first = ClientEndpoint::new(rig.now, rig.connect_options.server, None, None)
            .unwrap()
            .poll_transmit(rig.now);
        let from = (Ipv4Addr::from_bits(0x7f09_0000 + caller), 9).into();
        rig.server.receive(rig.now, from, &first.unwrap());
        rig.run(seconds(0.002), weave);
        assert!(rig.server.connections() <= 2 + 16 + 1);
        if caller == 300 {
            rig.connect("Honest", LinkConditions::new(40, 0, 0)).unwrap();
        }
    }
    assert_eq!(*status(&rig, 2), Status::Lobby);
    let now = rig.players[2].now;
    rig.players[2].client.close(now);
    rig.run(seconds(10.0), weave);
    assert_undisturbed(&mut rig);
}

/// It would end any match that it reached, since its hash is wrong.
fn forged_turns(session_id: u8, inputs: usize) -> Vec<u8> {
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
    let mut intruder = Intruder::beside(pair(LinkConditions::new(40, 0, 0)));
    let messages = [
        hello(VERSION, None),
        ClientMessage::FindMatch(Game::Ricochet),
        ClientMessage::PlayBots(Mode::Duel.into()),
        ClientMessage::Leave,
        ClientMessage::PlayBots(Game::Ricochet),
    ];
    for message in messages {
        for session_id in 0..4 {
            intruder
                .run(10, |connection, _| connection.send_datagram(forged_turns(session_id, 100)));
        }
        intruder.send(&encode(&message));
    }
    intruder.run(100, |connection, _| connection.send_datagram(forged_turns(2, 100)));
    assert!(
        intruder.closed.is_none() && [0, 1].iter().all(|&it| endings(&intruder.rig, it).is_empty())
    );
    intruder.run(1, |connection, _| {
        connection.send_datagram(forged_turns(2, LockstepPacket::MAX_INPUTS + 1))
    });
    intruder.assert_ejected(CloseReason::Malformed);
}

#[test]
fn a_partner_learns_no_address_and_can_only_end_his_own_match() {
    let mut rig = Rig::new(Settings::default()).unwrap();
    seek(&mut rig, Game::Ricochet, LinkConditions::default());
    let mut intruder = Intruder::beside(rig);
    intruder.send(&encode(&hello(VERSION, None)));
    intruder.send(&encode(&ClientMessage::FindMatch(Game::Ricochet)));
    intruder.run(500, |_, _| {});
    // The other is at 127.1.0.0, port 50,000.
    let traces: [&[u8]; 3] = [&[127, 1, 0, 0], b"127.1.", b"50000"];
    let tells = |bytes: &Vec<u8>| {
        traces.iter().any(|trace| bytes.windows(trace.len()).any(|it| it == *trace))
    };
    assert!(intruder.heard.len() > 20 && !intruder.heard.iter().any(tells));

    intruder.run(1, |connection, _| connection.send_datagram(forged_turns(1, 100)));
    intruder.run(2000, |_, _| {});
    assert!(matches!(endings(&intruder.rig, 0)[..], [(Outcome::Desync(_), _)]));
    assert_eq!(*status(&intruder.rig, 0), Status::Lobby);
}
