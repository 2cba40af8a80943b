//! A gamepad's state in one update, as plain data.

use hitofude::Vec2;
use hitofude::window::{Gamepad, GamepadButton};

/// The buttons that the game uses.
const BUTTONS: [GamepadButton; 14] = {
    use GamepadButton::*;
    [
        South,
        East,
        West,
        North,
        LeftBumper,
        RightBumper,
        LeftTrigger,
        RightTrigger,
        Select,
        Start,
        Up,
        Down,
        Left,
        Right,
    ]
};

/// A stick that is tilted less than this points nowhere.
const MIN_TILT: f32 = 0.3;

#[derive(Clone, Debug, Default)]
pub struct Pad {
    pub held: Vec<GamepadButton>,
    pub pressed: Vec<GamepadButton>,
    pub left_stick: Vec2,
    pub right_stick: Vec2,
}

impl Pad {
    pub fn read(pad: &Gamepad) -> Self {
        Self {
            held: BUTTONS.into_iter().filter(|&it| pad.button_down(it)).collect(),
            pressed: BUTTONS.into_iter().filter(|&it| pad.button_pressed(it)).collect(),
            left_stick: pad.left_stick(),
            right_stick: pad.right_stick(),
        }
    }

    /// Where the directional pad points, or else the left stick. It is zero if neither does.
    pub fn direction(&self) -> Vec2 {
        let held = |button| f32::from(self.held.contains(&button));
        match Vec2::new(
            held(GamepadButton::Right) - held(GamepadButton::Left),
            held(GamepadButton::Down) - held(GamepadButton::Up),
        ) {
            Vec2::ZERO if self.left_stick.length() > MIN_TILT => self.left_stick,
            cross => cross,
        }
    }

    /// Where the right stick points, or zero.
    pub fn aim(&self) -> Vec2 {
        if self.right_stick.length() > MIN_TILT { self.right_stick } else { Vec2::ZERO }
    }

    pub fn is_in_use(&self) -> bool {
        !self.held.is_empty() || self.direction() != Vec2::ZERO || self.aim() != Vec2::ZERO
    }

    /// A pad on which `button` has just gone down.
    #[cfg(test)]
    pub fn pressing(button: GamepadButton) -> Self {
        Self { held: vec![button], pressed: vec![button], ..Self::default() }
    }
}
