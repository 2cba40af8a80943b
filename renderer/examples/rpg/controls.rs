//! The keys and the buttons.

use hitofude::Vec2;
use hitofude::window::{GamepadButton as Pad, Input, KeyCode as Key};

/// What the player asks for in one update, by keyboard or gamepad.
#[derive(Default)]
pub struct Controls {
    pub walk: Vec2,
    pub act: bool,
    pub pause: bool,
}

impl Controls {
    pub fn read(input: &Input) -> Self {
        let pad = input.gamepad();
        let held = |arrow, letter, button| {
            f32::from(input.key_down(arrow) || input.key_down(letter) || pad.button_down(button))
        };
        let x = held(Key::ArrowRight, Key::KeyD, Pad::Right)
            - held(Key::ArrowLeft, Key::KeyA, Pad::Left);
        let y = held(Key::ArrowDown, Key::KeyS, Pad::Down) - held(Key::ArrowUp, Key::KeyW, Pad::Up);
        Self {
            walk: (Vec2::new(x, y) + pad.left_stick()).clamp_length_max(1.0),
            act: input.key_pressed(Key::Space) || pad.button_pressed(Pad::South),
            pause: input.key_pressed(Key::Escape) || pad.button_pressed(Pad::Start),
        }
    }
}
