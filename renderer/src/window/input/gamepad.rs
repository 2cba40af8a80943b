//! The state of gamepads, whatever system reports them.

use glam::Vec2;

use super::switches::Switches;

/// A stick that is tilted less than this counts as at rest.
const DEAD_ZONE: f32 = 0.15;

/// A trigger goes down as a button above the first of these, and comes up below the second.
const TRIGGER_THRESHOLDS: [f32; 2] = [0.5, 0.4];

/// A button of a gamepad, named by its place and not by its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GamepadButton {
    /// The lowest of the four on the right: A on an Xbox pad, and the cross on a PlayStation's.
    South,
    /// The right one of those.
    East,
    /// The left one of those.
    West,
    /// The highest of those.
    North,
    /// The front one on the left shoulder.
    LeftBumper,
    /// The front one on the right shoulder.
    RightBumper,
    /// The left trigger, pulled over half way.
    LeftTrigger,
    /// The right trigger, pulled over half way.
    RightTrigger,
    /// The left one in the middle.
    Select,
    /// The right one in the middle.
    Start,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Up on the directional pad.
    Up,
    /// Down on the directional pad.
    Down,
    /// Left on the directional pad.
    Left,
    /// Right on the directional pad.
    Right,
}

/// Sticks run from -1 to 1, with y down. Triggers run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::window) enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::window) enum GamepadEvent {
    Connected(String),
    Disconnected,
    Button(GamepadButton, bool),
    Axis(Axis, f32),
}

/// One gamepad, from [`Input::gamepad`](crate::window::Input::gamepad) or [`gamepads`](crate::window::Input::gamepads).
///
/// As with keys, each press and release is seen by exactly one update. It lies still while the window lacks the focus.
#[derive(Clone, Debug)]
pub struct Gamepad {
    id: u32,
    name: String,
    is_connected: bool,
    buttons: Switches<GamepadButton>,
    axes: [f32; 6],
}

impl Gamepad {
    /// A number that no other connected gamepad has.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The name that the system gives it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is plugged in. After it is unplugged, one more update sees it, with its buttons released.
    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// Whether `button` is held, or was tapped since the last update.
    pub fn button_down(&self, button: GamepadButton) -> bool {
        self.buttons.is_down(button)
    }

    /// Whether `button` went down since the last update.
    pub fn button_pressed(&self, button: GamepadButton) -> bool {
        self.buttons.pressed.contains(&button)
    }

    /// Whether `button` came up since the last update.
    pub fn button_released(&self, button: GamepadButton) -> bool {
        self.buttons.released.contains(&button)
    }

    /// The left stick's tilt, with y down and a length of at most 1. A tilt below 0.15 counts as none.
    pub fn left_stick(&self) -> Vec2 {
        self.stick(Axis::LeftX, Axis::LeftY)
    }

    /// The same for the right stick.
    pub fn right_stick(&self) -> Vec2 {
        self.stick(Axis::RightX, Axis::RightY)
    }

    /// How far the left trigger is pulled, from 0 to 1.
    pub fn left_trigger(&self) -> f32 {
        self.axes[Axis::LeftTrigger as usize]
    }

    /// The same for the right trigger.
    pub fn right_trigger(&self) -> f32 {
        self.axes[Axis::RightTrigger as usize]
    }

    fn new(id: u32, name: String, is_connected: bool) -> Self {
        Self { id, name, is_connected, buttons: Switches::new(), axes: [0.0; 6] }
    }

