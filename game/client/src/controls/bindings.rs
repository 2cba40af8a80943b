//! Which key does what in a match.

use std::collections::BTreeMap;

use hitofude::window::KeyCode;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    Fire,
    /// In Ricochet, turn without moving.
    Turn,
    Chat,
    Scores,
    Rematch,
}

/// Each action at the index of its discriminant, with its label, its default key, and a key that
/// also does it unless that is bound to something.
const ACTIONS: [(Action, &str, KeyCode, Option<KeyCode>); 9] = [
    (Action::Up, "Up", KeyCode::KeyW, Some(KeyCode::ArrowUp)),
    (Action::Down, "Down", KeyCode::KeyS, Some(KeyCode::ArrowDown)),
    (Action::Left, "Left", KeyCode::KeyA, Some(KeyCode::ArrowLeft)),
    (Action::Right, "Right", KeyCode::KeyD, Some(KeyCode::ArrowRight)),
    (Action::Fire, "Throw or fire", KeyCode::Space, None),
    (Action::Turn, "Turn on the spot", KeyCode::ShiftLeft, Some(KeyCode::ShiftRight)),
    (Action::Chat, "Chat", KeyCode::Enter, Some(KeyCode::NumpadEnter)),
    (Action::Scores, "Scoreboard", KeyCode::Tab, None),
    (Action::Rematch, "Rematch", KeyCode::KeyR, None),
];

/// The keys of the menu and the overlays.
const RESERVED: [KeyCode; 4] = [KeyCode::Escape, KeyCode::F2, KeyCode::F3, KeyCode::F4];

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        ACTIONS.into_iter().map(|it| it.0)
    }

    pub fn label(self) -> &'static str {
        ACTIONS[self as usize].1
    }
}

/// One key for each action, and no key twice.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "BTreeMap<Action, String>", into = "BTreeMap<Action, KeyCode>")]
pub struct Bindings([KeyCode; ACTIONS.len()]);

impl Default for Bindings {
    fn default() -> Self {
        Self(ACTIONS.map(|it| it.2))
    }
}

impl Bindings {
    pub fn key(&self, action: Action) -> KeyCode {
        self.0[action as usize]
    }

    /// Every key that does `action`.
    pub fn keys(&self, action: Action) -> impl Iterator<Item = KeyCode> {
        [self.key(action)]
            .into_iter()
            .chain(ACTIONS[action as usize].3.filter(|it| !self.0.contains(it)))
    }

    /// Gives `key` to `action`, and returns whether it could. An action that had it gets the other's old key.
    pub fn bind(&mut self, action: Action, key: KeyCode) -> bool {
        match self.0.iter().position(|&it| it == key) {
            _ if RESERVED.contains(&key) => return false,
            Some(other) => self.0.swap(other, action as usize),
            None => self.0[action as usize] = key,
        }
        true
    }
}

impl TryFrom<BTreeMap<Action, String>> for Bindings {
    type Error = String;

    fn try_from(names: BTreeMap<Action, String>) -> Result<Self, String> {
        let mut bindings = Self::default();
        for (&action, name) in &names {
            let key = serde_json::from_value(name.as_str().into()).map_err(|_| {
                format!("no key is called {name:?}; they have names like KeyW, Space and ArrowUp")
            })?;
            if names.values().filter(|it| *it == name).count() > 1 || !bindings.bind(action, key) {
                return Err(format!("the key {name} has another use"));
            }
        }
        Ok(bindings)
    }
}

impl From<Bindings> for BTreeMap<Action, KeyCode> {
    fn from(bindings: Bindings) -> Self {
        Action::all().zip(bindings.0).collect()
    }
}

/// The label that a key has on a US keyboard.
pub fn key_name(key: KeyCode) -> String {
    let name = format!("{key:?}");
    let side =
        ["Left", "Right"].into_iter().find_map(|side| Some((side, name.strip_suffix(side)?)));
    match (name.strip_prefix("Arrow"), side) {
        (Some(direction), _) => format!("{direction} arrow"),
        (_, Some((side, rest))) => format!("{side} {rest}"),
        _ => name.trim_start_matches("Key").trim_start_matches("Digit").to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_never_does_two_things() {
        let mut bindings = Bindings::default();
        assert!(Action::all().enumerate().all(|(index, action)| action as usize == index));
        assert!(
            bindings.bind(Action::Fire, KeyCode::KeyW)
                && bindings.bind(Action::Chat, KeyCode::ArrowUp)
        );
        assert!(!bindings.bind(Action::Fire, KeyCode::Escape));
        assert_eq!(Vec::from_iter(bindings.keys(Action::Up)), [KeyCode::Space]);
        assert_eq!(Vec::from_iter(bindings.keys(Action::Fire)), [KeyCode::KeyW]);
    }
}
