//! What has gone wrong for other games' netcode.

use std::collections::{HashMap, HashSet};

use hitofude_shooter_net::{Error, Event, LinkConditions, Status};
use hitofude_shooter_server::{Rig, Settings};
use hitofude_shooter_sim::{Input, Mode, Tick};

use crate::{bad_link, duel, pelt, seconds, seek, status, weave, world};

fn corrections(rig: &Rig) -> u64 {
    rig.players.iter().map(|terminal| terminal.client.snapshot_stats().corrections).sum()
}

/// How many ticks a player's prediction is ahead of the server.
fn lead(rig: &Rig, player: usize) -> i32 {
    let terminal = &rig.players[player];
    terminal.client.frame(terminal.now).unwrap().world.tick.since(world(rig).tick)
}

#[test]
fn play_goes_on_when_the_tick_wraps() {
    let mut rig = duel(
        Settings { first_tick: Tick(u32::MAX - 600), ..Settings::default() },
        LinkConditions::new(80, 0, 0),
    );
    assert!(world(&rig).tick.0 > 1 << 31);
    rig.run(seconds(10.0), |player, frame| Input {
        throw: pelt(player, frame).throw,
        ..weave(player, frame)
    });
    assert!(world(&rig).tick.0 < 1000 && world(&rig).scores.0[0] > 0);
    assert_eq!((corrections(&rig), rig.server.late_inputs()), (0, 0));
}

#[test]
fn play_goes_on_when_the_count_of_seatings_wraps() {
    use hitofude_shooter_net::protocol::ClientMessage;
    let mut rig = Rig::new(Settings::default()).unwrap();
    seek(&mut rig, Mode::Duel, LinkConditions::new(40, 10, 0));
    for assignment in 0..260 {
        rig.send_message(0, &ClientMessage::Leave);
        rig.send_message(
            0,
            &ClientMessage::PlayBots([Mode::Duel, Mode::Snowfield][assignment % 2].into()),
        );
        rig.run(seconds(0.6), weave);
        let confirmed = rig.players[0].client.confirmed().unwrap();
        assert!(confirmed.mode == world(&rig).mode && world(&rig).tick.since(confirmed.tick) < 6);
    }
}

#[test]
fn no_input_is_late_on_a_clean_link_however_short_or_slow_the_frames() {
    for (round_trip, frame_ms) in [(0, 16.667), (0, 4.0), (150, 16.667), (30, 50.0)] {
        let mut rig = Rig::new(Settings::default()).unwrap();
        for _ in 0..2 {
            let player = seek(&mut rig, Mode::Duel, LinkConditions::new(round_trip, 0, 0));
            rig.players[player].frame_time = seconds(frame_ms / 1000.0);
        }
        rig.idle(seconds(3.0));
        let (late, mut ticks) = (rig.server.late_inputs(), 0_i32);
        rig.run(seconds(20.0), |player, frame| {
            ticks += 1;
            weave(player, frame)
        });
        assert_eq!((rig.server.late_inputs() - late, corrections(&rig)), (0, 0), "{round_trip} ms");
        assert!(frame_ms > 17.0 || late == 0);
        assert!(
            (ticks - 2400).abs() < 10,
            "the game's speed must not follow the frame rate: {ticks}"
        );
    }
}

#[test]
fn a_client_that_froze_for_3_s_is_back_in_step_within_1_s() {
    let mut rig = duel(Settings::default(), LinkConditions::new(150, 15, 0));
    let usual = lead(&rig, 0);
    rig.players[0].frozen = true;
    rig.run(seconds(3.0), weave);
    rig.players[0].frozen = false;
    rig.run(seconds(1.0), weave);
    let before = (corrections(&rig), rig.server.late_inputs());
    assert!((lead(&rig, 0) - usual).abs() <= 2);
    rig.run(seconds(5.0), weave);
    assert_eq!((corrections(&rig), rig.server.late_inputs()), before);
}

