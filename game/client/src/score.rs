//! The score of a match, as text for the terminal.

use hitofude_shooter_net::Client;
use hitofude_shooter_sim::World;
use hitofude_shooter_sim::ricochet::{MatchRecord, StateHash};

/// Lists the scores in seat order, up to the last seat that is occupied or has scored.
fn score_line(world: &World) -> String {
    let in_use =
        world.mode.seats().filter(|&it| world.santas[it].is_some() || world.scores[it] > 0);
    let count = in_use.last().map_or(0, |seat| seat.index() + 1).max(2);
    let scores: Vec<_> = world.scores.0[..count].iter().map(u32::to_string).collect();
    format!("score: {}", scores.join(" to "))
}

/// The scores of a Santa match or the health in Ricochet, or `None` outside a match.
pub fn score_summary(client: &Client) -> Option<String> {
    client.confirmed().map(score_line).or_else(|| Some(health_line(client.lockstep()?.record())))
}

/// Whether the client's match has been played to its end.
pub fn is_over(client: &Client) -> bool {
    client.confirmed().is_some_and(World::is_over)
        || client.lockstep().is_some_and(|it| it.record().arena.is_over())
}

pub fn health_line(record: &MatchRecord) -> String {
    let ([first, second], StateHash { tick, hash }) =
        (record.arena.ships.map(|it| it.health), record.latest_hash());
    format!("health: {first} to {second} after {tick} ticks; hash {hash:016x}")
}
