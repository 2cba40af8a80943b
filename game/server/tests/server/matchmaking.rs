//! Finding a match, chatting in it, and leaving it.

use hitofude_shooter_net::protocol::{ClientMessage, CloseReason};
use hitofude_shooter_net::{Error, Event, Identity, LinkConditions, Status};
use hitofude_shooter_server::{Settings, SimulatedNetwork};
use hitofude_shooter_sim::{Mode, Phase};

use crate::{bad_link, duel, find_match, seconds, status, throw_ahead, world};

fn network() -> SimulatedNetwork {
    SimulatedNetwork::new(Settings::default()).unwrap()
}

fn names(network: &SimulatedNetwork, player: usize) -> Vec<&str> {
    network.players[player].client.roster().occupied().map(|(_, member)| &*member.name).collect()
}

#[test]
fn a_lone_player_is_never_paired_with_himself_and_is_offered_a_bot_after_5_s() {
    let mut network = network();
    find_match(&mut network, Mode::Duel, LinkConditions::default());
    network.send_message(0, &ClientMessage::FindMatch(Mode::Duel.into()));
    network.idle(seconds(3.9));
    assert!(
        *status(&network, 0) == Status::Lobby
            && !network.players[0].events.contains(&Event::NoOpponentYet)
    );
    network.idle(seconds(0.2));
    assert_eq!(network.players[0].events.last(), Some(&Event::NoOpponentYet));
    network.send_message(0, &ClientMessage::PlayBots(Mode::Duel.into()));
    network.idle(seconds(60.0));
    assert_eq!(
        (names(&network, 0), world(&network).phase()),
        (vec!["Nick", "Dancer (bot)"], Phase::Over)
    );
}

#[test]
fn players_are_paired_as_they_come_and_by_mode() {
    let mut network = network();
    for mode in [Mode::Duel, Mode::Snowfield, Mode::Duel, Mode::Duel, Mode::Duel, Mode::Duel] {
        find_match(&mut network, mode, bad_link());
    }
    network.idle(seconds(2.0));
    let seats: Vec<_> =
        network.players.iter().map(|it| it.client.seat().map(|seat| seat.index())).collect();
    assert_eq!(seats, [Some(0), None, Some(1), Some(0), Some(1), None]);
    assert_eq!(names(&network, 0), ["Nick", "Nick 2"]);
}

#[test]
fn a_rematch_needs_both_and_a_duel_ends_when_one_leaves() {
    let mut network = duel(Settings::default(), bad_link());
    network.send_message(1, &ClientMessage::Rematch);
    network.run(seconds(8.0), throw_ahead);
    network.send_message(0, &ClientMessage::Rematch);
    network.idle(seconds(2.0));
    assert!(
        world(&network).is_over()
            && network.players[1].client.roster().0[0].as_ref().unwrap().wants_rematch
    );
    network.send_message(1, &ClientMessage::Rematch);
    network.idle(seconds(6.0));
    assert_eq!((world(&network).phase(), world(&network).scores.0[0]), (Phase::Playing(None), 0));

    network.send_message(0, &ClientMessage::Leave);
    network.idle(seconds(2.0));
    assert_eq!(
        (network.players[1].events.last(), network.server.worlds().count()),
        (Some(&Event::MatchAbandoned), 0)
    );
}

#[test]
fn players_join_and_leave_a_snowfield_mid_round_and_take_the_bots_seats() {
    let mut network = network();
    find_match(&mut network, Mode::Snowfield, bad_link());
    network.send_message(0, &ClientMessage::PlayBots(Mode::Snowfield.into()));
    network.idle(seconds(10.0));
    (0..8).for_each(|_| _ = find_match(&mut network, Mode::Snowfield, bad_link()));
    network.idle(seconds(2.0));
    assert!(
        names(&network, 0).len() == 8
            && names(&network, 0).iter().all(|name| name.starts_with("Nick"))
    );
    assert_eq!(*status(&network, 8), Status::Lobby, "the ninth waits");

    let seat = network.players[3].client.seat().unwrap();
    network.send_message(3, &ClientMessage::Leave);
    network.idle(seconds(2.0));
    assert_eq!((network.players[8].client.seat(), world(&network).scores[seat]), (Some(seat), 0));
    network.send_message(8, &ClientMessage::Leave);
    network.idle(seconds(2.0));
    let frame = network.players[0].client.frame(network.players[0].now).unwrap();
    assert!(frame.world.santas[seat].is_none() && matches!(frame.world.phase(), Phase::Playing(_)));
}

