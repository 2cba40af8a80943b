//! Tests for faults that are common in netcode: wrapping counters, drifting clocks, freezes,
//! outages and duplicated packets.

use std::collections::{HashMap, HashSet};

use hitofude_shooter_net::{Error, Event, LinkConditions, Status};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::{Input, Mode, Tick};

use crate::{bad_link, duel, find_match, seconds, status, throw_ahead, world, zigzag};

fn corrections(network: &SimulatedNetwork) -> u64 {
    network.players.iter().map(|machine| machine.client.snapshot_stats().corrections).sum()
}

/// How many ticks a player's prediction is ahead of the server.
fn lead(network: &SimulatedNetwork, player: usize) -> i32 {
    let machine = &network.players[player];
    machine.client.frame(machine.now).unwrap().world.tick.since(world(network).tick)
}

#[test]
fn play_goes_on_when_the_tick_wraps() {
    let mut network = duel(
        Settings { first_tick: Tick(u32::MAX - 600), ..Settings::default() },
        LinkConditions::new(80, 0, 0),
    );
    assert!(world(&network).tick.0 > 1 << 31);
    network.run(seconds(10.0), |player, frame| Input {
        throw: throw_ahead(player, frame).throw,
        ..zigzag(player, frame)
    });
    assert!(world(&network).tick.0 < 1000 && world(&network).scores.0[0] > 0);
    assert_eq!((corrections(&network), network.server.late_inputs()), (0, 0));
}

#[test]
fn play_goes_on_when_the_session_id_wraps() {
    use hitofude_shooter_net::protocol::ClientMessage;
    let mut network = SimulatedNetwork::new(Settings::default()).unwrap();
    find_match(&mut network, Mode::Duel, LinkConditions::new(40, 10, 0));
    for session in 0..260 {
        network.send_message(0, &ClientMessage::Leave);
        network.send_message(
            0,
            &ClientMessage::PlayBots([Mode::Duel, Mode::Snowfield][session % 2].into()),
        );
        network.run(seconds(0.6), zigzag);
        let confirmed = network.players[0].client.confirmed().unwrap();
        assert!(
            confirmed.mode == world(&network).mode
                && world(&network).tick.since(confirmed.tick) < 6
        );
    }
}

#[test]
fn no_input_is_late_on_a_clean_link_however_short_or_slow_the_frames() {
    for (round_trip, frame_ms) in [(0, 16.667), (0, 4.0), (150, 16.667), (30, 50.0)] {
        let mut network = SimulatedNetwork::new(Settings::default()).unwrap();
        for _ in 0..2 {
            let player =
                find_match(&mut network, Mode::Duel, LinkConditions::new(round_trip, 0, 0));
            network.players[player].frame_time = seconds(frame_ms / 1000.0);
        }
        network.idle(seconds(3.0));
        let (late, mut ticks) = (network.server.late_inputs(), 0_i32);
        network.run(seconds(20.0), |player, frame| {
            ticks += 1;
            zigzag(player, frame)
        });
        assert_eq!(
            (network.server.late_inputs() - late, corrections(&network)),
            (0, 0),
            "{round_trip} ms"
        );
        assert!(frame_ms > 17.0 || late == 0);
        assert!(
            (ticks - 2400).abs() < 10,
            "the game's speed must not follow the frame rate: {ticks}"
        );
    }
}

#[test]
fn a_client_that_froze_for_3_s_is_back_in_step_within_1_s() {
    let mut network = duel(Settings::default(), LinkConditions::new(150, 15, 0));
    let usual = lead(&network, 0);
    network.players[0].frozen = true;
    network.run(seconds(3.0), zigzag);
    network.players[0].frozen = false;
    network.run(seconds(1.0), zigzag);
    let before = (corrections(&network), network.server.late_inputs());
    assert!((lead(&network, 0) - usual).abs() <= 2);
    network.run(seconds(5.0), zigzag);
    assert_eq!(corrections(&network), before.0);
    // An input that repeats the one before is not sent at once, so jitter makes a few of those late.
    assert!(network.server.late_inputs() - before.1 <= 12);
}

#[test]
fn clocks_that_are_500_ppm_off_stay_within_2_ticks_for_an_hour() {
    let mut network = duel(Settings::default(), LinkConditions::new(60, 0, 0));
    let usual = [0, 1].map(|player| lead(&network, player));
    (network.players[0].clock_rate, network.players[1].clock_rate) = (1.0005, 0.9995);
    for _ in 0..360 {
        network.run(seconds(10.0), zigzag);
        assert!([0, 1].iter().all(|&player| (lead(&network, player) - usual[player]).abs() <= 2));
    }
    assert_eq!((corrections(&network), network.server.late_inputs()), (0, 0));
}