#[test]
fn clocks_that_are_500_ppm_off_stay_within_2_ticks_for_an_hour() {
    let mut rig = duel(Settings::default(), LinkConditions::new(60, 0, 0));
    let usual = [0, 1].map(|player| lead(&rig, player));
    (rig.players[0].clock_rate, rig.players[1].clock_rate) = (1.0005, 0.9995);
    for _ in 0..360 {
        rig.run(seconds(10.0), weave);
        assert!([0, 1].iter().all(|&player| (lead(&rig, player) - usual[player]).abs() <= 2));
    }
    assert_eq!((corrections(&rig), rig.server.late_inputs()), (0, 0));
}

#[test]
fn lost_and_repeated_firing_inputs_give_one_shot_in_one_place_and_one_effect() {
    let mut rig = duel(
        Settings::default(),
        LinkConditions { duplication: 0.3, ..LinkConditions::new(150, 15, 10) },
    );
    // Where each present started, worked back from every tick that shows it.
    let mut origins = HashMap::new();
    rig.run(seconds(30.0), |player, frame| {
        let mut ids = HashSet::new();
        for present in &frame.world.presents {
            let origin =
                present.position - present.velocity.times(frame.world.tick.since(present.id.fired));
            assert!(
                ids.insert(present.id) && *origins.entry(present.id).or_insert(origin) == origin
            );
        }
        // One click every 40 ticks, which the cooldown would not stop from counting twice later.
        if frame.world.tick.0.is_multiple_of(40) { pelt(player, frame) } else { Input::default() }
    });
    rig.idle(seconds(3.0));
    let decided: Vec<_> = rig.hits.iter().map(|hit| hit.id).collect();
    assert!((44..=46).contains(&decided.len()) && origins.len() == decided.len(), "{decided:?}");
    for terminal in &rig.players {
        let effects = terminal
            .events
            .iter()
            .filter_map(|it| if let Event::Hit(hit) = it { Some(hit.id) } else { None });
        assert_eq!(effects.collect::<Vec<_>>(), decided);
    }
}

#[test]
fn a_2_s_outage_is_not_followed_by_a_burst_of_stale_snapshots() {
    for both_ways in [true, false] {
        let mut rig = duel(Settings::default(), LinkConditions::new(150, 0, 0));
        rig.players[0].down.conditions.loss = 1.0;
        rig.players[0].up.conditions.loss = f64::from(both_ways);
        rig.run(seconds(2.0), weave);
        (rig.players[0].down.conditions.loss, rig.players[0].up.conditions.loss) = (0.0, 0.0);
        let (before, mut old) = (rig.players[0].client.snapshot_stats(), HashSet::new());
        let last = rig.players[0].client.confirmed().unwrap().tick;
        for _ in 0..100 {
            rig.run(seconds(0.01), weave);
            let tick = rig.players[0].client.confirmed().unwrap().tick;
            old.extend((tick != last && world(&rig).tick.since(tick) > 20).then_some(tick));
        }
        let after = rig.players[0].client.snapshot_stats();
        assert!(
            (8..=31).contains(&(after.snapshots - before.snapshots)),
            "{before:?} to {after:?}"
        );
        assert!(old.len() <= 1 && after.stale == 0 && lead(&rig, 0) > 0, "{old:?}");
    }
}

#[test]
fn sustained_loss_halves_the_rate_until_it_passes() {
    let mut rig = duel(Settings::default(), LinkConditions::new(60, 0, 0));
    let mut snapshots_sent = |loss| {
        rig.players[0].down.conditions.loss = loss;
        rig.idle(seconds(10.0));
        let before = rig.players[0].client.snapshot_stats().snapshots;
        rig.idle(seconds(20.0));
        (rig.players[0].client.snapshot_stats().snapshots - before) as f64 / (1.0 - loss) / 20.0
    };
    assert!((12.0..18.0).contains(&snapshots_sent(0.4)));
    assert!((29.0..31.0).contains(&snapshots_sent(0.0)));
}

