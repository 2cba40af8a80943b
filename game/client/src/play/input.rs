//! Where keys and clicks go, and what each choice of a menu does.

use std::time::Instant;

use hitofude::window::{KeyCode, Stage, Typed};
use hitofude::winit::dpi::{PhysicalPosition, PhysicalSize};
use hitofude_shooter_net::protocol::ClientMessage;
use hitofude_shooter_sim::Game;

use super::Play;
use super::pages::Choice;
use crate::connection::Route;
use crate::controls::Controls;
use crate::lights::Lights;
use crate::tiller::Tiller;

impl Play {
    /// The keys go to the chat, or else to a menu, or else to the Santa.
    pub(super) fn take_input(&mut self, stage: &mut Stage, now: Instant) {
        let (input, playing) = (&stage.input, self.session.is_playing());
        let escape = input.key_pressed(KeyCode::Escape);
        self.in_menu &= playing;
        self.graph.take_keys(input);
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
                Some(Choice::Name) => self.name.take_typing(input.typed(), &mut self.clipboard),
                Some(Choice::Address) => {
                    self.address.take_typing(input.typed(), &mut self.clipboard)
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
        let helm = if self.chat.is_open() || self.menu.is_modal() || choice.is_some() {
            self.controls = Controls::default();
            self.tiller.rest()
        } else {
            self.controls.read(input);
            self.tiller.read(input)
        };
        match self.session.client_mut().and_then(|client| client.lockstep_mut()) {
            Some(lockstep) if self.autopilot.is_none() => lockstep.set_input(helm),
            _ => self.tiller = Tiller::default(),
        }
        choice.into_iter().for_each(|choice| self.act(stage, now, choice));
    }

    fn type_in_chat(&mut self, now: Instant, typed: &[Typed]) {
        if let Some(line) = self.chat.take_typing(typed, &mut self.clipboard) {
            self.session.send_message(now, &ClientMessage::Chat(line));
        }
    }

    fn act(&mut self, stage: &mut Stage, now: Instant, choice: Choice) {
        match choice {
            Choice::Name | Choice::Address => {}
            Choice::Mode => {
                let later =
                    Game::ALL.into_iter().cycle().skip_while(|&it| it != self.options.mode).nth(1);
                self.options.mode = later.unwrap_or(self.options.mode);
            }
            Choice::Lights => self.options.lights = self.options.lights.map(Lights::other),
            Choice::Solo => self.start(Route::Solo),
            Choice::Host => self.start(Route::Host),
            Choice::Join => match self.address.text().parse() {
                Ok(address) => self.start(Route::Join(address)),
                Err(_) if self.address.text().is_empty() => {
                    self.session.fail("Type or paste the server's address first.");
                }
                Err(error) => self.session.fail(error),
            },
            Choice::Bots => {
                self.session.send_message(now, &ClientMessage::PlayBots(self.options.mode))
            }
            Choice::Again => {
                self.replay = None;
                self.session.ask_again(now);
            }
            Choice::Rematch => self.session.send_message(now, &ClientMessage::Rematch),
            Choice::SaveReplay => self.save_replay(now),
            Choice::Copy => {
                let copied =
                    self.session.invitation().map(|it| self.clipboard.copy(&it.to_string()));
                self.session.copied = copied;
            }
            Choice::Resume => self.in_menu = false,
            Choice::Leave => self.leave(),
            Choice::Quit => stage.exit(),
        }
    }

    pub(super) fn tell_window(&mut self, stage: &Stage, aiming: bool) {
        let in_field = matches!(self.menu.selected(), Some(Choice::Name));
        let typing = self.chat.is_open() || in_field;
        if self.told.replace([typing, aiming]) != Some([typing, aiming]) {
            let (window, size) = (stage.window(), stage.window().inner_size());
            window.set_ime_allowed(typing);
            let (x, y) = if in_field {
                (size.width / 2, size.height / 3)
            } else {
                (size.width / 20, size.height * 9 / 10)
            };
            window.set_ime_cursor_area(PhysicalPosition::new(x, y), PhysicalSize::new(1, 24));
            // The crosshair stands in for the pointer.
            window.set_cursor_visible(!aiming);
        }
    }
}