#[test]
fn lost_and_repeated_firing_inputs_give_one_shot_in_one_place_and_one_effect() {
    let mut network = duel(
        Settings::default(),
        LinkConditions { duplication: 0.3, ..LinkConditions::new(150, 15, 10) },
    );
    // Each present's starting point, which must be the same when worked back from any tick.
    let mut origins = HashMap::new();
    network.run(seconds(30.0), |player, frame| {
        let mut ids = HashSet::new();
        for present in &frame.world.presents {
            let origin =
                present.position - present.velocity.times(frame.world.tick.since(present.id.fired));
            assert!(
                ids.insert(present.id) && *origins.entry(present.id).or_insert(origin) == origin
            );
        }
        // Throw once every 40 ticks. That is longer than the cooldown, so a repeated input would
        // throw again.
        if frame.world.tick.0.is_multiple_of(40) {
            throw_ahead(player, frame)
        } else {
            Input::default()
        }
    });
    network.idle(seconds(3.0));
    let decided: Vec<_> = network.hits.iter().map(|hit| hit.id).collect();
    assert!((44..=46).contains(&decided.len()) && origins.len() == decided.len(), "{decided:?}");
    for machine in &network.players {
        let effects = machine
            .events
            .iter()
            .filter_map(|it| if let Event::Hit(hit) = it { Some(hit.id) } else { None });
        assert_eq!(effects.collect::<Vec<_>>(), decided);
    }
}

#[test]
fn a_2_s_outage_is_not_followed_by_a_burst_of_stale_snapshots() {
    for both_ways in [true, false] {
        let mut network = duel(Settings::default(), LinkConditions::new(150, 0, 0));
        network.players[0].down.conditions.loss = 1.0;
        network.players[0].up.conditions.loss = f64::from(both_ways);
        network.run(seconds(2.0), zigzag);
        (network.players[0].down.conditions.loss, network.players[0].up.conditions.loss) =
            (0.0, 0.0);
        let (before, mut old) = (network.players[0].client.snapshot_stats(), HashSet::new());
        let last = network.players[0].client.confirmed().unwrap().tick;
        for _ in 0..100 {
            network.run(seconds(0.01), zigzag);
            let tick = network.players[0].client.confirmed().unwrap().tick;
            old.extend((tick != last && world(&network).tick.since(tick) > 20).then_some(tick));
        }
        let after = network.players[0].client.snapshot_stats();
        assert!(
            (8..=31).contains(&(after.snapshots - before.snapshots)),
            "{before:?} to {after:?}"
        );
        assert!(old.len() <= 1 && after.stale == 0 && lead(&network, 0) > 0, "{old:?}");
    }
}

#[test]
fn sustained_loss_halves_the_rate_until_it_passes() {
    let mut network = duel(Settings::default(), LinkConditions::new(60, 0, 0));
    let mut snapshots_sent = |loss| {
        network.players[0].down.conditions.loss = loss;
        network.idle(seconds(10.0));
        let before = network.players[0].client.snapshot_stats().snapshots;
        network.idle(seconds(20.0));
        (network.players[0].client.snapshot_stats().snapshots - before) as f64 / (1.0 - loss) / 20.0
    };
    assert!((12.0..18.0).contains(&snapshots_sent(0.4)));
    assert!((29.0..31.0).contains(&snapshots_sent(0.0)));
}

#[test]
fn a_killed_client_resumes_with_its_score_whether_or_not_the_server_has_noticed() {
    for pause in [1.0, 12.0] {
        let mut network = duel(Settings { max_players: 2, ..Settings::default() }, bad_link());
        network.run(seconds(2.0), throw_ahead);
        network.idle(seconds(2.0));
        let Event::Welcomed { ticket, .. } = network.players[0].events[0] else {
            panic!("no welcome")
        };
        let score = world(&network).scores.0[0];
        network.players[0].frozen = true;
        network.idle(seconds(pause));
        assert_eq!(network.players[1].client.roster().0[0].as_ref().unwrap().away, pause > 5.0);

        network.connect_options.ticket = Some(ticket);
        let again = network.connect("Nick", bad_link()).unwrap();
        network.idle(seconds(4.0));
        let client = &network.players[again].client;
        assert_eq!(client.seat().map(|seat| seat.index()), Some(0));
        assert!(score >= 40 && client.confirmed().unwrap().scores.0[0] == score);
        assert_eq!((network.server.players(), network.server.connections()), (2, 2));
    }
}

#[test]
fn a_client_reconnects_by_itself_after_a_long_outage() {
    let mut network = duel(Settings::default(), bad_link());
    (network.players[0].up.conditions.loss, network.players[0].down.conditions.loss) = (1.0, 1.0);
    network.idle(seconds(9.0));
    assert_eq!(*status(&network, 0), Status::Reconnecting);
    (network.players[0].up.conditions, network.players[0].down.conditions) =
        (bad_link(), bad_link());
    network.run(seconds(8.0), throw_ahead);
    assert!(*status(&network, 0) == Status::InMatch && world(&network).scores.0[0] > 0);
}

