//! Tests Ricochet matches that are played through the relay.

use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Error, Event, LinkConditions, Lockstep, Outcome, Status, SyncMode};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::Game;
use hitofude_shooter_sim::ricochet::{Replay, ShipBot, ShipInput};

use crate::{ask_for_match, bad_link, find_match, seconds, status};

/// A Ricochet match between two clients that bots play, at about the end of its countdown.
pub fn ricochet_match(conditions: LinkConditions) -> SimulatedNetwork {
    match_in_modes([SyncMode::Rollback; 2], conditions)
}

pub fn match_in_modes(modes: [SyncMode; 2], conditions: LinkConditions) -> SimulatedNetwork {
    let mut network = SimulatedNetwork::new(Settings::default()).unwrap();
    for (seed, mode) in (1..).zip(modes) {
        let player = network.connect("Nick", conditions).unwrap();
        network.players[player].client.set_sync_mode(mode);
        network.players[player].ship_bot = Some(ShipBot::new(seed));
        ask_for_match(&mut network, player, Game::Ricochet);
    }
    network.idle(seconds(3.0));
    network
}

pub fn lockstep(network: &SimulatedNetwork, player: usize) -> &Lockstep {
    network.players[player].client.lockstep().unwrap()
}

fn tick(network: &SimulatedNetwork, player: usize) -> u32 {
    lockstep(network, player).record().arena.tick
}

pub fn outcomes(network: &SimulatedNetwork, player: usize) -> Vec<(Outcome, &Replay)> {
    let events = network.players[player].events.iter();
    events
        .filter_map(|it| {
            if let Event::Ended(outcome, replay) = it { Some((*outcome, &**replay)) } else { None }
        })
        .collect()
}

#[test]
fn a_repeated_request_never_pairs_a_player_with_himself_and_a_bot_plays_him_to_the_end() {
    let mut network = SimulatedNetwork::new(Settings::default()).unwrap();
    find_match(&mut network, Game::Ricochet, bad_link());
    (0..5).for_each(|_| network.send_message(0, &ClientMessage::FindMatch(Game::Ricochet)));
    network.idle(seconds(5.0));
    assert!(
        *status(&network, 0) == Status::Lobby
            && network.players[0].events.contains(&Event::NoOpponentYet)
    );
    network.send_message(0, &ClientMessage::PlayBots(Game::Ricochet));
    network.idle(seconds(60.0));
    assert_eq!(lockstep(&network, 0).record().arena.ships.map(|ship| ship.health), [0, 100]);
    network.send_message(0, &ClientMessage::Rematch);
    network.idle(seconds(3.0));
    assert!((1..180).contains(&tick(&network, 0)) && outcomes(&network, 0).len() == 1);
}

#[test]
fn no_loss_repeat_or_outage_splits_the_result() {
    let mut network =
        ricochet_match(LinkConditions { duplication: 0.2, ..LinkConditions::new(150, 60, 30) });
    for round in 0..60 {
        let down = &mut network.players[round % 2].down.conditions;
        down.loss = 1.0;
        network.idle(seconds(0.5));
        network.players[round % 2].down.conditions.loss = 0.3;
        network.idle(seconds(2.0));
    }
    let [first, second] = [0, 1].map(|player| outcomes(&network, player));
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
        let mut network = ricochet_match(bad_link());
        for (machine, rate) in network.players.iter_mut().zip(rates) {
            (machine.frame_time, machine.ship_bot) = (Duration::from_secs(1) / rate, None);
            machine.client.lockstep_mut().unwrap().set_input(ShipInput::default());
        }
        network.players[0].clock_rate = clock_rate;
        network.idle(seconds(10.0));
        let before = tick(&network, 0);
        network.idle(seconds(60.0));
        let played = tick(&network, 0) - before;
        assert!(
            (3540..=3608).contains(&played),
            "{played} ticks in a minute at {rates:?} frames a second"
        );
    }
}

#[test]
fn in_lockstep_the_delay_follows_the_link_both_ways() {
    let mut network = match_in_modes([SyncMode::Lockstep; 2], LinkConditions::default());
    for (conditions, delays) in [
        (LinkConditions::default(), 2..=3),
        (bad_link(), 12..=13),
        (LinkConditions::new(40, 2, 0), 4..=6),
    ] {
        for machine in &mut network.players {
            (machine.up.conditions, machine.down.conditions, machine.ship_bot) =
                (conditions, conditions, None);
            machine.client.lockstep_mut().unwrap().set_input(ShipInput::default());
        }
        network.idle(seconds(20.0));
        let found = [0, 1].map(|player| lockstep(&network, player).input_delay());
        assert!(found.iter().all(|delay| delays.contains(delay)), "{found:?} on {conditions:?}");
    }
}

