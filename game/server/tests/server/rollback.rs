//! Tests what a player sees while Ricochet rolls back.

use hitofude_shooter_net::{ArenaFrame, Event, Outcome, SyncMode};
use hitofude_shooter_sim::ricochet::{Heading, SHIP_SPEED, ShipInput};

use crate::lockstep::{lockstep, match_in_modes, outcomes, ricochet_match};
use crate::{bad_link, seconds, worse_link};

fn distance(from: [f32; 2], to: [f32; 2]) -> f32 {
    (from[0] - to[0]).hypot(from[1] - to[1])
}

#[test]
fn nothing_jumps_and_no_hit_shows_twice() {
    for link in [bad_link(), worse_link()] {
        let mut network = ricochet_match(link);
        let (mut before, mut fastest): (ArenaFrame, _) = (lockstep(&network, 0).frame(), 0.0_f32);
        while outcomes(&network, 0).is_empty() {
            // No more than one of the client's frames fits in this time.
            network.idle(seconds(0.016));
            let frame = lockstep(&network, 0).frame();
            let ships = [0, 1].map(|at| distance(before.ships[at].0, frame.ships[at].0));
            let bullets = frame.bullets.iter().map(|now| {
                match before.bullets.iter().find(|it| it.bullet.id() == now.bullet.id()) {
                    Some(earlier) => distance(earlier.position, now.position),
                    // A bullet comes out of its ship as that was drawn, or else it fades in.
                    None if now.opacity < 0.3 => 0.0,
                    None => distance(before.ships[now.bullet.owner as usize].0, now.position),
                }
            });
            fastest = bullets.chain(ships).fold(fastest, f32::max);
            before = frame;
        }
        assert!(fastest < 3.3 * SHIP_SPEED as f32, "{fastest} steps in a frame");
        assert!(lockstep(&network, 0).rollbacks().count > 40);

        let hits = network.players[0]
            .events
            .iter()
            .filter_map(|it| if let Event::BulletHit(it) = it { Some(it.id()) } else { None });
        let hits: Vec<_> = hits.collect();
        assert!(
            hits.len() >= 20 && (1..hits.len()).all(|at| !hits[..at].contains(&hits[at])),
            "{hits:?}"
        );
    }
}

#[test]
fn a_key_moves_the_ship_within_three_frames_on_the_bad_link() {
    let mut network = ricochet_match(bad_link());
    let set_input = |network: &mut hitofude_shooter_server::SimulatedNetwork, moves| {
        network.players[0].ship_bot = None;
        network.players[0].client.lockstep_mut().unwrap().set_input(ShipInput {
            heading: Heading::new(16),
            moves,
            fires: false,
        });
    };
    set_input(&mut network, false);
    network.idle(seconds(3.0));
    let before = lockstep(&network, 0).frame().ships[0].0;
    set_input(&mut network, true);
    network.idle(seconds(0.067));
    assert!(lockstep(&network, 0).frame().ships[0].0[0] > before[0]);
}

#[test]
fn a_player_in_lockstep_and_one_with_rollback_each_get_their_own_delay_and_the_same_match() {
    let mut network = match_in_modes([SyncMode::Lockstep, SyncMode::Rollback], bad_link());
    network.idle(seconds(10.0));
    let stalled = [0, 1].map(|it| lockstep(&network, it).stalled_ticks());
    network.idle(seconds(10.0));
    let [waiting, guessing] = [0, 1].map(|it| lockstep(&network, it));
    assert!(
        waiting.input_delay() >= 12
            && waiting.rollbacks().count == 0
            && waiting.stalled_ticks() - stalled[0] < 12
    );
    assert!(
        guessing.input_delay() == 2
            && guessing.rollbacks().longest <= 16
            && guessing.stalled_ticks() == stalled[1]
    );
    network.idle(seconds(120.0));
    let [first, second] = [0, 1].map(|it| outcomes(&network, it)[0]);
    assert!(first.0 == Outcome::Finished && first.1.final_hash() == second.1.final_hash());
}

#[test]
fn a_frozen_player_is_waited_for_and_does_not_come_back_far_ahead() {
    let mut network = ricochet_match(bad_link());
    network.players[1].frozen = true;
    network.idle(seconds(3.0));
    let waiting = lockstep(&network, 0);
    assert!(
        waiting.stall_duration() > seconds(2.0)
            && waiting.frame().tick == waiting.record().arena.tick + 30
    );
    network.players[1].frozen = false;
    network.idle(seconds(4.0));
    assert!(lockstep(&network, 0).frame().tick.abs_diff(lockstep(&network, 1).frame().tick) <= 3);
}
