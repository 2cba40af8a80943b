//! From the keyboard, or from drags and taps, to what a Ricochet ship does.

use hitofude::Vec2;
use hitofude::window::{Input, KeyCode, MouseButton};
use hitofude_shooter_sim::Point;
use hitofude_shooter_sim::ricochet::{Heading, ShipInput};

use crate::controls::held_direction;

/// A drag of this many pixels turns the ship, and one of the second moves it too. Less is a tap.
const TURNING: f32 = 7.0;
const MOVING: f32 = 22.0;

/// The point that it is dragged from trails the pointer by no more than this, so that turning stays quick.
const LEASH: f32 = 46.0;

/// A tap asks for a shot for this many steps, in case the cooldown is nearly over.
const TAP_STEPS: u8 = 8;

#[derive(Default)]
pub struct Tiller {
    heading: Heading,
    /// Where it is dragged from, and whether it has been more than a tap.
    grip: Option<(Vec2, bool)>,
    firing: u8,
}

impl Tiller {
    /// For while the keys are elsewhere.
    pub fn rest(&mut self) -> ShipInput {
        *self = Self { heading: self.heading, ..Self::default() };
        ShipInput { heading: self.heading, ..ShipInput::default() }
    }

    pub fn read(&mut self, input: &Input) -> ShipInput {
        let [x, y] = held_direction(input).signs();
        let on_the_spot = input.key_down(KeyCode::ShiftLeft) || input.key_down(KeyCode::ShiftRight);
        let (mut way, mut moves) = (Point { x, y }, [x, y] != [0; 2] && !on_the_spot);
        if input.button_pressed(MouseButton::Left) {
            self.grip = input.pointer().map(|pointer| (pointer, false));
        }
        if let Some(((from, dragged), pointer)) = self.grip.as_mut().zip(input.pointer()) {
            let offset = (pointer - *from).clamp_length_max(LEASH);
            if offset.length() > TURNING {
                (*from, *dragged, moves) = (pointer - offset, true, offset.length() > MOVING);
                way = Point { x: (offset.x * 16.0) as i32, y: (offset.y * 16.0) as i32 };
            }
        }
        let is_let_go =
            input.button_released(MouseButton::Left) || !input.button_down(MouseButton::Left);
        let tapped = self.grip.take_if(|_| is_let_go).is_some_and(|(_, dragged)| !dragged);
        let pressed =
            tapped || input.key_pressed(KeyCode::Space) || input.button_pressed(MouseButton::Right);
        self.firing = if pressed { TAP_STEPS } else { self.firing.saturating_sub(1) };
        if way != Point::default() {
            self.heading = Heading::towards(way);
        }
        let is_held = input.key_down(KeyCode::Space) || input.button_down(MouseButton::Right);
        ShipInput { heading: self.heading, moves, fires: self.firing > 0 || is_held }
    }
}
