//! `shooter-lab link`: bots play through the real transport, on a simulated link and clock.

mod observer;
mod options;
mod ricochet;
mod santas;

use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Event, Status, SyncMode};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::Game;

pub use self::options::Options;
use crate::metrics::Metrics;

pub fn run(options: &Options) -> Metrics {
    if options.mode != Game::Ricochet && (options.lockstep || options.diverge_at.is_some()) {
        return Err("--lockstep and --diverge-at are for --mode ricochet".into());
    } else if options.diverge_at.is_some_and(|second| second >= options.seconds) {
        return Err("--diverge-at must come before the end of --seconds".into());
    }
    let network = connect_players(options)?;
    match options.mode {
        Game::Santas(_) => santas::run(options, network),
        Game::Ricochet => ricochet::run(options, network),
    }
}

/// Starts a server and a client for each seat, and runs them until all are in the match.
pub fn connect_players(options: &Options) -> Result<SimulatedNetwork, Box<dyn std::error::Error>> {
    let lag_compensation = !options.no_lag_compensation;
    let mut network = SimulatedNetwork::new(Settings {
        lag_compensation,
        seed: options.seed,
        ..Settings::default()
    })?;
    for _ in options.mode.seats() {
        let player = network.connect("Marksman", options.link.conditions())?;
        if options.lockstep {
            network.players[player].client.set_sync_mode(SyncMode::Lockstep);
        }
    }
    for _ in 0..300 {
        network.idle(Duration::from_millis(200));
        for machine in &mut network.players {
            if let Status::Closed(error) = machine.client.status() {
                return Err(format!("on this link: {error}").into());
            }
            // As in the game, each player asks once for each welcome.
            if machine
                .events
                .drain(..)
                .any(|it| matches!(it, Event::Welcomed { resumed: false, .. }))
            {
                machine.client.send_message(machine.now, &ClientMessage::FindMatch(options.mode));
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
    Err("on this link the players were not all seated in a minute".into())
}
