//! Typed text, as the keyboard's layout and the input method make it.

use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};

/// One edit to a text field, from [`Input::typed`](crate::window::Input::typed).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Typed {
    /// Add this. It is never a control character.
    Character(char),
    /// Take away the character before the caret.
    Backspace,
    /// Take away the character after the caret.
    Delete,
    /// Move the caret.
    Move(CaretMove),
    /// Move the caret, and select what it passes.
    Select(CaretMove),
    /// The system's shortcut for selecting everything.
    SelectAll,
    /// The system's shortcut for copying.
    Copy,
    /// The system's shortcut for cutting.
    Cut,
    /// The system's shortcut for pasting. Reading the clipboard is left to the application.
    Paste,
    /// Enter, unless an input method took it to finish a word.
    Enter,
}

/// Where a key moves the caret in a line of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CaretMove {
    /// One character to the left.
    Left,
    /// One character to the right.
    Right,
    /// One word to the left.
    WordLeft,
    /// One word to the right.
    WordRight,
    /// To the start of the line.
    Start,
    /// To the end of the line.
    End,
}

impl CaretMove {
    /// On macOS, Option moves by words and Command to the line's ends. Elsewhere Ctrl moves by words.
    fn of_key(key: NamedKey, held: ModifiersState) -> Option<Self> {
        let [left, right] = match held {
            _ if held.super_key() => [Self::Start, Self::End],
            _ if held.control_key() || held.alt_key() => [Self::WordLeft, Self::WordRight],
            _ => [Self::Left, Self::Right],
        };
        match key {
            NamedKey::ArrowLeft => Some(left),
            NamedKey::ArrowRight => Some(right),
            NamedKey::Home => Some(Self::Start),
            NamedKey::End => Some(Self::End),
            _ => None,
        }
    }
}

/// The letter of each shortcut, and its place on a US keyboard.
const SHORTCUTS: [(&str, KeyCode, Typed); 4] = [
    ("a", KeyCode::KeyA, Typed::SelectAll),
    ("c", KeyCode::KeyC, Typed::Copy),
    ("v", KeyCode::KeyV, Typed::Paste),
    ("x", KeyCode::KeyX, Typed::Cut),
];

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
            Key::Named(NamedKey::Delete) => self.typed.push(Typed::Delete),
            Key::Named(key) if let Some(to) = CaretMove::of_key(key, held) => {
                self.typed.push(if held.shift_key() { Typed::Select(to) } else { Typed::Move(to) })
            }
            // A layout with no Latin letters, such as a Russian one, has them where a US keyboard does.
            Key::Character(key) if is_shortcut => {
                let found = SHORTCUTS.iter().find(|(letter, code, _)| {
                    key.eq_ignore_ascii_case(letter)
                        || !key.is_ascii() && event.physical_key == *code
                });
                self.typed.extend(found.map(|it| it.2));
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