    fn stick(&self, x: Axis, y: Axis) -> Vec2 {
        let tilt = Vec2::new(self.axes[x as usize], self.axes[y as usize]);
        tilt.normalize_or_zero() * ((tilt.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
    }

    fn set_axis(&mut self, axis: Axis, value: f32) {
        self.axes[axis as usize] = value;
        let button = match axis {
            Axis::LeftTrigger => GamepadButton::LeftTrigger,
            Axis::RightTrigger => GamepadButton::RightTrigger,
            _ => return,
        };
        self.buttons.set(
            button,
            value > TRIGGER_THRESHOLDS[usize::from(self.buttons.held.contains(&button))],
        );
    }

    fn release_all(&mut self) {
        self.buttons.release_all();
        self.axes = [0.0; 6];
    }
}

#[derive(Debug)]
pub(super) struct Gamepads {
    pub all: Vec<Gamepad>,
    /// The id of the one that was used last.
    latest: Option<u32>,
    absent: Gamepad,
    has_focus: bool,
}

impl Default for Gamepads {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            latest: None,
            absent: Gamepad::new(u32::MAX, String::new(), false),
            has_focus: true,
        }
    }
}

impl Gamepads {
    pub fn latest(&self) -> &Gamepad {
        self.all
            .iter()
            .find(|it| Some(it.id) == self.latest)
            .or(self.all.first())
            .unwrap_or(&self.absent)
    }

    pub fn handle(&mut self, id: u32, event: GamepadEvent) {
        match (event, self.all.iter_mut().find(|it| it.id == id && it.is_connected)) {
            (GamepadEvent::Connected(name), None) => self.all.push(Gamepad::new(id, name, true)),
            (GamepadEvent::Disconnected, Some(pad)) => {
                pad.release_all();
                pad.is_connected = false;
            }
            (GamepadEvent::Button(button, is_down), Some(pad)) if self.has_focus => {
                pad.buttons.set(button, is_down);
                self.latest = is_down.then_some(id).or(self.latest);
            }
            (GamepadEvent::Axis(axis, value), Some(pad)) if self.has_focus => {
                pad.set_axis(axis, value);
                self.latest = (value.abs() > 0.5).then_some(id).or(self.latest);
            }
            _ => {}
        }
    }

    pub fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        self.all.iter_mut().filter(|_| !has_focus).for_each(Gamepad::release_all);
    }

    pub fn end_step(&mut self) {
        self.all.retain(|it| it.is_connected);
        self.all.iter_mut().for_each(|it| it.buttons.end_step());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_pads() -> Gamepads {
        let mut pads = Gamepads::default();
        (0..2).for_each(|id| pads.handle(id, GamepadEvent::Connected(format!("pad {id}"))));
        pads
    }

    #[test]
    fn a_stick_rests_in_its_dead_zone_and_never_reaches_past_one() {
        let mut pads = two_pads();
        for (tilt, length) in [(0.1, 0.0), (1.0, 1.0)] {
            [Axis::LeftX, Axis::LeftY]
                .into_iter()
                .for_each(|axis| pads.handle(0, GamepadEvent::Axis(axis, tilt)));
            assert!((pads.latest().left_stick().length() - length).abs() < 1e-6);
        }
    }

    #[test]
    fn a_trembling_trigger_is_pressed_once() {
        let mut pads = two_pads();
        [0.3, 0.52, 0.48, 0.52]
            .into_iter()
            .for_each(|it| pads.handle(1, GamepadEvent::Axis(Axis::LeftTrigger, it)));
        assert_eq!(
            (pads.latest().id(), &pads.latest().buttons.pressed[..]),
            (1, &[GamepadButton::LeftTrigger][..])
        );
    }

    #[test]
    fn unplugging_or_losing_the_focus_releases_everything() {
        let mut pads = two_pads();
        (0..2).for_each(|id| pads.handle(id, GamepadEvent::Button(GamepadButton::South, true)));
        pads.end_step();
        pads.handle(1, GamepadEvent::Disconnected);
        assert!(
            pads.latest().button_released(GamepadButton::South) && !pads.latest().is_connected()
        );
        pads.end_step();
        assert!(pads.latest().button_down(GamepadButton::South) && pads.all.len() == 1);
        pads.set_focus(false);
        pads.handle(0, GamepadEvent::Button(GamepadButton::East, true));
        assert!(pads.latest().buttons.held.is_empty());
    }
}
