//! Tests that everything which is encoded decodes again, and that damaged input does no harm.

use fastrand::Rng;
use hitofude_shooter_net::protocol::{
    ClientMessage, InputPacket, MAX_BYTES, SeatAssignment, ServerMessage, Snapshot, Ticket,
    VERSION, decode, encode, sanitize,
};
use hitofude_shooter_net::{Address, ClientProxy, DEFAULT_PORT};
use hitofude_shooter_sim::{
    History, Input, Inputs, Mode, Point, Seat, Throw, Tick, WalkDirection, World,
};

fn assignment() -> SeatAssignment {
    SeatAssignment { mode: Mode::Snowfield, seat: Seat::try_from(4).unwrap(), session_id: 1 }
}

fn random_input(rng: &mut Rng) -> Input {
    let aim = Point { x: rng.i32(..), y: rng.i32(..) / 20 };
    Input {
        direction: WalkDirection::from_code(rng.u8(..)),
        throw: Some(Throw { aim, view_delay: rng.u8(..) }),
    }
}

/// Runs a match of eight players who throw as often as they can, and calls `each` after every step.
/// It starts where tick numbers have their longest encoding, and runs until they have wrapped.
fn run_eight_player_brawl(
    rng: &mut Rng,
    mut each: impl FnMut(&World, &[hitofude_shooter_sim::Hit], &mut Rng),
) {
    let (mut world, mut history) =
        (World::new(Mode::Snowfield, Tick(u32::MAX - 1500)), History::default());
    Seat::all().for_each(|seat| world.spawn(seat));
    for _ in 0..2000 {
        let inputs: Inputs =
            hitofude_shooter_sim::BySeat(std::array::from_fn(|_| random_input(rng)));
        let hits = world.step(&inputs, &mut history);
        each(&world, &hits, rng);
    }
}

#[test]
fn a_snapshot_gives_back_its_world_from_any_baseline() {
    let mut worlds: Vec<World> = Vec::new();
    run_eight_player_brawl(&mut Rng::with_seed(1), |world, _, rng| {
        let baseline = worlds.iter().rev().nth(rng.usize(..70)).filter(|_| rng.u8(..) > 20);
        let snapshot: Snapshot = decode(&encode(&Snapshot::new(1, world, baseline))).unwrap();
        assert_eq!(snapshot.baseline(), baseline.map(|it| it.tick));
        assert_eq!(snapshot.apply(world.mode, baseline).as_ref(), Ok(world));
        worlds.push(world.clone());
    });
}

#[test]
fn the_fullest_snapshot_fits_and_holds_only_what_is_near() {
    let (mut proxy, mut largest) = (ClientProxy::new(assignment()), 0);
    run_eight_player_brawl(&mut Rng::with_seed(2), |world, hits, _| {
        // No snapshot is ever acknowledged, so each one holds the whole world.
        largest = largest.max(proxy.snapshot(world, hits).map_or(0, |it| encode(&it).len()));
    });
    assert!((400..=MAX_BYTES * 9 / 10).contains(&largest), "{largest} bytes");

    let mut world = World::new(Mode::Snowfield, Tick(0));
    Seat::all().for_each(|seat| world.spawn(seat));
    world.santas.0[0].as_mut().unwrap().position = Point::from_pixels(100, 300);
    world.scores.0[0] = 70;
    let seen = ClientProxy::new(assignment())
        .snapshot(&world, &[])
        .unwrap()
        .apply(world.mode, None)
        .unwrap();
    assert_eq!((seen.santas.0[0], seen.santas.occupied().count(), seen.scores.0[0]), (None, 7, 70));
}

/// Flips, replaces, drops, adds or cuts off a few bytes.
fn damage(rng: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..rng.u8(1..4) {
        let at = rng.usize(..=bytes.len());
        match (rng.u8(..5), bytes.get_mut(at)) {
            (0, Some(byte)) => *byte ^= 1 << rng.u8(..8),
            (1, Some(byte)) => *byte = rng.u8(..),
            (2, Some(_)) => _ = bytes.remove(at),
            (3, _) => _ = bytes.splice(at..at, [0xff, 0xff, 0xff, 0xff, 0x0f]),
            _ => bytes.truncate(at),
        }
    }
    bytes
}

