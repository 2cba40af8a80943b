//! Turns what the player asks for, or drags and taps, into a Ricochet ship's input.

use hitofude::Vec2;
use hitofude::window::{Input, MouseButton};
use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{Heading, ShipInput};

use super::bindings::Action;
use super::intent::Intent;

/// A drag of more pixels than this turns the ship. A shorter one is a tap.
const TURN_THRESHOLD: f32 = 7.0;
/// A drag of more pixels than this also moves the ship.
const MOVE_THRESHOLD: f32 = 22.0;

/// The drag's origin follows the pointer to stay within this many pixels, so that reversing is
/// quick even after a long drag.
const MAX_DRAG_LENGTH: f32 = 46.0;

/// A tap keeps firing for this many updates, so that one just before the cooldown ends still
/// counts.
const FIRE_BUFFER_STEPS: u8 = 8;

#[derive(Default)]
pub struct ShipControls {
    heading: Heading,
    /// The origin of the present drag, and whether it has gone too far to be a tap.
    drag: Option<(Vec2, bool)>,
    fire_steps_left: u8,
    firing: bool,
}

impl ShipControls {
    /// Returns an input that keeps the heading and does nothing else. It is used while a menu or
    /// the chat has the keyboard.
    pub fn release_all(&mut self) -> ShipInput {
        *self = Self { heading: self.heading, ..Self::default() };
        ShipInput { heading: self.heading, ..ShipInput::default() }
    }

    /// `mouse` is `None` while the player uses a gamepad.
    pub fn read(&mut self, intent: &Intent, mouse: Option<&Input>) -> ShipInput {
        // A ship moves the way that it faces, so the right stick turns it only while it stands.
        let mut moves = intent.direction != Vec2::ZERO && !intent.is_held(Action::Turn);
        let mut direction =
            if intent.direction == Vec2::ZERO { intent.aim } else { intent.direction };
        let (mut pressed, mut is_down) =
            (intent.is_pressed(Action::Fire), intent.is_held(Action::Fire));
        if let Some(mouse) = mouse {
            if let Some(offset) = self.follow_drag(mouse) {
                (direction, moves) = (offset, offset.length() > MOVE_THRESHOLD);
            }
            let is_released =
                mouse.button_released(MouseButton::Left) || !mouse.button_down(MouseButton::Left);
            let tapped = self.drag.take_if(|_| is_released).is_some_and(|(_, dragged)| !dragged);
            pressed |= tapped || mouse.button_pressed(MouseButton::Right);
            is_down |= mouse.button_down(MouseButton::Right);
        }
        self.fire_steps_left =
            if pressed { FIRE_BUFFER_STEPS } else { self.fire_steps_left.saturating_sub(1) };
        // Only a fresh press starts firing, so a button that is still down from a menu does not.
        self.firing = (self.firing || pressed) && is_down;
        if let Some(direction) = direction.try_normalize().map(|it| (it * 1024.0).as_ivec2()) {
            self.heading = Heading::towards(Point { x: direction.x, y: direction.y });
        }
        ShipInput { heading: self.heading, moves, fires: self.fire_steps_left > 0 || self.firing }
    }

    /// Returns the present drag's offset, if it is long enough to steer.
    fn follow_drag(&mut self, mouse: &Input) -> Option<Vec2> {
        if mouse.button_pressed(MouseButton::Left) {
            self.drag = mouse.pointer().map(|pointer| (pointer, false));
        }
        let ((from, dragged), pointer) = self.drag.as_mut().zip(mouse.pointer())?;
        let offset = Some((pointer - *from).clamp_length_max(MAX_DRAG_LENGTH))
            .filter(|it| it.length() > TURN_THRESHOLD)?;
        (*from, *dragged) = (pointer - offset, true);
        Some(offset)
    }
}

#[cfg(test)]
mod tests {
    use hitofude::window::GamepadButton;

    use super::*;
    use crate::controls::Pad;

    #[test]
    fn the_left_stick_steers_and_the_right_one_only_turns() {
        let mut controls = ShipControls::default();
        let mut read = |pad: Pad| controls.read(&Intent::from_pad(&pad), None);
        let steered = read(Pad { left_stick: Vec2::new(0.707, -0.293), ..Pad::default() });
        assert_eq!(steered, ShipInput { heading: Heading::new(12), moves: true, fires: false });
        let turned = read(Pad { right_stick: Vec2::Y, ..Pad::pressing(GamepadButton::South) });
        assert_eq!(turned, ShipInput { heading: Heading::new(32), moves: false, fires: true });
    }
}
