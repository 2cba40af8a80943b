//! Carries out what the player does in the menus.

use std::time::Instant;

use hitofude::window::Stage;
use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_sim::Game;

use super::GameApp;
use super::choice::{Choice, Submenu};
use crate::audio::Effect;
use crate::connection::ServerChoice;
use crate::controls::Bindings;
use crate::ui::MenuEvent;

impl GameApp {
    pub(super) fn apply_menu_event(
        &mut self,
        stage: &mut Stage,
        now: Instant,
        event: MenuEvent<Choice>,
    ) {
        match event {
            MenuEvent::Moved | MenuEvent::Stepped(Choice::Rebind(_), _) => {}
            MenuEvent::Pointed(choice, index, selects) => {
                return if choice == Choice::Name { &mut self.name } else { &mut self.address }
                    .place_caret(index, selects);
            }
            MenuEvent::Set(Choice::Music, level) => self.settings.music = level,
            MenuEvent::Set(_, level) => self.settings.effects = level,
            MenuEvent::Stepped(Choice::Mode, step) => self.step_mode(step),
            MenuEvent::Stepped(choice, _) | MenuEvent::Chosen(choice) => {
                self.choose(stage, now, choice)
            }
        }
        self.apply_volumes();
        self.audio.play(
            if matches!(event, MenuEvent::Moved) { Effect::MenuMove } else { Effect::MenuChoose },
            0.0,
        );
    }

    fn step_mode(&mut self, step: i32) {
        let index = Game::ALL.iter().position(|&it| it == self.settings.mode).unwrap_or(0) as i32;
        self.settings.mode = Game::ALL[(index + step).rem_euclid(Game::ALL.len() as i32) as usize];
    }

    fn choose(&mut self, stage: &mut Stage, now: Instant, choice: Choice) {
        match choice {
            Choice::Name | Choice::Address if self.uses_pad => self.keyboard.is_open = true,
            Choice::Name | Choice::Music | Choice::Effects => {}
            Choice::Mode => self.step_mode(1),
            Choice::Solo => self.start(ServerChoice::Solo),
            Choice::Host => self.start(ServerChoice::Host),
            Choice::Join | Choice::Address => match self.address.text().parse() {
                Ok(address) => self.start(ServerChoice::Join(address)),
                Err(_) if self.address.text().is_empty() => {
                    self.flow.fail("Type or paste the server's address first.")
                }
                Err(error) => self.flow.fail(error),
            },
            Choice::Bots => self.flow.send_message(&ClientMessage::PlayBots(self.settings.mode)),
            Choice::FindAnother => {
                self.last_replay = None;
                self.flow.request_match();
            }
            Choice::Rematch => self.flow.send_message(&ClientMessage::Rematch),
            Choice::SaveReplay => self.save_replay(now),
            Choice::Copy => {
                self.flow.copied =
                    self.flow.join_address().map(|it| self.clipboard.copy(&it.to_string()))
            }
            Choice::Resume => self.in_menu = false,
            Choice::Leave => self.leave(),
            Choice::Quit => stage.exit(),
            Choice::Settings => self.submenu = Some(Submenu::Settings),
            Choice::Lights => self.settings.lights = Some(self.lights(stage).other()),
            Choice::Shake => self.settings.shake ^= true,
            Choice::Rollback => self.settings.rollback ^= true,
            Choice::Fullscreen => {
                self.settings.fullscreen ^= true;
                stage.set_fullscreen(self.settings.fullscreen);
            }
            Choice::Keys => self.submenu = Some(Submenu::Keys(None)),
            Choice::Rebind(action) => self.submenu = Some(Submenu::Keys(Some(action))),
            Choice::ResetKeys => self.settings.keys = Bindings::default(),
            Choice::Back => {
                self.submenu =
                    self.submenu.filter(|&it| it != Submenu::Settings).map(|_| Submenu::Settings);
                self.save_settings();
            }
        }
    }
}
