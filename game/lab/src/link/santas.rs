//! Plays a Santa match on a simulated link. What the clients displayed and what the server decided
//! are recorded separately, and compared only at the end.

use std::collections::HashMap;
use std::time::Duration;

use hitofude_shooter_net::Status;
use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_server::SimulatedNetwork;
use hitofude_shooter_sim::{BySeat, Input, Seat, ShotId, Tick, World};
use serde_json::json;

use super::Options;
use super::observer::FrameObserver;
use crate::metrics::Metrics;
use crate::stress_bot::StressBot;

const SECOND: Duration = Duration::from_secs(1);

/// The final scores of each round, keyed by the tick at which the round started.
type RoundScores = HashMap<Tick, BySeat<u32>>;

struct Player {
    bot: StressBot,
    observer: FrameObserver,
    results: RoundScores,
}

pub fn run(options: &Options, mut network: SimulatedNetwork) -> Metrics {
    let new_player = |index| Player {
        bot: StressBot::new(options.seed.wrapping_mul(8).wrapping_add(index as u64)),
        observer: FrameObserver::default(),
        results: RoundScores::new(),
    };
    let mut players: Vec<_> = (0..network.players.len()).map(new_player).collect();
    network.players.iter_mut().for_each(|machine| machine.bytes = [0; 2]);
    let mut results = RoundScores::new();
    for _ in 0..options.seconds {
        let before = results.len();
        network.run(SECOND, |index, frame| {
            players[index].observer.observe(frame);
            players[index].bot.decide(frame)
        });
        if network.players.iter().any(|machine| *machine.client.status() != Status::InMatch) {
            return Err("on this link a player lost his connection".into());
        }
        network.server.worlds().for_each(|world| record_result(&mut results, world));
        for (player, machine) in players.iter_mut().zip(&mut network.players) {
            let Some(frame) = machine.client.frame(machine.now) else { continue };
            // A client predicts the end of a Snowfield round before its last points have arrived,
            // so wait until the server confirms the end.
            if machine.client.confirmed().is_some_and(World::is_over) {
                record_result(&mut player.results, &frame.world);
                if results.len() == before {
                    machine.client.send_message(machine.now, &ClientMessage::Rematch);
                }
            }
            machine.events.clear();
        }
    }
    let busiest =
        |direction: usize| network.players.iter().map(|it| it.bytes[direction]).max().unwrap_or(0);
    let [up, down] = [0, 1].map(|direction| busiest(direction) / u64::from(options.seconds));
    // Run on without inputs, so that the last shots land and the last scores arrive.
    network.run(4 * SECOND, |index, frame| {
        players[index].observer.observe(frame);
        Input::default()
    });
    let mut metrics = compare(&mut network, &players, &results);
    metrics["up_bytes_per_s"] = up.into();
    metrics["down_bytes_per_s"] = down.into();
    Ok(metrics)
}

fn record_result(results: &mut RoundScores, world: &World) {
    if world.is_over() {
        results.insert(world.round_start, world.scores);
    }
}

fn compare(
    network: &mut SimulatedNetwork,
    players: &[Player],
    results: &RoundScores,
) -> serde_json::Value {
    let decided: HashMap<ShotId, Seat> =
        network.hits.iter().map(|hit| (hit.id, hit.victim)).collect();
    let seen: HashMap<_, _> = players.iter().flat_map(|player| &player.observer.hits).collect();
    let agreed =
        seen.iter().filter(|(id, touched)| decided.get(id).is_some_and(|it| touched.contains(it)));
    let phantoms = decided.keys().filter(|id| !seen.contains_key(id));
    let total = |count: fn(&FrameObserver) -> u64| {
        players.iter().map(|it| count(&it.observer)).sum::<u64>()
    };
    let stats: Vec<_> =
        network.players.iter().map(|machine| machine.client.snapshot_stats()).collect();
    let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);

    let last = network.server.worlds().next().map(|world| world.scores);
    let shows_last = |it: &hitofude_shooter_server::SimulatedMachine| {
        last.is_some() && it.client.frame(it.now).map(|frame| frame.world.scores) == last
    };
    // The last round is exempt, because it may have ended too late for a client to show it.
    let newest = network.server.worlds().next().map(|world| world.round_start);
    let shows_all = |player: &Player| {
        results.iter().all(|(round_start, scores)| {
            Some(*round_start) == newest || player.results.get(round_start) == Some(scores)
        })
    };
    json!({
        "corrected_share": share(stats.iter().map(|it| it.corrections).sum(), stats.iter().map(|it| it.snapshots).sum()),
        "extrapolated_share": share(total(|it| it.extrapolated), total(|it| it.frames)),
        "hit_agreement": share(agreed.count() as u64, seen.len() as u64),
        "phantom_hit_share": share(phantoms.count() as u64, decided.len() as u64),
        "scores_agree": network.players.iter().all(shows_last) && players.iter().all(shows_all),
        "shots": total(|it| it.shots.len() as u64),
        "hits_seen": seen.len(),
        "hits_decided": decided.len(),
        "rounds": results.len(),
        "late_inputs": network.server.late_inputs(),
        "input_delay_ticks": players.iter().map(|it| it.observer.longest_input_delay).max(),
        "view_delay_ticks": share(total(|it| it.view_delays), total(|it| it.frames)),
    })
}
