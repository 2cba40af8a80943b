//! Whole matches on a simulated network, and the `shooter-server` command.

mod command;
mod faults;
mod intruders;
mod lockstep;
mod matchmaking;

use std::time::Duration;

use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_net::{Frame, LinkConditions, Status};
use hitofude_shooter_server::{Rig, Settings};
use hitofude_shooter_sim::{Game, Input, Mode, Point, Throw, WalkDirection, World};

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

fn bad_link() -> LinkConditions {
    LinkConditions::new(150, 15, 5)
}

/// Connects a player and has him seek a match.
fn seek(rig: &mut Rig, game: impl Into<Game>, conditions: LinkConditions) -> usize {
    let player = rig.connect("Nick", conditions).unwrap();
    while *status(rig, player) == Status::Connecting {
        rig.idle(seconds(0.1));
    }
    rig.send_message(player, &ClientMessage::FindMatch(game.into()));
    rig.idle(seconds(1.0));
    player
}

/// A duel whose countdown is over.
fn duel(settings: Settings, conditions: LinkConditions) -> Rig {
    let mut rig = Rig::new(settings).unwrap();
    let players = [(); 2].map(|()| seek(&mut rig, Mode::Duel, conditions));
    rig.idle(seconds(4.0));
    assert_eq!(
        players.map(|player| status(&rig, player).clone()),
        [Status::InMatch, Status::InMatch]
    );
    rig
}

fn status(rig: &Rig, player: usize) -> &Status {
    rig.players[player].client.status()
}

fn world(rig: &Rig) -> &World {
    rig.server.worlds().next().unwrap()
}

/// Turns around every 20 ticks, so that any input that is lost or late shows as a correction.
fn weave(_: usize, frame: &Frame) -> Input {
    let y = if (frame.world.tick.0 / 20).is_multiple_of(2) { 1 } else { -1 };
    Input { direction: WalkDirection::new(0, y), throw: None }
}

/// The first player throws straight ahead.
fn pelt(player: usize, _: &Frame) -> Input {
    let throw = (player == 0).then_some(Throw { aim: Point::default(), view_delay: 0 });
    Input { throw, ..Input::default() }
}