#[test]
fn damaged_messages_are_refused_or_harmless() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..8 {
        let (mut proxy, mut baseline) = (ClientProxy::new(assignment()), None);
        run_eight_player_brawl(&mut Rng::with_seed(seed), |world, hits, rng| {
            let inputs: Vec<_> = (0..rng.u8(..20)).map(|_| random_input(rng)).collect();
            let hello = ClientMessage::Hello {
                version: VERSION,
                name: "雪".into(),
                ticket: Some(Ticket([7; 16])),
            };
            let samples = [
                encode(&Snapshot::new(1, world, baseline.as_ref())),
                encode(&InputPacket::new(1, world.tick.after(3), world.tick, &inputs)),
                encode(&hello),
                encode(&ServerMessage::Chat(assignment().seat, "ho ho".into())),
                (0..rng.u8(..40)).map(|_| rng.u8(..)).collect(),
            ];
            for bytes in samples.map(|bytes| damage(rng, bytes)) {
                _ = (decode::<ClientMessage>(&bytes), decode::<ServerMessage>(&bytes));
                if let Ok(packet) = decode::<InputPacket>(&bytes) {
                    _ = proxy.receive(&packet, world.tick, 0.5);
                }
                match decode::<Snapshot>(&bytes)
                    .and_then(|it| it.apply(world.mode, baseline.as_ref()))
                {
                    Ok(mut damaged) => {
                        let (mut inputs, mut history) = (Inputs::default(), History::default());
                        inputs[assignment().seat] = proxy.take_input(world.tick.after(1));
                        (0..30).for_each(|_| _ = damaged.step(&inputs, &mut history));
                        accepted += 1;
                    }
                    Err(_) => refused += 1,
                }
            }
            proxy.snapshot(world, hits);
            baseline = Some(world.clone()).filter(|_| rng.bool());
        });
    }
    assert!(accepted > 200 && refused > 50_000, "{accepted} and {refused}");
}

#[test]
fn decoding_refuses_trailing_bytes_vast_lengths_and_oversized_messages() {
    assert!(decode::<ClientMessage>(&[encode(&ClientMessage::Leave), vec![0]].concat()).is_err());
    assert!(decode::<ClientMessage>(&[4, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]).is_err());
    assert!(decode::<ClientMessage>(&encode(&ClientMessage::Chat("a".repeat(MAX_BYTES)))).is_err());
    assert!(decode::<ServerMessage>(&[4, 8, 0]).is_err(), "there is no ninth seat");
}

#[test]
fn a_claimed_view_delay_is_held_to_the_measured_latency() {
    let mut proxy = ClientProxy::new(assignment());
    let input =
        Input { throw: Some(Throw { aim: Point::default(), view_delay: 200 }), ..Input::default() };
    for (now, round_trip, allowed) in [(0, 0, 11..=14), (1, 100, 17..=20)] {
        proxy.set_link_stats(std::time::Duration::from_millis(round_trip), false);
        proxy
            .receive(&InputPacket::new(1, Tick(now + 1), Tick(0), &[input]), Tick(now), 0.0)
            .unwrap();
        let granted = proxy.take_input(Tick(now + 1)).throw.unwrap().view_delay;
        assert!(allowed.contains(&granted), "{granted} ticks at {round_trip} ms");
    }
}

#[test]
fn text_is_made_plain_and_short() {
    assert_eq!(sanitize(" a\u{1b}[2J\r\n\tb\u{202e}\u{200b}c\u{0} ", 20), "a[2J bc");
    assert_eq!(sanitize("メリー クリスマス", 4), "メリー");
}

#[test]
fn addresses_are_read_and_written() {
    let fingerprint = "#000102030405060708090a0b0c0d0e0f";
    for (text, expected) in [
        (" Example.test ".to_owned(), format!("example.test:{DEFAULT_PORT}")),
        ("::1".to_owned(), format!("[::1]:{DEFAULT_PORT}")),
        (format!("[::1]:9{fingerprint}"), format!("[::1]:9{fingerprint}")),
        (format!("127.0.0.1:9{fingerprint}"), format!("127.0.0.1:9{fingerprint}")),
    ] {
        assert_eq!(text.parse::<Address>().unwrap().to_string(), expected);
    }
    for text in [
        "",
        ":9",
        "a:0",
        "a:99999",
        "a b",
        "a#12",
        "http://a",
        "a:1#+0102030405060708090a0b0c0d0e0f0",
    ] {
        assert!(text.parse::<Address>().unwrap_err().to_string().contains(text), "{text}");
    }
}
