//! Finding a match, chatting in it, and leaving it.

use hitofude_shooter_net::protocol::{ClientMessage, CloseReason};
use hitofude_shooter_net::{Error, Event, Identity, LinkConditions, Status};
use hitofude_shooter_server::{Rig, Settings};
use hitofude_shooter_sim::{Mode, Phase};

use crate::{bad_link, duel, pelt, seconds, seek, status, world};

fn rig() -> Rig {
    Rig::new(Settings::default()).unwrap()
}

fn names(rig: &Rig, player: usize) -> Vec<&str> {
    rig.players[player].client.roster().occupied().map(|(_, member)| &*member.name).collect()
}

#[test]
fn a_lone_player_is_never_paired_with_himself_and_is_offered_a_bot_after_5_s() {
    let mut rig = rig();
    seek(&mut rig, Mode::Duel, LinkConditions::default());
    rig.send_message(0, &ClientMessage::FindMatch(Mode::Duel.into()));
    rig.idle(seconds(3.9));
    assert!(
        *status(&rig, 0) == Status::Lobby && !rig.players[0].events.contains(&Event::NoOpponentYet)
    );
    rig.idle(seconds(0.2));
    assert_eq!(rig.players[0].events.last(), Some(&Event::NoOpponentYet));
    rig.send_message(0, &ClientMessage::PlayBots(Mode::Duel.into()));
    rig.idle(seconds(60.0));
    assert_eq!((names(&rig, 0), world(&rig).phase()), (vec!["Nick", "Dancer (bot)"], Phase::Over));
}

#[test]
fn players_are_paired_as_they_come_and_by_mode() {
    let mut rig = rig();
    for mode in [Mode::Duel, Mode::Snowfield, Mode::Duel, Mode::Duel, Mode::Duel, Mode::Duel] {
        seek(&mut rig, mode, bad_link());
    }
    rig.idle(seconds(2.0));
    let seats: Vec<_> =
        rig.players.iter().map(|it| it.client.seat().map(|seat| seat.index())).collect();
    assert_eq!(seats, [Some(0), None, Some(1), Some(0), Some(1), None]);
    assert_eq!(names(&rig, 0), ["Nick", "Nick 2"]);
}

#[test]
fn a_rematch_needs_both_and_a_duel_ends_when_one_leaves() {
    let mut rig = duel(Settings::default(), bad_link());
    rig.send_message(1, &ClientMessage::Rematch);
    rig.run(seconds(8.0), pelt);
    rig.send_message(0, &ClientMessage::Rematch);
    rig.idle(seconds(2.0));
    assert!(
        world(&rig).is_over()
            && rig.players[1].client.roster().0[0].as_ref().unwrap().wants_rematch
    );
    rig.send_message(1, &ClientMessage::Rematch);
    rig.idle(seconds(6.0));
    assert_eq!((world(&rig).phase(), world(&rig).scores.0[0]), (Phase::Playing(None), 0));

    rig.send_message(0, &ClientMessage::Leave);
    rig.idle(seconds(2.0));
    assert_eq!(
        (rig.players[1].events.last(), rig.server.worlds().count()),
        (Some(&Event::MatchAbandoned), 0)
    );
}

#[test]
fn players_join_and_leave_a_snowfield_mid_round_and_take_the_bots_seats() {
    let mut rig = rig();
    seek(&mut rig, Mode::Snowfield, bad_link());
    rig.send_message(0, &ClientMessage::PlayBots(Mode::Snowfield.into()));
    rig.idle(seconds(10.0));
    (0..8).for_each(|_| _ = seek(&mut rig, Mode::Snowfield, bad_link()));
    rig.idle(seconds(2.0));
    assert!(
        names(&rig, 0).len() == 8 && names(&rig, 0).iter().all(|name| name.starts_with("Nick"))
    );
    assert_eq!(*status(&rig, 8), Status::Lobby, "the ninth waits");

    let seat = rig.players[3].client.seat().unwrap();
    rig.send_message(3, &ClientMessage::Leave);
    rig.idle(seconds(2.0));
    assert_eq!((rig.players[8].client.seat(), world(&rig).scores[seat]), (Some(seat), 0));
    rig.send_message(8, &ClientMessage::Leave);
    rig.idle(seconds(2.0));
    let frame = rig.players[0].client.frame(rig.players[0].now).unwrap();
    assert!(frame.world.santas[seat].is_none() && matches!(frame.world.phase(), Phase::Playing(_)));
}

#[test]
fn chat_is_plain_short_limited_in_rate_and_stays_in_its_match() {
    let mut rig = duel(Settings::default(), bad_link());
    let outsider = seek(&mut rig, Mode::Duel, bad_link());
    let line = format!("\u{1b}[31m\n{}", "雪".repeat(200));
    (0..10).for_each(|_| rig.send_message(1, &ClientMessage::Chat(line.clone())));
    rig.idle(seconds(3.0));
    let heard = |player: usize| {
        rig.players[player].events.iter().filter(|it| matches!(it, Event::Chat(..)))
    };
    let expected =
        Event::Chat(rig.players[1].client.seat().unwrap(), format!("[31m {}", "雪".repeat(95)));
    assert!(
        heard(0).count() == 5 && heard(0).all(|it| *it == expected) && heard(outsider).count() == 0
    );
    assert!(rig.players[1].events.contains(&Event::ChatRateLimited));
}

#[test]
fn a_client_is_told_when_the_server_is_full_unreachable_another_or_stopping() {
    let mut rig = duel(Settings { max_players: 2, ..Settings::default() }, bad_link());
    let third = rig.connect("Late", bad_link()).unwrap();
    let cut_off = rig.connect("Far", LinkConditions::new(0, 0, 100)).unwrap();
    let expected = Identity::generate().unwrap().fingerprint();
    let found = rig.connect_options.fingerprint.replace(expected).unwrap();
    let misled = rig.connect("Wary", bad_link()).unwrap();
    rig.idle(seconds(7.0));
    rig.server.shut_down(rig.now);
    rig.idle(seconds(0.4));
    for (player, error) in [
        (third, Error::Closed(CloseReason::Full)),
        (cut_off, Error::Unreachable),
        (misled, Error::FingerprintMismatch { expected, found }),
        (0, Error::Closed(CloseReason::Shutdown)),
        (1, Error::Closed(CloseReason::Shutdown)),
    ] {
        assert_eq!(*status(&rig, player), Status::Closed(error));
    }
}

#[test]
fn coming_and_going_renews_no_chat_and_floods_nobody() {
    let mut rig = rig();
    seek(&mut rig, Mode::Snowfield, LinkConditions::default());
    rig.send_message(0, &ClientMessage::PlayBots(Mode::Snowfield.into()));
    rig.idle(seconds(1.0));
    let before = rig.players[0].bytes[1];
    for _ in 0..50 {
        let visitor = rig.connect("Again", LinkConditions::default()).unwrap();
        rig.idle(seconds(0.15));
        for _ in 0..9 {
            for message in [
                ClientMessage::FindMatch(Mode::Snowfield.into()),
                ClientMessage::Chat("ho".into()),
                ClientMessage::Leave,
            ] {
                rig.send_message(visitor, &message);
            }
        }
        rig.idle(seconds(0.05));
    }
    let heard = rig.players[0].events.iter().filter(|it| matches!(it, Event::Chat(..))).count();
    let bytes = rig.players[0].bytes[1] - before;
    assert!((5..=10).contains(&heard) && bytes < 70_000, "{heard} lines and {bytes} B in 10 s");
}
