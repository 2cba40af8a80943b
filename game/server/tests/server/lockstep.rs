//! Ricochet over the relay.

use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Error, Event, LinkConditions, Lockstep, Outcome, Status};
use hitofude_shooter_server::{Rig, Settings};
use hitofude_shooter_sim::Game;
use hitofude_shooter_sim::ricochet::{Replay, ShipBot, ShipInput};

use crate::{bad_link, seconds, seek, status};

/// Two bots, at the end of the countdown.
pub fn pair(conditions: LinkConditions) -> Rig {
    let mut rig = Rig::new(Settings::default()).unwrap();
    for seed in [1, 2] {
        let player = seek(&mut rig, Game::Ricochet, conditions);
        rig.players[player].pilot = Some(ShipBot::new(seed));
    }
    rig.idle(seconds(3.0));
    rig
}

fn lockstep(rig: &Rig, player: usize) -> &Lockstep {
    rig.players[player].client.lockstep().unwrap()
}

fn tick(rig: &Rig, player: usize) -> u32 {
    lockstep(rig, player).record().arena.tick
}

pub fn endings(rig: &Rig, player: usize) -> Vec<(Outcome, &Replay)> {
    let events = rig.players[player].events.iter();
    events
        .filter_map(|it| {
            if let Event::Ended(outcome, replay) = it { Some((*outcome, &**replay)) } else { None }
        })
        .collect()
}

#[test]
fn a_repeated_request_never_pairs_a_player_with_himself_and_a_bot_plays_him_to_the_end() {
    let mut rig = Rig::new(Settings::default()).unwrap();
    seek(&mut rig, Game::Ricochet, bad_link());
    (0..5).for_each(|_| rig.send_message(0, &ClientMessage::FindMatch(Game::Ricochet)));
    rig.idle(seconds(5.0));
    assert!(
        *status(&rig, 0) == Status::Lobby && rig.players[0].events.contains(&Event::NoOpponentYet)
    );
    rig.send_message(0, &ClientMessage::PlayBots(Game::Ricochet));
    rig.idle(seconds(60.0));
    assert_eq!(lockstep(&rig, 0).record().arena.ships.map(|ship| ship.health), [0, 100]);
    rig.send_message(0, &ClientMessage::Rematch);
    rig.idle(seconds(3.0));
    assert!((1..180).contains(&tick(&rig, 0)) && endings(&rig, 0).len() == 1);
}

#[test]
fn no_loss_repeat_or_outage_splits_the_result() {
    let mut rig = pair(LinkConditions { duplication: 0.2, ..LinkConditions::new(150, 60, 30) });
    for round in 0..60 {
        let down = &mut rig.players[round % 2].down.conditions;
        down.loss = 1.0;
        rig.idle(seconds(0.5));
        rig.players[round % 2].down.conditions.loss = 0.3;
        rig.idle(seconds(2.0));
    }
    let [first, second] = [0, 1].map(|player| endings(&rig, player));
    assert!(matches!(
        (&first[..], &second[..]),
        ([(Outcome::Finished, _)], [(Outcome::Finished, _)])
    ));
    assert!(
        first[0].1.inputs() == second[0].1.inputs()
            && first[0].1.final_hash() == second[0].1.final_hash()
    );
}

#[test]
fn the_speed_does_not_follow_the_frame_rate_or_a_skewed_clock() {
    for (rates, clock_rate) in [([20, 240], 1.0), ([144, 30], 1.0), ([60, 60], 1.002)] {
        let mut rig = pair(bad_link());
        for (terminal, rate) in rig.players.iter_mut().zip(rates) {
            (terminal.frame_time, terminal.pilot) = (Duration::from_secs(1) / rate, None);
            terminal.client.lockstep_mut().unwrap().set_input(ShipInput::default());
        }
        rig.players[0].clock_rate = clock_rate;
        rig.idle(seconds(10.0));
        let before = tick(&rig, 0);
        rig.idle(seconds(60.0));
        let played = tick(&rig, 0) - before;
        assert!(
            (3540..=3608).contains(&played),
            "{played} ticks in a minute at {rates:?} frames a second"
        );
    }
}

#[test]
fn the_delay_follows_the_link_both_ways() {
    let mut rig = pair(LinkConditions::default());
    for (conditions, delays) in [
        (LinkConditions::default(), 2..=3),
        (bad_link(), 12..=13),
        (LinkConditions::new(40, 2, 0), 4..=6),
    ] {
        for terminal in &mut rig.players {
            (terminal.up.conditions, terminal.down.conditions, terminal.pilot) =
                (conditions, conditions, None);
            terminal.client.lockstep_mut().unwrap().set_input(ShipInput::default());
        }
        rig.idle(seconds(20.0));
        let found = [0, 1].map(|player| lockstep(&rig, player).delay());
        assert!(found.iter().all(|delay| delays.contains(delay)), "{found:?} on {conditions:?}");
    }
}