#[test]
fn a_seat_that_nobody_comes_back_to_is_freed() {
    let mut network = duel(Settings::default(), bad_link());
    (network.players[0].up.conditions.loss, network.players[0].down.conditions.loss) = (1.0, 1.0);
    network.idle(seconds(40.0));
    assert_eq!(
        (status(&network, 0), status(&network, 1)),
        (&Status::Closed(Error::Lost), &Status::Lobby)
    );
    assert_eq!(
        (network.server.players(), network.server.connections(), network.server.worlds().count()),
        (1, 1, 0)
    );
}

#[test]
fn a_correction_fades_in_100_ms_at_any_frame_rate() {
    for frame_ms in [4.0, 16.667] {
        let mut network = duel(Settings::default(), LinkConditions::new(100, 0, 0));
        network.players[0].frame_time = seconds(frame_ms / 1000.0);
        // Drop the inputs of a short walk, so that the server's snapshots take it back.
        network.players[0].up.conditions.loss = 1.0;
        network.run(seconds(0.1), |_, _| Input {
            direction: hitofude_shooter_sim::WalkDirection::new(0, 1),
            throw: None,
        });
        let (mut last, mut largest_step) = (None, 0.0_f32);
        for _ in 0..200 {
            network.idle(seconds(0.002));
            let y =
                network.players[0].client.frame(network.players[0].now).unwrap().positions.0[0][1];
            largest_step = largest_step.max((y - last.replace(y).unwrap_or(y)).abs());
        }
        assert_eq!(last, Some(world(&network).santas.0[0].unwrap().position.to_pixels()[1]));
        assert!(
            corrections(&network) > 0 && largest_step < 3.4,
            "{largest_step} px at {frame_ms} ms"
        );
    }
}

#[test]
fn a_link_that_is_too_slow_to_play_on_is_still_no_fault_of_the_clients() {
    let mut network = SimulatedNetwork::new(Settings::default()).unwrap();
    let players =
        [(); 2].map(|()| find_match(&mut network, Mode::Duel, LinkConditions::new(1500, 0, 0)));
    network.run(seconds(15.0), zigzag);
    assert!(players.iter().all(|&player| *status(&network, player) == Status::InMatch));
}

#[test]
fn a_server_with_several_addresses_answers_from_the_one_that_was_called() {
    use hitofude_shooter_net::{Client, ConnectOptions, Identity};

    let (now, identity) = (std::time::Instant::now(), Identity::generate().unwrap());
    let mut server =
        hitofude_shooter_server::Server::new(now, &identity, Settings::default(), false).unwrap();
    for last in [2, 3] {
        let [called, caller] = [7000, 7000 + u16::from(last)]
            .map(|port| std::net::SocketAddr::from(([127, 0, 0, last], port)));
        let options = ConnectOptions {
            server: called,
            fingerprint: None,
            name: "a".into(),
            ticket: None,
            seed: None,
        };
        let mut client = Client::new(now, options).unwrap();
        while let Some(packet) = client.poll_transmit(now) {
            server.receive_at(now, caller, Some(called.ip()), &packet);
        }
        server.tick(now);
        let replies = Vec::from_iter(
            std::iter::from_fn(|| server.poll_outgoing()).filter(|it| it.to == caller),
        );
        assert!(!replies.is_empty() && replies.iter().all(|it| it.from == Some(called.ip())));
    }
}

#[test]
fn on_the_worse_link_inputs_wait_a_little_and_stop_waiting_when_it_mends() {
    let mut network = duel(Settings::default(), bad_link());
    for (conditions, input_delay) in [(crate::worse_link(), 4), (bad_link(), 0)] {
        for machine in &mut network.players {
            (machine.up.conditions, machine.down.conditions) = (conditions, conditions);
        }
        network.run(seconds(15.0), zigzag);
        let (before, frame) = (
            corrections(&network),
            network.players[0].client.frame(network.players[0].now).unwrap(),
        );
        assert!(frame.input_delay == input_delay && frame.view_delay <= 21, "{frame:?}");
        network.run(seconds(10.0), zigzag);
        assert!(corrections(&network) - before <= 10);
    }
}

#[test]
fn a_match_of_any_kind_goes_on_when_a_players_address_changes() {
    let santas = duel(Settings::default(), bad_link());
    for mut network in [santas, crate::lockstep::ricochet_match(bad_link())] {
        for (last, port) in [(0, 50_001), (77, 9)] {
            network.players[0].address = ([127, 1, 0, last], port).into();
            network.run(seconds(8.0), zigzag);
        }
        assert!([0, 1].iter().all(|&it| *status(&network, it) == Status::InMatch));
        assert_eq!(
            network.players[0]
                .events
                .iter()
                .filter(|it| matches!(it, Event::Welcomed { .. }))
                .count(),
            1
        );
    }
}