#[test]
fn a_tap_between_two_ticks_fires_once() {
    let mut network = ricochet_match(bad_link());
    network.players[0].ship_bot = None;
    network.players[0].client.lockstep_mut().unwrap().set_input(ShipInput::default());
    network.idle(seconds(1.0));
    let (before, own) =
        (tick(&network, 0) as usize, network.players[0].client.lockstep_mut().unwrap());
    [ShipInput { fires: true, ..ShipInput::default() }, ShipInput::default()]
        .into_iter()
        .for_each(|it| own.set_input(it));
    network.idle(seconds(1.0));
    assert_eq!(
        lockstep(&network, 1).replay().inputs()[before..]
            .iter()
            .filter(|inputs| inputs[0].fires)
            .count(),
        1
    );
}

#[test]
fn in_lockstep_a_missing_input_stops_the_whole_match_until_it_comes() {
    let mut network = match_in_modes([SyncMode::Lockstep; 2], bad_link());
    network.players[1].frozen = true;
    network.idle(seconds(1.0));
    let stopped = lockstep(&network, 0).record().clone();
    network.idle(seconds(2.0));
    assert!(
        *lockstep(&network, 0).record() == stopped
            && lockstep(&network, 0).stall_duration() > seconds(2.0)
    );
    network.players[1].frozen = false;
    network.idle(seconds(3.0));
    assert!(
        (150..185).contains(&(tick(&network, 0) - stopped.arena.tick))
            && lockstep(&network, 0).input_delay() <= 14
    );
}

#[test]
fn after_5_s_without_inputs_the_match_ends_and_the_server_forgets_it() {
    let mut network = ricochet_match(bad_link());
    network.players[1].up.conditions.loss = 1.0;
    network.idle(seconds(4.9));
    assert!(outcomes(&network, 0).is_empty() && *status(&network, 0) == Status::InMatch);
    network.idle(seconds(1.5));
    assert!(*status(&network, 0) == Status::Lobby && network.server.matches() == 0);
    // The match can still be saved, whether the server or the client gave up on it first.
    assert!(
        matches!(outcomes(&network, 0)[..], [(Outcome::TimedOut, replay)] if replay.inputs().len() > 150)
    );
    network.idle(seconds(10.0));
    assert!(*status(&network, 1) == Status::Closed(Error::Lost) && network.server.players() == 1);
}

#[test]
fn a_player_who_leaves_ends_it_for_the_other() {
    let mut network = ricochet_match(bad_link());
    network.send_message(1, &ClientMessage::Leave);
    network.idle(seconds(1.0));
    assert!(
        matches!(outcomes(&network, 0)[..], [(Outcome::Abandoned, _)])
            && network.players[0].events.contains(&Event::MatchAbandoned)
    );
}

#[test]
fn both_learn_of_a_divergence_within_2_s_and_their_replays_show_whose_it_was() {
    let mut network = ricochet_match(bad_link());
    network.idle(seconds(2.0));
    network.players[0].client.lockstep_mut().unwrap().inject_desync();
    network.idle(seconds(2.0));
    let [faulty, honest] = [0, 1].map(|player| outcomes(&network, player)[0]);
    assert!(matches!([faulty.0, honest.0], [Outcome::Desync(_), Outcome::Desync(_)]));
    assert!(
        faulty.1.verify(&faulty.1.play()).is_err() && honest.1.verify(&honest.1.play()).is_ok()
    );
    assert_eq!(faulty.1.play().agrees_with(faulty.1.remote_hash.unwrap()), Some(true));
    network.idle(seconds(2.0));
    assert!(
        [0, 1].iter().all(|&it| *status(&network, it) == Status::Lobby)
            && network.server.matches() == 0
    );
}

#[test]
fn a_rematch_needs_both_and_starts_afresh() {
    let mut network = ricochet_match(bad_link());
    network.idle(seconds(70.0));
    network.send_message(0, &ClientMessage::Rematch);
    network.idle(seconds(10.0));
    assert_eq!(lockstep(&network, 0).outcome(), Some(Outcome::Finished));
    network.send_message(1, &ClientMessage::Rematch);
    network.idle(seconds(3.0));
    assert!([0, 1].iter().all(|&player| (60..180).contains(&tick(&network, player))));
}

#[test]
fn a_match_starts_on_a_link_that_takes_seconds_to_measure() {
    let mut network =
        ricochet_match(LinkConditions { round_trip: seconds(1.8), ..LinkConditions::default() });
    network.idle(seconds(20.0));
    assert!(
        [0, 1]
            .iter()
            .all(|&player| tick(&network, player) > 0 && outcomes(&network, player).is_empty())
    );
}
