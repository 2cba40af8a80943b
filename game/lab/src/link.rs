//! A match on a simulated link. What the clients displayed and what the server decided are recorded
//! apart, and compared only at the end.

use std::collections::HashMap;
use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{LinkConditions, Status};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::{BySeat, Game, Input, Seat, ShotId, Tick, World};
use serde_json::json;

use crate::Metrics;
use crate::observer::FrameObserver;
use crate::stress_bot::StressBot;

const SECOND: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Options {
    /// duel or ricochet, with two players, or snowfield, with eight
    #[arg(long, default_value = "duel")]
    mode: Game,
    /// The round trip between each client and the server, in ms
    #[arg(long, default_value_t = 150, value_parser = clap::value_parser!(u16).range(..=2000))]
    rtt: u16,
    /// Each packet is up to this many ms sooner or later
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u16).range(..=1000))]
    jitter: u16,
    /// The percentage of packets that are lost, each way
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(..=100))]
    loss: u8,
    /// Decides the link's luck and what the players do
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How long to play, in simulated seconds
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=36_000))]
    pub seconds: u32,
    /// Have the server judge shots against where their targets are now
    #[arg(long)]
    no_lag_compensation: bool,
    /// In ricochet: corrupt one client's state after this many seconds
    #[arg(long, value_name = "SECONDS")]
    pub diverge_at: Option<u32>,
}

/// The final scores of each round, by its first tick.
type RoundScores = HashMap<Tick, BySeat<u32>>;

struct Player {
    bot: StressBot,
    observer: FrameObserver,
    results: RoundScores,
}

pub fn run(options: &Options) -> Metrics {
    let mut network = connect_players(options)?;
    if options.mode == Game::Ricochet {
        return crate::lockstep::run(options, network);
    }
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
            // A Snowfield's end is predicted, and its last points may still be on their way.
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
    // The last shots land, and the last scores arrive.
    network.run(4 * SECOND, |index, frame| {
        players[index].observer.observe(frame);
        Input::default()
    });
    let mut metrics = compare(&mut network, &players, &results);
    metrics["up_bytes_per_s"] = up.into();
    metrics["down_bytes_per_s"] = down.into();
    Ok(metrics)
}

fn connect_players(options: &Options) -> Result<SimulatedNetwork, Box<dyn std::error::Error>> {
    let lag_compensation = !options.no_lag_compensation;
    let mut network = SimulatedNetwork::new(Settings {
        lag_compensation,
        seed: options.seed,
        ..Settings::default()
    })?;
    for _ in options.mode.seats() {
        network
            .connect("Marksman", LinkConditions::new(options.rtt, options.jitter, options.loss))?;
    }
    for _ in 0..150 {
        network.idle(SECOND / 5);
        for machine in &mut network.players {
            match machine.client.status() {
                Status::Lobby => machine
                    .client
                    .send_message(machine.now, &ClientMessage::FindMatch(options.mode)),
                Status::Closed(error) => return Err(format!("on this link: {error}").into()),
                _ => {}
            }
        }
        if network
            .players
            .iter()
            .all(|it| it.client.confirmed().is_some() || it.client.lockstep().is_some())
        {
            return Ok(network);
        }
    }
    Err("on this link the players were not all seated in 30 s".into())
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
    // The last round may have ended too late for a client to show.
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
        "view_delay_ticks": share(total(|it| it.view_delays), total(|it| it.frames)),
    })
}
