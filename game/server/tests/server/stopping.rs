//! Tests a server that has been asked to stop.

use hitofude_shooter_net::protocol::{ClientMessage, CloseReason};
use hitofude_shooter_net::{Error, Event, Outcome, Status};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::Mode;

use crate::lockstep::{outcomes, ricochet_match};
use crate::{bad_link, duel, find_match, seconds, status, throw_ahead, world};

const SHUT_DOWN: Status = Status::Closed(Error::Closed(CloseReason::Shutdown));

fn begin_stopping(network: &mut SimulatedNetwork) {
    network.server.begin_stopping(network.now, network.now + seconds(300.0));
}

#[test]
fn a_duel_is_played_to_its_end_and_nobody_else_is_kept_or_let_in() {
    let mut network = duel(Settings::default(), bad_link());
    let waiting = find_match(&mut network, Mode::Snowfield, bad_link());
    begin_stopping(&mut network);
    let late = network.connect("Late", bad_link()).unwrap();
    network.idle(seconds(6.0));
    assert_eq!(
        [0, waiting, late].map(|it| status(&network, it)),
        [&Status::InMatch, &SHUT_DOWN, &SHUT_DOWN]
    );
    assert!(network.players[0].events.contains(&Event::ServerStopping(300)));

    while !world(&network).is_over() {
        network.run(seconds(0.1), throw_ahead);
    }
    (0..2).for_each(|it| network.send_message(it, &ClientMessage::Rematch));
    network.idle(seconds(3.0));
    assert!(world(&network).is_over() && *status(&network, 1) == Status::InMatch);
    network.idle(seconds(3.0));
    assert_eq!(
        (status(&network, 0), status(&network, 1), network.server.players()),
        (&SHUT_DOWN, &SHUT_DOWN, 0)
    );
}

#[test]
fn a_ricochet_match_is_played_to_its_end() {
    let mut network = ricochet_match(bad_link());
    begin_stopping(&mut network);
    network.idle(seconds(150.0));
    for player in 0..2 {
        assert!(
            matches!(outcomes(&network, player)[..], [(Outcome::Finished, _)])
                && *status(&network, player) == SHUT_DOWN
        );
    }
}
