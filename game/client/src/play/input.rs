//! Routes keys and clicks, and carries out the menus' choices.

use std::time::Instant;

use hitofude::window::{KeyCode, Stage, Typed};
use hitofude::winit::dpi::{PhysicalPosition, PhysicalSize};
use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_sim::Game;

use super::GameApp;
use super::pages::Choice;
use crate::connection::ServerChoice;
use crate::controls::{SantaControls, ShipControls};
use crate::lights::LightSetting;

impl GameApp {
    /// Gives the keys to the chat if it is open, or else to a modal menu, or else to the controls.
    pub(super) fn handle_input(&mut self, stage: &mut Stage, now: Instant) {
        let (input, playing) = (&stage.input, self.flow.is_playing());
        let escape = input.key_pressed(KeyCode::Escape);
        self.in_menu &= playing;
        self.graph.handle_keys(input);
        let mut choice = self.menu.choose(&stage.scene, input, now);
        if self.chat.is_open() {
            match escape || !playing {
                true => self.chat.close(),
                false => self.type_in_chat(now, input.typed()),
            }
        } else if playing && escape {
            self.in_menu = !self.in_menu;
        } else if self.menu.is_modal() {
            match self.menu.selected() {
                Some(Choice::Name) => self.name.handle_typing(input.typed(), &mut self.clipboard),
                Some(Choice::Address) => {
                    self.address.handle_typing(input.typed(), &mut self.clipboard)
                }
                _ => {}
            }
            choice = choice.or(escape.then_some(Choice::Leave));
        } else if let Some(enter) = input.typed().iter().position(|&it| it == Typed::Enter) {
            self.chat.open();
            self.type_in_chat(now, &input.typed()[enter + 1..]);
        } else if input.key_pressed(KeyCode::KeyR) && self.menu.is_open() {
            choice = Some(Choice::Rematch);
        }
        let ship_input = if self.chat.is_open() || self.menu.is_modal() || choice.is_some() {
            self.controls = SantaControls::default();
            self.ship_controls.release_all()
        } else {
            self.controls.read(input);
            self.ship_controls.read(input)
        };
        match self.flow.client_mut().and_then(|client| client.lockstep_mut()) {
            Some(lockstep) if self.autopilot.is_none() => lockstep.set_input(ship_input),
            _ => self.ship_controls = ShipControls::default(),
        }
        choice.into_iter().for_each(|choice| self.apply_choice(stage, now, choice));
    }

    fn type_in_chat(&mut self, now: Instant, typed: &[Typed]) {
        if let Some(line) = self.chat.handle_typing(typed, &mut self.clipboard) {
            self.flow.send_message(now, &ClientMessage::Chat(line));
        }
    }

    fn apply_choice(&mut self, stage: &mut Stage, now: Instant, choice: Choice) {
        match choice {
            Choice::Name | Choice::Address => {}
            Choice::Mode => {
                let next =
                    Game::ALL.into_iter().cycle().skip_while(|&it| it != self.options.mode).nth(1);
                self.options.mode = next.unwrap_or(self.options.mode);
            }
            Choice::Lights => self.options.lights = self.options.lights.map(LightSetting::other),
            Choice::Solo => self.start(ServerChoice::Solo),
            Choice::Host => self.start(ServerChoice::Host),
            Choice::Join => match self.address.text().parse() {
                Ok(address) => self.start(ServerChoice::Join(address)),
                Err(_) if self.address.text().is_empty() => {
                    self.flow.fail("Type or paste the server's address first.");
                }
                Err(error) => self.flow.fail(error),
            },
            Choice::Bots => {
                self.flow.send_message(now, &ClientMessage::PlayBots(self.options.mode))
            }
            Choice::FindAnother => {
                self.last_replay = None;
                self.flow.request_match(now);
            }
            Choice::Rematch => self.flow.send_message(now, &ClientMessage::Rematch),
            Choice::SaveReplay => self.save_replay(now),
            Choice::Copy => {
                let copied =
                    self.flow.join_address().map(|it| self.clipboard.copy(&it.to_string()));
                self.flow.copied = copied;
            }
            Choice::Resume => self.in_menu = false,
            Choice::Leave => self.leave(),
            Choice::Quit => stage.exit(),
        }
    }

    pub(super) fn update_ime_and_cursor(&mut self, stage: &Stage, aiming: bool) {
        let in_field = matches!(self.menu.selected(), Some(Choice::Name));
        let typing = self.chat.is_open() || in_field;
        if self.window_state.replace([typing, aiming]) != Some([typing, aiming]) {
            let (window, size) = (stage.window(), stage.window().inner_size());
            window.set_ime_allowed(typing);
            let (x, y) = if in_field {
                (size.width / 2, size.height / 3)
            } else {
                (size.width / 20, size.height * 9 / 10)
            };
            window.set_ime_cursor_area(PhysicalPosition::new(x, y), PhysicalSize::new(1, 24));
            // While the player aims, the crosshair replaces the system's pointer.
            window.set_cursor_visible(!aiming);
        }
    }
}
