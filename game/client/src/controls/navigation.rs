//! Moving through a menu, with the keys or a gamepad.

use hitofude::Vec2;
use hitofude::glam::IVec2;
use hitofude::window::{GamepadButton, Input, KeyCode, Typed};

use super::pad::Pad;

/// A direction that is held repeats after the first number of updates, and then at the second.
const REPEAT_STEPS: [u32; 2] = [24, 6];

/// What the player asks of a menu in one update.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Navigation {
    /// One step along one axis, or zero.
    pub step: IVec2,
    pub confirms: bool,
    pub goes_back: bool,
}

#[derive(Default)]
pub struct Navigator {
    held: IVec2,
    steps_held: u32,
}

impl Navigator {
    pub fn read(&mut self, input: &Input, pad: &Pad) -> Navigation {
        let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let arrows = Vec2::new(
            axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
            axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
        );
        // A second tap may come so soon after the first that no update sees the key up.
        if [KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowUp, KeyCode::ArrowDown]
            .into_iter()
            .any(|it| input.key_pressed(it))
        {
            self.held = IVec2::ZERO;
        }
        let mut navigation = self.read_pad(pad, arrows);
        if input.key_pressed(KeyCode::Tab) {
            let is_shifted =
                input.key_down(KeyCode::ShiftLeft) || input.key_down(KeyCode::ShiftRight);
            navigation.step = if is_shifted { IVec2::NEG_Y } else { IVec2::Y };
        }
        navigation.confirms |= input.typed().contains(&Typed::Enter);
        navigation.goes_back |= input.key_pressed(KeyCode::Escape);
        navigation
    }

    /// The same for a gamepad, and the direction of the arrow keys.
    pub fn read_pad(&mut self, pad: &Pad, arrows: Vec2) -> Navigation {
        let held = match pad.direction() + arrows {
            Vec2::ZERO => IVec2::ZERO,
            Vec2 { x, y } if x.abs() > y.abs() => IVec2::X * x.signum() as i32,
            Vec2 { y, .. } => IVec2::Y * y.signum() as i32,
        };
        self.steps_held = if std::mem::replace(&mut self.held, held) == held {
            self.steps_held.saturating_add(1)
        } else {
            0
        };
        let repeats = self
            .steps_held
            .checked_sub(REPEAT_STEPS[0])
            .is_some_and(|it| it % REPEAT_STEPS[1] == 0);
        Navigation {
            step: if self.steps_held == 0 || repeats { held } else { IVec2::ZERO },
            confirms: pad.pressed.contains(&GamepadButton::South),
            goes_back: pad.pressed.contains(&GamepadButton::East),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilted_stick_steps_once_and_then_repeats() {
        let (mut navigator, pad) =
            (Navigator::default(), Pad { left_stick: Vec2::new(0.3, 0.8), ..Pad::default() });
        let steps = (0..40).filter(|_| navigator.read_pad(&pad, Vec2::ZERO).step == IVec2::Y);
        assert_eq!(Vec::from_iter(steps), [0, 24, 30, 36]);
    }
}
