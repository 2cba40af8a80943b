//! Turns the keyboard, or drags and taps, into a Ricochet ship's input.

use hitofude::Vec2;
use hitofude::window::{Input, KeyCode, MouseButton};
use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{Heading, ShipInput};

use super::keys::held_direction;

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
}

impl ShipControls {
    /// Returns an input that keeps the heading and does nothing else. It is used while a menu or
    /// the chat has the keyboard.
    pub fn release_all(&mut self) -> ShipInput {
        *self = Self { heading: self.heading, ..Self::default() };
        ShipInput { heading: self.heading, ..ShipInput::default() }
    }

    pub fn read(&mut self, input: &Input) -> ShipInput {
        let [x, y] = held_direction(input).signs();
        let turn_only = input.key_down(KeyCode::ShiftLeft) || input.key_down(KeyCode::ShiftRight);
        let (mut direction, mut moves) = (Point { x, y }, [x, y] != [0; 2] && !turn_only);
        if input.button_pressed(MouseButton::Left) {
            self.drag = input.pointer().map(|pointer| (pointer, false));
        }
        if let Some(((from, dragged), pointer)) = self.drag.as_mut().zip(input.pointer()) {
            let offset = (pointer - *from).clamp_length_max(MAX_DRAG_LENGTH);
            if offset.length() > TURN_THRESHOLD {
                (*from, *dragged, moves) =
                    (pointer - offset, true, offset.length() > MOVE_THRESHOLD);
                direction = Point { x: (offset.x * 16.0) as i32, y: (offset.y * 16.0) as i32 };
            }
        }
        let is_released =
            input.button_released(MouseButton::Left) || !input.button_down(MouseButton::Left);
        let tapped = self.drag.take_if(|_| is_released).is_some_and(|(_, dragged)| !dragged);
        let pressed =
            tapped || input.key_pressed(KeyCode::Space) || input.button_pressed(MouseButton::Right);
        self.fire_steps_left =
            if pressed { FIRE_BUFFER_STEPS } else { self.fire_steps_left.saturating_sub(1) };
        if direction != Point::default() {
            self.heading = Heading::towards(direction);
        }
        let is_held = input.key_down(KeyCode::Space) || input.button_down(MouseButton::Right);
        ShipInput { heading: self.heading, moves, fires: self.fire_steps_left > 0 || is_held }
    }
}
