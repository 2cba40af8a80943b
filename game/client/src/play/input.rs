//! Routes keys, clicks and the gamepad to whatever has the player's attention.

use std::time::Instant;

use hitofude::window::{GamepadButton, Input, KeyCode, MouseButton, Stage, Typed};
use hitofude::winit::dpi::{PhysicalPosition, PhysicalSize};
use hitofude::winit::event::WindowEvent;
use hitofude::winit::keyboard::PhysicalKey;
use hitofude_shooter_net::Status;
use hitofude_shooter_net::protocol::ClientMessage;

use super::GameApp;
use super::choice::{Choice, Submenu};
use crate::controls::{Action, Intent, Navigation, Pad, SantaControls, ShipControls};
use crate::ui::{MenuEvent, Pointer};

impl GameApp {
    /// Takes the key that a binding waits for, and notices the devices in use. Returns whether it took the event.
    pub(super) fn handle_event(&mut self, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                self.uses_pad = false;
                let Some(Submenu::Keys(Some(action))) = self.submenu else { return false };
                if let (PhysicalKey::Code(key), false) = (event.physical_key, event.repeat)
                    && (key == KeyCode::Escape || self.settings.keys.bind(action, key))
                {
                    self.submenu = Some(Submenu::Keys(None));
                }
                return true;
            }
            WindowEvent::CursorMoved { .. }
            | WindowEvent::MouseInput { .. }
            | WindowEvent::Touch(_) => self.uses_pad = false,
            WindowEvent::Focused(false) if self.flow.is_solo() && self.autopilot.is_none() => {
                self.in_menu = true;
                self.chat.close();
            }
            _ => {}
        }
        false
    }

    /// Gives the input to the screen's keyboard, the chat, a modal menu or the controls, whichever is the first that is open.
    pub(super) fn handle_input(&mut self, stage: &mut Stage, now: Instant) {
        let (input, pad) = (&stage.input, Pad::read(stage.input.gamepad()));
        self.uses_pad |= pad.is_in_use();
        self.keyboard.is_open = self.uses_pad && (self.keyboard.is_open || self.chat.is_open());
        self.in_menu &= self.flow.is_playing();
        self.graph.handle_keys(input);
        let intent = Intent::from_pad(&pad).with_keys(input, &self.settings.keys);
        let mut navigation = self.navigator.read(input, &pad);
        let was_busy = self.chat.is_open() || self.menu.is_modal();

        let mut event = None;
        if self.chat.is_open() {
            let mut typed = input.typed().to_vec();
            if self.keyboard.is_open {
                typed.extend(self.keyboard.handle(navigation, &pad));
            }
            match navigation.goes_back || !self.flow.is_playing() {
                true => self.chat.close(),
                false => self.type_in_chat(&typed),
            }
        } else if self.keyboard.is_open {
            let typed = self.keyboard.handle(navigation, &pad);
            self.type_in_field(&typed);
        } else {
            if !input.composition().is_empty() {
                navigation = Navigation::default();
            }
            let pointer = Pointer {
                position: input.pointer(),
                is_pressed: input.button_pressed(MouseButton::Left),
                is_down: input.button_down(MouseButton::Left),
            };
            self.type_in_field(input.typed());
            event = self.menu.handle(&stage.scene, navigation, pointer, now);
            if self.menu.is_modal() {
                event = event.or(self.way_back(navigation, &pad).map(MenuEvent::Chosen));
            } else if intent.is_pressed(Action::Rematch) && self.menu.is_open() {
                event = Some(MenuEvent::Chosen(Choice::Rematch));
            } else if intent.toggles_menu {
                self.in_menu = true;
            } else if intent.is_pressed(Action::Chat) {
                self.open_chat(input);
            }
        }
        let is_busy =
            was_busy || self.chat.is_open() || event.is_some_and(|it| it != MenuEvent::Moved);
        self.control(input, (!is_busy).then_some(&intent));
        event.into_iter().for_each(|event| self.apply_menu_event(stage, now, event));
    }

    /// What Esc, B or Start chooses in a modal menu, if one of them was pressed.
    fn way_back(&mut self, navigation: Navigation, pad: &Pad) -> Option<Choice> {
        match self.submenu {
            Some(Submenu::Keys(Some(_))) if navigation.goes_back || navigation.step.y != 0 => {
                self.submenu = Some(Submenu::Keys(None));
                None
            }
            Some(_) => navigation.goes_back.then_some(Choice::Back),
            None if self
                .flow
                .client()
                .is_some_and(|it| matches!(it.status(), Status::Reconnecting)) =>
            {
                None
            }
            None if self.in_menu => (navigation.goes_back
                || pad.pressed.contains(&GamepadButton::Start))
            .then_some(Choice::Resume),
            None => navigation.goes_back.then_some(Choice::Leave),
        }
    }

    fn open_chat(&mut self, input: &Input) {
        self.chat.open();
        self.keyboard.is_open = self.uses_pad;
        // The key that opens the chat may have typed something itself, and more may follow it in the same update.
        let typed = input.typed();
        self.type_in_chat(
            &typed[typed
                .iter()
                .position(|&it| it == Typed::Enter)
                .map_or(typed.len(), |at| at + 1)..],
        );
    }

    fn type_in_chat(&mut self, typed: &[Typed]) {
        if let Some(line) = self.chat.handle_typing(typed, &mut self.clipboard) {
            self.flow.send_message(&ClientMessage::Chat(line));
        }
    }

    fn type_in_field(&mut self, typed: &[Typed]) {
        match self.menu.selected() {
            Some(Choice::Name) => self.name.handle_typing(typed, &mut self.clipboard),
            Some(Choice::Address) => self.address.handle_typing(typed, &mut self.clipboard),
            _ => {}
        }
    }

    /// Passes `intent` to the controls, or releases them if there is none.
    fn control(&mut self, input: &Input, intent: Option<&Intent>) {
        self.shows_scores = intent.is_some_and(|it| it.is_held(Action::Scores));
        let mouse = (!self.uses_pad).then_some(input);
        let ship_input = match intent {
            Some(intent) => {
                self.controls.read(intent, mouse);
                self.ship_controls.read(intent, mouse)
            }
            None => {
                self.controls = SantaControls::default();
                self.ship_controls.release_all()
            }
        };
        match self.flow.client_mut().and_then(|client| client.lockstep_mut()) {
            Some(lockstep) if self.autopilot.is_none() => lockstep.set_input(ship_input),
            _ => self.ship_controls = ShipControls::default(),
        }
    }

    pub(super) fn update_ime_and_cursor(&mut self, stage: &Stage, hides_pointer: bool) {
        let in_field = matches!(self.menu.selected(), Some(Choice::Name));
        let typing = self.chat.is_open() || in_field;
        if self.window_state.replace([typing, hides_pointer]) != Some([typing, hides_pointer]) {
            let (window, size) = (stage.window(), stage.window().inner_size());
            window.set_ime_allowed(typing);
            let (x, y) = if in_field {
                (size.width / 2, size.height / 3)
            } else {
                (size.width / 20, size.height * 9 / 10)
            };
            window.set_ime_cursor_area(PhysicalPosition::new(x, y), PhysicalSize::new(1, 24));
            window.set_cursor_visible(!hides_pointer);
        }
    }
}
