//! Whole matches on a simulated network, and the `shooter-server` command.

mod command;
mod faults;
mod faulty_clients;
mod lockstep;
mod matchmaking;
mod real_sockets;
mod rollback;
mod stopping;

use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Frame, LinkConditions, Status};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::{Game, Input, Mode, Point, Throw, WalkDirection, World};

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn bad_link() -> LinkConditions {
    LinkConditions::new(150, 15, 5)
}

fn worse_link() -> LinkConditions {
    LinkConditions { burst: 4.0, ..LinkConditions::new(300, 30, 5) }
}

/// Connects a player, has him ask for a match, and returns his index.
fn find_match(
    network: &mut SimulatedNetwork,
    game: impl Into<Game>,
    conditions: LinkConditions,
) -> usize {
    let player = network.connect("Nick", conditions).unwrap();
    ask_for_match(network, player, game);
    player
}

fn ask_for_match(network: &mut SimulatedNetwork, player: usize, game: impl Into<Game>) {
    while *status(network, player) == Status::Connecting {
        network.idle(seconds(0.1));
    }
    network.send_message(player, &ClientMessage::FindMatch(game.into()));
    network.idle(seconds(1.0));
}

/// A duel whose countdown is over.
fn duel(settings: Settings, conditions: LinkConditions) -> SimulatedNetwork {
    let mut network = SimulatedNetwork::new(settings).unwrap();
    let players = [(); 2].map(|()| find_match(&mut network, Mode::Duel, conditions));
    network.idle(seconds(4.0));
    assert_eq!(
        players.map(|player| status(&network, player).clone()),
        [Status::InMatch, Status::InMatch]
    );
    network
}

fn status(network: &SimulatedNetwork, player: usize) -> &Status {
    network.players[player].client.status()
}

fn world(network: &SimulatedNetwork) -> &World {
    network.server.worlds().next().unwrap()
}

/// Turns around every 20 ticks, so that any input that is lost or late shows as a correction.
fn zigzag(_: usize, frame: &Frame) -> Input {
    let y = if (frame.world.tick.0 / 20).is_multiple_of(2) { 1 } else { -1 };
    Input { direction: WalkDirection::new(0, y), throw: None }
}

/// Makes the first player throw straight ahead whenever he can.
fn throw_ahead(player: usize, _: &Frame) -> Input {
    let throw = (player == 0).then_some(Throw { aim: Point::default(), view_delay: 0 });
    Input { throw, ..Input::default() }
}
