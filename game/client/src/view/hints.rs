//! The reminders of the controls that a match starts with.

use crate::controls::{Action, Bindings, key_name};

/// One for each mode. They are empty where nobody is playing.
#[derive(Default)]
pub struct Hints {
    pub duel: String,
    pub snowfield: String,
    pub ricochet: String,
}

impl Hints {
    pub fn for_keys(bindings: &Bindings) -> Self {
        let [up, left, down, right, fire, turn, chat] = [
            Action::Up,
            Action::Left,
            Action::Down,
            Action::Right,
            Action::Fire,
            Action::Turn,
            Action::Chat,
        ]
        .map(|it| key_name(bindings.key(it)));
        Self {
            duel: format!("{up} and {down} to walk, click to throw, {chat} to chat"),
            snowfield: format!(
                "{up}, {left}, {down} and {right} to walk, click to throw, {chat} to chat"
            ),
            ricochet: format!(
                "{up}, {left}, {down}, {right} or drag to move\n{turn} to turn on the spot\n{fire} or tap to fire\n{chat} to chat"
            ),
        }
    }

    pub fn for_gamepad() -> Self {
        let santas = "Left stick to walk, right stick to aim, RT to throw, Y to chat";
        Self {
            duel: santas.to_owned(),
            snowfield: santas.to_owned(),
            ricochet:
                "Left stick to move\nRight stick to turn on the spot\nRT or A to fire\nY to chat"
                    .to_owned(),
        }
    }
}
