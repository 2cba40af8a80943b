//! What the player asks for in a match in one update, whatever device he uses.

use hitofude::Vec2;
use hitofude::window::{GamepadButton, Input, KeyCode};

use super::bindings::{Action, Bindings};
use super::pad::Pad;

const PAD_BUTTONS: [(GamepadButton, Action); 8] = [
    (GamepadButton::South, Action::Fire),
    (GamepadButton::RightTrigger, Action::Fire),
    (GamepadButton::RightBumper, Action::Fire),
    (GamepadButton::LeftTrigger, Action::Turn),
    (GamepadButton::LeftBumper, Action::Turn),
    (GamepadButton::North, Action::Chat),
    (GamepadButton::Select, Action::Scores),
    (GamepadButton::West, Action::Rematch),
];

#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// Which way to move, or zero. Only its direction counts.
    pub direction: Vec2,
    /// Where the right stick points, or zero.
    pub aim: Vec2,
    pub toggles_menu: bool,
    held: Vec<Action>,
    pressed: Vec<Action>,
}

impl Intent {
    pub fn from_pad(pad: &Pad) -> Self {
        let actions = |buttons: &[GamepadButton]| {
            PAD_BUTTONS.iter().filter(|it| buttons.contains(&it.0)).map(|it| it.1).collect()
        };
        Self {
            direction: pad.direction(),
            aim: pad.aim(),
            toggles_menu: pad.pressed.contains(&GamepadButton::Start),
            held: actions(&pad.held),
            pressed: actions(&pad.pressed),
        }
    }

    pub fn with_keys(mut self, input: &Input, bindings: &Bindings) -> Self {
        self.held
            .extend(Action::all().filter(|&it| bindings.keys(it).any(|key| input.key_down(key))));
        self.pressed.extend(
            Action::all().filter(|&it| bindings.keys(it).any(|key| input.key_pressed(key))),
        );
        self.toggles_menu |= input.key_pressed(KeyCode::Escape);
        let axis = |less, more| f32::from(self.is_held(more)) - f32::from(self.is_held(less));
        let keys = Vec2::new(axis(Action::Left, Action::Right), axis(Action::Up, Action::Down));
        Self { direction: if keys == Vec2::ZERO { self.direction } else { keys }, ..self }
    }

    pub fn is_held(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    pub fn is_pressed(&self, action: Action) -> bool {
        self.pressed.contains(&action)
    }
}