#[test]
fn chat_is_plain_short_limited_in_rate_and_stays_in_its_match() {
    let mut network = duel(Settings::default(), bad_link());
    let outsider = find_match(&mut network, Mode::Duel, bad_link());
    let line = format!("\u{1b}[31m\n{}", "雪".repeat(200));
    (0..10).for_each(|_| network.send_message(1, &ClientMessage::Chat(line.clone())));
    network.idle(seconds(3.0));
    let received = |player: usize| {
        network.players[player].events.iter().filter(|it| matches!(it, Event::Chat(..)))
    };
    let expected =
        Event::Chat(network.players[1].client.seat().unwrap(), format!("[31m {}", "雪".repeat(95)));
    assert!(
        received(0).count() == 5
            && received(0).all(|it| *it == expected)
            && received(outsider).count() == 0
    );
    assert!(network.players[1].events.contains(&Event::ChatRateLimited));
}

#[test]
fn a_client_is_told_when_the_server_is_full_unreachable_another_or_stopping() {
    let mut network = duel(Settings { max_players: 2, ..Settings::default() }, bad_link());
    let third = network.connect("Late", bad_link()).unwrap();
    let cut_off = network.connect("Far", LinkConditions::new(0, 0, 100)).unwrap();
    let expected = Identity::generate().unwrap().fingerprint();
    let found = network.connect_options.fingerprint.replace(expected).unwrap();
    let misled = network.connect("Wary", bad_link()).unwrap();
    network.idle(seconds(10.5));
    network.server.shut_down(network.now);
    network.idle(seconds(0.4));
    for (player, error) in [
        (third, Error::Closed(CloseReason::Full)),
        (cut_off, Error::Unreachable),
        (misled, Error::FingerprintMismatch { expected, found }),
        (0, Error::Closed(CloseReason::Shutdown)),
        (1, Error::Closed(CloseReason::Shutdown)),
    ] {
        assert_eq!(*status(&network, player), Status::Closed(error));
    }
}

#[test]
fn coming_and_going_renews_no_chat_and_floods_nobody() {
    let mut network = network();
    find_match(&mut network, Mode::Snowfield, LinkConditions::default());
    network.send_message(0, &ClientMessage::PlayBots(Mode::Snowfield.into()));
    network.idle(seconds(1.0));
    let before = network.players[0].bytes[1];
    for _ in 0..50 {
        let visitor = network.connect("Again", LinkConditions::default()).unwrap();
        network.idle(seconds(0.15));
        for _ in 0..9 {
            for message in [
                ClientMessage::FindMatch(Mode::Snowfield.into()),
                ClientMessage::Chat("ho".into()),
                ClientMessage::Leave,
            ] {
                network.send_message(visitor, &message);
            }
        }
        network.idle(seconds(0.05));
    }
    let received =
        network.players[0].events.iter().filter(|it| matches!(it, Event::Chat(..))).count();
    let bytes = network.players[0].bytes[1] - before;
    assert!(
        (5..=10).contains(&received) && bytes < 70_000,
        "{received} lines and {bytes} B in 10 s"
    );
}

#[test]
fn one_address_gets_only_its_share_of_seats_unless_it_is_shared() {
    let mut network =
        SimulatedNetwork::new(Settings { max_per_address: 2, ..Settings::default() }).unwrap();
    let [home, school] = [2, 3].map(|last| std::net::IpAddr::from([127, 0, 0, last]));
    network.server.share_address(school);
    let join_from = |network: &mut SimulatedNetwork, address| {
        let player = network.connect("Nick", LinkConditions::default()).unwrap();
        network.players[player].address = (address, 5000 + player as u16).into();
        network.idle(seconds(0.5));
        status(network, player).clone()
    };
    let statuses = [home, home, home, school, school, school].map(|it| join_from(&mut network, it));
    let refused = Status::Closed(Error::Closed(CloseReason::AddressFull));
    assert!(statuses[2] == refused && network.server.players() == 5, "{statuses:?}");
    let now = network.now;
    network.players[0].client.close(now);
    network.idle(seconds(0.1));
    assert_eq!(join_from(&mut network, home), Status::Lobby);
}
