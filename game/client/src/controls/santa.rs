//! From the keyboard and the mouse to one tick's input.

use hitofude::Vec2;
use hitofude::window::{self, MouseButton};
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::{Input, PIXEL, Point, Throw, WalkDirection};

use super::keys::held_direction;
use crate::view::scroll;

/// A click this many ticks before the cooldown ends still throws, as soon as it can.
const CLICK_BUFFER_TICKS: u8 = 10;

/// The game's ticks follow the server's clock and not the window's, so what is pressed is kept here
/// until a tick has seen it.
#[derive(Default)]
pub struct SantaControls {
    held: WalkDirection,
    tapped: WalkDirection,
    pointer: Option<Vec2>,
    clicked: bool,
    firing: bool,
}

impl SantaControls {
    pub fn read(&mut self, input: &window::Input) {
        self.held = held_direction(input);
        if self.held != WalkDirection::NONE {
            self.tapped = self.held;
        }
        self.pointer = input.pointer();
        let pressed = input.button_pressed(MouseButton::Left);
        self.clicked |= pressed;
        // A button that is still down from a click on a menu does not throw.
        self.firing = (self.firing || pressed) && input.button_down(MouseButton::Left);
    }

    pub fn decide(&mut self, frame: &Frame) -> Input {
        let direction = std::mem::replace(&mut self.tapped, self.held);
        let cooldown = frame.world.santas[frame.seat].map_or(u8::MAX, |santa| santa.cooldown);
        // The step counts the cooldown down before it looks at the input.
        let (ready, wanted) = (cooldown <= 1, self.clicked || self.firing);
        self.clicked &= !ready && cooldown <= CLICK_BUFFER_TICKS;
        let throw = self.pointer.filter(|_| ready && wanted).map(|pointer| {
            let own = Vec2::from(frame.positions[frame.seat]);
            let aim = (pointer + Vec2::X * scroll(frame) - own) * PIXEL as f32;
            Throw { aim: Point { x: aim.x as i32, y: aim.y as i32 }, view_delay: 0 }
        });
        Input { direction, throw }
    }
}