#[test]
fn a_killed_client_resumes_with_its_score_whether_or_not_the_server_has_noticed() {
    for pause in [1.0, 12.0] {
        let mut rig = duel(Settings { max_players: 2, ..Settings::default() }, bad_link());
        rig.run(seconds(2.0), pelt);
        rig.idle(seconds(2.0));
        let Event::Welcomed { ticket, .. } = rig.players[0].events[0] else { panic!("no welcome") };
        let score = world(&rig).scores.0[0];
        rig.players[0].frozen = true;
        rig.idle(seconds(pause));
        assert_eq!(rig.players[1].client.roster().0[0].as_ref().unwrap().away, pause > 5.0);

        rig.connect_options.ticket = Some(ticket);
        let again = rig.connect("Nick", bad_link()).unwrap();
        rig.idle(seconds(4.0));
        let client = &rig.players[again].client;
        assert_eq!(client.seat().map(|seat| seat.index()), Some(0));
        assert!(score >= 40 && client.confirmed().unwrap().scores.0[0] == score);
        assert_eq!((rig.server.players(), rig.server.connections()), (2, 2));
    }
}

#[test]
fn a_client_reconnects_by_itself_after_a_long_outage() {
    let mut rig = duel(Settings::default(), bad_link());
    (rig.players[0].up.conditions.loss, rig.players[0].down.conditions.loss) = (1.0, 1.0);
    rig.idle(seconds(9.0));
    assert_eq!(*status(&rig, 0), Status::Reconnecting);
    (rig.players[0].up.conditions, rig.players[0].down.conditions) = (bad_link(), bad_link());
    rig.run(seconds(8.0), pelt);
    assert!(*status(&rig, 0) == Status::InMatch && world(&rig).scores.0[0] > 0);
}

#[test]
fn a_seat_that_nobody_comes_back_to_is_freed() {
    let mut rig = duel(Settings::default(), bad_link());
    (rig.players[0].up.conditions.loss, rig.players[0].down.conditions.loss) = (1.0, 1.0);
    rig.idle(seconds(40.0));
    assert_eq!((status(&rig, 0), status(&rig, 1)), (&Status::Closed(Error::Lost), &Status::Lobby));
    assert_eq!(
        (rig.server.players(), rig.server.connections(), rig.server.worlds().count()),
        (1, 1, 0)
    );
}

#[test]
fn a_correction_fades_in_100_ms_at_any_frame_rate() {
    for frame_ms in [4.0, 16.667] {
        let mut rig = duel(Settings::default(), LinkConditions::new(100, 0, 0));
        rig.players[0].frame_time = seconds(frame_ms / 1000.0);
        // The server never hears of a short walk, so it is taken back.
        rig.players[0].up.conditions.loss = 1.0;
        rig.run(seconds(0.1), |_, _| Input {
            direction: hitofude_shooter_sim::WalkDirection::new(0, 1),
            throw: None,
        });
        let (mut last, mut largest_step) = (None, 0.0_f32);
        for _ in 0..200 {
            rig.idle(seconds(0.002));
            let y = rig.players[0].client.frame(rig.players[0].now).unwrap().positions.0[0][1];
            largest_step = largest_step.max((y - last.replace(y).unwrap_or(y)).abs());
        }
        assert_eq!(last, Some(world(&rig).santas.0[0].unwrap().position.to_pixels()[1]));
        assert!(corrections(&rig) > 0 && largest_step < 3.4, "{largest_step} px at {frame_ms} ms");
    }
}

#[test]
fn a_link_that_is_too_slow_to_play_on_is_still_no_fault_of_the_clients() {
    let mut rig = Rig::new(Settings::default()).unwrap();
    let players = [(); 2].map(|()| seek(&mut rig, Mode::Duel, LinkConditions::new(1500, 0, 0)));
    rig.run(seconds(15.0), weave);
    assert!(players.iter().all(|&player| *status(&rig, player) == Status::InMatch));
}
