//! A match on a simulated link. What the clients displayed and what the server decided are recorded
//! apart, and compared only at the end.

use std::collections::HashMap;
use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{LinkConditions, Status};
use hitofude_shooter_server::{Rig, Settings};
use hitofude_shooter_sim::{BySeat, Game, Input, Seat, ShotId, Tick, World};
use serde_json::json;

use crate::Figures;
use crate::marksman::Marksman;
use crate::witness::Witness;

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
type Results = HashMap<Tick, BySeat<u32>>;

struct Player {
    marksman: Marksman,
    witness: Witness,
    results: Results,
}

pub fn run(options: &Options) -> Figures {
    let mut rig = seated(options)?;
    if options.mode == Game::Ricochet {
        return crate::lockstep::run(options, rig);
    }
    let new_player = |index| Player {
        marksman: Marksman::new(options.seed.wrapping_mul(8).wrapping_add(index as u64)),
        witness: Witness::default(),
        results: Results::new(),
    };
    let mut players: Vec<_> = (0..rig.players.len()).map(new_player).collect();
    rig.players.iter_mut().for_each(|terminal| terminal.bytes = [0; 2]);
    let mut results = Results::new();
    for _ in 0..options.seconds {
        let before = results.len();
        rig.run(SECOND, |index, frame| {
            players[index].witness.watch(frame);
            players[index].marksman.decide(frame)
        });
        if rig.players.iter().any(|terminal| *terminal.client.status() != Status::InMatch) {
            return Err("on this link a player lost his connection".into());
        }
        rig.server.worlds().for_each(|world| note_result(&mut results, world));
        for (player, terminal) in players.iter_mut().zip(&mut rig.players) {
            let Some(frame) = terminal.client.frame(terminal.now) else { continue };
            // A Snowfield's end is predicted, and its last points may still be on their way.
            if terminal.client.confirmed().is_some_and(World::is_over) {
                note_result(&mut player.results, &frame.world);
                if results.len() == before {
                    terminal.client.send_message(terminal.now, &ClientMessage::Rematch);
                }
            }
            terminal.events.clear();
        }
    }
    let busiest = |way: usize| rig.players.iter().map(|it| it.bytes[way]).max().unwrap_or(0);
    let [up, down] = [0, 1].map(|way| busiest(way) / u64::from(options.seconds));
    // The last shots land, and the last scores arrive.
    rig.run(4 * SECOND, |index, frame| {
        players[index].witness.watch(frame);
        Input::default()
    });
    let mut figures = compare(&mut rig, &players, &results);
    figures["up_bytes_per_s"] = up.into();
    figures["down_bytes_per_s"] = down.into();
    Ok(figures)
}

fn seated(options: &Options) -> Result<Rig, Box<dyn std::error::Error>> {
    let lag_compensation = !options.no_lag_compensation;
    let mut rig =
        Rig::new(Settings { lag_compensation, seed: options.seed, ..Settings::default() })?;
    for _ in options.mode.seats() {
        rig.connect("Marksman", LinkConditions::new(options.rtt, options.jitter, options.loss))?;
    }
    for _ in 0..150 {
        rig.idle(SECOND / 5);
        for terminal in &mut rig.players {
            match terminal.client.status() {
                Status::Lobby => terminal
                    .client
                    .send_message(terminal.now, &ClientMessage::FindMatch(options.mode)),
                Status::Closed(error) => return Err(format!("on this link: {error}").into()),
                _ => {}
            }
        }
        if rig
            .players
            .iter()
            .all(|it| it.client.confirmed().is_some() || it.client.lockstep().is_some())
        {
            return Ok(rig);
        }
    }
    Err("on this link the players were not all seated in 30 s".into())
}

fn note_result(results: &mut Results, world: &World) {
    if world.is_over() {
        results.insert(world.round_start, world.scores);
    }
}

fn compare(rig: &mut Rig, players: &[Player], results: &Results) -> serde_json::Value {
    let decided: HashMap<ShotId, Seat> = rig.hits.iter().map(|hit| (hit.id, hit.victim)).collect();
    let seen: HashMap<_, _> = players.iter().flat_map(|player| &player.witness.hits).collect();
    let agreed =
        seen.iter().filter(|(id, touched)| decided.get(id).is_some_and(|it| touched.contains(it)));
    let phantoms = decided.keys().filter(|id| !seen.contains_key(id));
    let total =
        |count: fn(&Witness) -> u64| players.iter().map(|it| count(&it.witness)).sum::<u64>();
    let stats: Vec<_> =
        rig.players.iter().map(|terminal| terminal.client.snapshot_stats()).collect();
    let share = |part: u64, whole: u64| (whole > 0).then(|| part as f64 / whole as f64);

    let last = rig.server.worlds().next().map(|world| world.scores);
    let shows_last = |it: &hitofude_shooter_server::Terminal| {
        last.is_some() && it.client.frame(it.now).map(|frame| frame.world.scores) == last
    };
    // The last round may have ended too late for a client to show.
    let newest = rig.server.worlds().next().map(|world| world.round_start);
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
        "scores_agree": rig.players.iter().all(shows_last) && players.iter().all(shows_all),
        "shots": total(|it| it.shots.len() as u64),
        "hits_seen": seen.len(),
        "hits_decided": decided.len(),
        "rounds": results.len(),
        "late_inputs": rig.server.late_inputs(),
        "view_delay_ticks": share(total(|it| it.view_delays), total(|it| it.frames)),
    })
}
