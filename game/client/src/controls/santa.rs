//! Turns what the player asks for into a Santa's input.

use hitofude::Vec2;
use hitofude::window::{self, MouseButton};
use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::{Input, PIXEL, Point, Throw, WalkDirection};

use super::bindings::Action;
use super::intent::Intent;
use crate::scroll::scroll;

/// A click up to this many ticks before the cooldown ends is remembered, and throws when it ends.
const CLICK_BUFFER_TICKS: u8 = 10;

/// How far from the Santa a gamepad's crosshair is, in pixels.
const STICK_REACH: f32 = 170.0;

/// The sine of an eighth of a half turn, which divides a stick's directions into eight equal parts.
const MIN_AXIS_SHARE: f32 = 0.383;

#[derive(Clone, Copy, Default)]
enum Aim {
    /// The way that the Santa faces.
    #[default]
    Ahead,
    /// At a point of the screen.
    Pointer(Vec2),
    /// In the direction of a stick.
    Stick(Vec2),
}

/// The player's controls. Ticks follow the server's clock, not the window's frames, so a key press
/// or a click is kept here until a tick has used it.
#[derive(Default)]
pub struct SantaControls {
    held: WalkDirection,
    tapped: WalkDirection,
    aim: Aim,
    clicked: bool,
    firing: bool,
}

impl SantaControls {
    /// `mouse` is `None` while the player uses a gamepad.
    pub fn read(&mut self, intent: &Intent, mouse: Option<&window::Input>) {
        let [x, y] = (intent.direction.normalize_or_zero() / MIN_AXIS_SHARE).as_ivec2().to_array();
        self.held = WalkDirection::new(x, y);
        if self.held != WalkDirection::NONE {
            self.tapped = self.held;
        }
        self.aim = match intent.aim.try_normalize() {
            Some(direction) => Aim::Stick(direction),
            None => mouse.and_then(window::Input::pointer).map_or(Aim::Ahead, Aim::Pointer),
        };
        let pressed = intent.is_pressed(Action::Fire)
            || mouse.is_some_and(|it| it.button_pressed(MouseButton::Left));
        let is_down = intent.is_held(Action::Fire)
            || mouse.is_some_and(|it| it.button_down(MouseButton::Left));
        self.clicked |= pressed;
        // Only a fresh press starts throwing, so a button that is still down from a menu does not.
        self.firing = (self.firing || pressed) && is_down;
    }

    /// Where on the screen the player aims, unless he throws straight ahead.
    pub fn crosshair(&self, frame: &Frame) -> Option<Vec2> {
        match self.aim {
            Aim::Ahead => None,
            Aim::Pointer(pointer) => Some(pointer),
            Aim::Stick(direction) => Some(
                Vec2::from(frame.positions[frame.seat]) - Vec2::X * scroll(frame)
                    + direction * STICK_REACH,
            ),
        }
    }

    pub fn decide(&mut self, frame: &Frame) -> Input {
        let direction = std::mem::replace(&mut self.tapped, self.held);
        let Some(santa) = frame.world.santas[frame.seat] else { return Input::default() };
        // The step decrements the cooldown before it reads the input, so 1 is already ready.
        let (ready, wanted) = (santa.cooldown <= 1, self.clicked || self.firing);
        self.clicked &= !ready && santa.cooldown <= CLICK_BUFFER_TICKS;
        let aim = match self.aim {
            Aim::Ahead => Vec2::ZERO,
            Aim::Pointer(pointer) => {
                pointer + Vec2::X * scroll(frame) - Vec2::from(santa.position.to_pixels())
            }
            Aim::Stick(direction) => direction * STICK_REACH,
        } * PIXEL as f32;
        let throw = Throw { aim: Point { x: aim.x as i32, y: aim.y as i32 }, view_delay: 0 };
        Input { direction, throw: (ready && wanted).then_some(throw) }
    }
}

#[cfg(test)]
mod tests {
    use hitofude::window::GamepadButton;
    use hitofude_shooter_sim::{BySeat, Mode, Seat, Tick, World};

    use super::*;
    use crate::controls::Pad;

    #[test]
    fn a_gamepad_walks_in_eight_directions_and_throws_where_its_right_stick_points() {
        let (mut world, seat) = (World::new(Mode::Snowfield, Tick(0)), Seat::try_from(0).unwrap());
        world.spawn(seat);
        let frame = Frame {
            seat,
            world,
            fraction: 1.0,
            positions: BySeat::default(),
            view_delay: 0,
            input_delay: 0,
            extrapolated: false,
        };
        let decide = |pad: Pad| {
            let mut controls = SantaControls::default();
            controls.read(&Intent::from_pad(&pad), None);
            controls.decide(&frame)
        };
        for (tilt, signs) in [
            ([0.1, 0.1], [0, 0]),
            ([0.9, 0.2], [1, 0]),
            ([-0.5, 0.4], [-1, 1]),
            ([0.1, -0.4], [0, -1]),
        ] {
            let input = decide(Pad { left_stick: tilt.into(), ..Pad::default() });
            assert_eq!((input.direction.signs(), input.throw), (signs, None));
        }
        let aim = decide(Pad {
            right_stick: Vec2::new(-0.6, 0.3),
            ..Pad::pressing(GamepadButton::RightTrigger)
        })
        .throw
        .unwrap()
        .aim;
        assert!(aim.y > 0 && (aim.x + 2 * aim.y).abs() <= 2, "{aim:?}");
        assert_eq!(
            decide(Pad::pressing(GamepadButton::South)).throw.unwrap().aim,
            Point::default()
        );
    }
}
