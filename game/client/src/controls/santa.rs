//! Turns the keyboard and the mouse into a Santa's input.

use hitofude::Vec2;
use hitofude::window::{self, MouseButton};
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::{Input, PIXEL, Point, Throw, WalkDirection};

use super::keys::held_direction;
use crate::view::scroll;

/// A click up to this many ticks before the cooldown ends is remembered, and throws when it ends.
const CLICK_BUFFER_TICKS: u8 = 10;

/// The player's controls. Ticks follow the server's clock, not the window's frames, so a key press
/// or a click is kept here until a tick has used it.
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
        // Only a fresh press starts throwing, so a button that is still down from a menu does not.
        self.firing = (self.firing || pressed) && input.button_down(MouseButton::Left);
    }

    pub fn decide(&mut self, frame: &Frame) -> Input {
        let direction = std::mem::replace(&mut self.tapped, self.held);
        let cooldown = frame.world.santas[frame.seat].map_or(u8::MAX, |santa| santa.cooldown);
        // The step decrements the cooldown before it reads the input, so 1 is already ready.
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
