//! Runs the connection, and shows, plays and saves what it reports.

use std::time::Instant;

use hitofude::Scene;
use hitofude_shooter_net::{Event, Outcome};
use hitofude_shooter_sim::ricochet::Replay;

use super::GameApp;
use super::last_replay::LastReplay;
use crate::audio::Effect;
use crate::controls::ShipControls;
use crate::replays;

impl GameApp {
    pub(super) fn update_network(&mut self, scene: &mut Scene, now: Instant) {
        if let Some((autopilot, client)) = self.autopilot.as_mut().zip(self.flow.client_mut()) {
            autopilot.control_ship(client);
        }
        let events = self.flow.update_network(|frame| match &mut self.autopilot {
            Some(autopilot) => autopilot.decide(frame),
            None => self.controls.decide(frame),
        });
        for event in events {
            match (event, self.flow.client()) {
                (Event::Hit(hit), Some(client)) => {
                    self.view.hit(scene, &hit, client.seat());
                    let (effect, pan) = self.cues.of_hit(&hit, client.seat());
                    self.audio.play(effect, pan);
                }
                (Event::BulletHit(bullet), Some(client))
                    if let Some(lockstep) = client.lockstep() =>
                {
                    self.view.bullet_hit(scene, &bullet, lockstep.side());
                    self.audio.play(
                        if bullet.owner == lockstep.side() { Effect::Hit } else { Effect::Hurt },
                        0.0,
                    );
                }
                (Event::Chat(speaker, text), Some(client)) if let Some(reader) = client.seat() => {
                    self.chat.add_message(now, client.roster(), [speaker, reader], &text);
                    self.audio.play(Effect::Chat, 0.0);
                }
                (Event::Ended(outcome, replay), _) => self.handle_match_end(now, outcome, *replay),
                (Event::ChatRateLimited, _) => {
                    self.chat.add_notice(now, "Not sent: you are chatting too fast.")
                }
                (Event::ServerStopping(seconds), _) => self.chat.add_notice(
                    now,
                    &format!("The server stops after this round, or in {seconds} s."),
                ),
                (Event::Welcomed { resumed: true, .. }, _) => {
                    self.chat.add_notice(now, "You are back.")
                }
                _ => {}
            }
        }
    }

    fn handle_match_end(&mut self, now: Instant, outcome: Outcome, replay: Replay) {
        if let Err(error_message) = replays::handle_match_end(outcome, &replay, &self.options) {
            eprintln!("shooter: {error_message}");
            self.chat.add_notice(now, &error_message.to_string());
            self.flow.error_message =
                (outcome != Outcome::Finished).then(|| error_message.to_string());
        }
        self.ship_controls = ShipControls::default();
        if replays::has_begun(&replay) {
            self.last_replay =
                Some(LastReplay { replay, is_saved: false, save_message: String::new() });
        }
    }

    pub(super) fn save_replay(&mut self, now: Instant) {
        if let Some(LastReplay { replay, is_saved: is_saved @ false, save_message }) =
            &mut self.last_replay
        {
            let saved = replays::save_in_state_folder(replay, &self.options, "match");
            *is_saved = saved.is_ok();
            *save_message = saved.map_or_else(
                |error| error.to_string(),
                |path| format!("Saved as {}", path.display()),
            );
            eprintln!("shooter: {save_message}");
            self.chat.add_notice(now, save_message);
        }
    }
}