#[test]
fn a_tap_between_two_ticks_fires_once() {
    let mut rig = pair(bad_link());
    rig.players[0].pilot = None;
    rig.players[0].client.lockstep_mut().unwrap().set_input(ShipInput::default());
    rig.idle(seconds(1.0));
    let (before, own) = (tick(&rig, 0) as usize, rig.players[0].client.lockstep_mut().unwrap());
    [ShipInput { fires: true, ..ShipInput::default() }, ShipInput::default()]
        .into_iter()
        .for_each(|it| own.set_input(it));
    rig.idle(seconds(1.0));
    assert_eq!(
        lockstep(&rig, 1).replay().inputs()[before..]
            .iter()
            .filter(|inputs| inputs[0].fires)
            .count(),
        1
    );
}

#[test]
fn a_missing_input_stops_the_whole_match_until_it_comes() {
    let mut rig = pair(bad_link());
    rig.players[1].frozen = true;
    rig.idle(seconds(1.0));
    let stopped = lockstep(&rig, 0).record().clone();
    rig.idle(seconds(2.0));
    assert!(*lockstep(&rig, 0).record() == stopped && lockstep(&rig, 0).waited() > seconds(2.0));
    rig.players[1].frozen = false;
    rig.idle(seconds(3.0));
    assert!(
        (150..185).contains(&(tick(&rig, 0) - stopped.arena.tick))
            && lockstep(&rig, 0).delay() <= 14
    );
}

#[test]
fn after_5_s_without_inputs_the_match_ends_and_the_server_forgets_it() {
    let mut rig = pair(bad_link());
    rig.players[1].up.conditions.loss = 1.0;
    rig.idle(seconds(4.9));
    assert!(endings(&rig, 0).is_empty() && *status(&rig, 0) == Status::InMatch);
    rig.idle(seconds(1.0));
    assert!(*status(&rig, 0) == Status::Lobby && rig.server.matches() == 0);
    // Whichever of the server and the client gives up first, the match can still be saved.
    assert!(
        matches!(endings(&rig, 0)[..], [(Outcome::TimedOut, replay)] if replay.inputs().len() > 150)
    );
    rig.idle(seconds(10.0));
    assert!(*status(&rig, 1) == Status::Closed(Error::Lost) && rig.server.players() == 1);
}

#[test]
fn a_player_who_leaves_ends_it_for_the_other() {
    let mut rig = pair(bad_link());
    rig.send_message(1, &ClientMessage::Leave);
    rig.idle(seconds(1.0));
    assert!(
        matches!(endings(&rig, 0)[..], [(Outcome::Abandoned, _)])
            && rig.players[0].events.contains(&Event::MatchAbandoned)
    );
}

#[test]
fn both_learn_of_a_divergence_within_2_s_and_their_replays_show_whose_it_was() {
    let mut rig = pair(bad_link());
    rig.idle(seconds(2.0));
    rig.players[0].client.lockstep_mut().unwrap().inject_desync();
    rig.idle(seconds(2.0));
    let [faulty, honest] = [0, 1].map(|player| endings(&rig, player)[0]);
    assert!(matches!([faulty.0, honest.0], [Outcome::Desync(_), Outcome::Desync(_)]));
    assert!(
        faulty.1.verify(&faulty.1.play()).is_err() && honest.1.verify(&honest.1.play()).is_ok()
    );
    assert_eq!(faulty.1.play().agrees_with(faulty.1.remote_hash.unwrap()), Some(true));
    rig.idle(seconds(2.0));
    assert!(
        [0, 1].iter().all(|&it| *status(&rig, it) == Status::Lobby) && rig.server.matches() == 0
    );
}

#[test]
fn a_rematch_needs_both_and_starts_afresh() {
    let mut rig = pair(bad_link());
    rig.idle(seconds(70.0));
    rig.send_message(0, &ClientMessage::Rematch);
    rig.idle(seconds(10.0));
    assert_eq!(lockstep(&rig, 0).outcome(), Some(Outcome::Finished));
    rig.send_message(1, &ClientMessage::Rematch);
    rig.idle(seconds(3.0));
    assert!([0, 1].iter().all(|&player| (60..180).contains(&tick(&rig, player))));
}

#[test]
fn a_match_starts_on_a_link_that_takes_seconds_to_measure() {
    let mut rig = pair(LinkConditions { round_trip: seconds(1.8), ..LinkConditions::default() });
    rig.idle(seconds(20.0));
    assert!(
        [0, 1].iter().all(|&player| tick(&rig, player) > 0 && endings(&rig, player).is_empty())
    );
}
