//! Typed text, as the keyboard's layout and the input method make it.

use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};

/// One edit to a text field, from [`Input::typed`](crate::window::Input::typed).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Typed {
    /// Add this. It is never a control character.
    Character(char),
    /// Take the last character away.
    Backspace,
    /// The system's shortcut for pasting. Reading the clipboard is left to the application.
    Paste,
    /// Enter, unless an input method took it to finish a word.
    Enter,
}

#[derive(Debug, Default)]
pub(super) struct Typing {
    pub typed: Vec<Typed>,
    pub composition: String,
    modifiers: ModifiersState,
}

impl Typing {
    pub fn handle(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.press(event),
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.composition.clone_from(text),
            WindowEvent::Ime(Ime::Commit(text)) => {
                self.composition.clear();
                self.add(text);
            }
            WindowEvent::Ime(Ime::Disabled) | WindowEvent::Focused(false) => {
                self.composition.clear()
            }
            _ => {}
        }
    }

    /// Whether a key belongs to the input method. Windows reports such keys too, with their physical codes.
    pub fn takes(&self, key: &Key) -> bool {
        *key == Key::Named(NamedKey::Process) || !self.composition.is_empty()
    }

    fn press(&mut self, event: &KeyEvent) {
        if !event.state.is_pressed() || !self.composition.is_empty() {
            return;
        }
        // Windows reports AltGr, which makes characters, as Ctrl and Alt.
        let held = self.modifiers;
        let is_shortcut = held.super_key() || held.control_key() && !held.alt_key();
        match event.logical_key.as_ref() {
            Key::Named(NamedKey::Backspace) => self.typed.push(Typed::Backspace),
            Key::Named(NamedKey::Enter) if !event.repeat => self.typed.push(Typed::Enter),
            Key::Named(NamedKey::Paste) => self.typed.push(Typed::Paste),
            Key::Named(NamedKey::Insert) if held.shift_key() => self.typed.push(Typed::Paste),
            Key::Character("v" | "V") if is_shortcut => self.typed.push(Typed::Paste),
            // A layout with no Latin letters, such as a Russian one, has it where a US keyboard does.
            Key::Character(key)
                if is_shortcut && !key.is_ascii() && event.physical_key == KeyCode::KeyV =>
            {
                self.typed.push(Typed::Paste)
            }
            _ if is_shortcut => {}
            _ => self.add(event.text.as_deref().unwrap_or_default()),
        }
    }

    fn add(&mut self, text: &str) {
        self.typed.extend(text.chars().filter(|it| !it.is_control()).map(Typed::Character));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_method_shows_its_word_and_then_types_it() {
        let mut typing = Typing::default();
        typing.handle(&WindowEvent::Ime(Ime::Preedit("ゆき".to_owned(), None)));
        assert_eq!((&*typing.composition, &*typing.typed), ("ゆき", &[][..]));
        assert!(typing.takes(&Key::Named(NamedKey::Escape)));
        typing.handle(&WindowEvent::Ime(Ime::Commit("雪\n".to_owned())));
        assert_eq!((&*typing.composition, &*typing.typed), ("", &[Typed::Character('雪')][..]));
        assert!(
            typing.takes(&Key::Named(NamedKey::Process))
                && !typing.takes(&Key::Named(NamedKey::Escape))
        );
    }
}
