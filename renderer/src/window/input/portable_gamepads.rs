//! Gamepads on Windows, on macOS and in a browser, through gilrs.

use std::collections::VecDeque;

use gilrs::{Button, EventType, Gilrs, GilrsBuilder};

use super::gamepad::{Axis, GamepadButton, GamepadEvent};

const BUTTONS: [(Button, GamepadButton); 14] = [
    (Button::South, GamepadButton::South),
    (Button::East, GamepadButton::East),
    (Button::West, GamepadButton::West),
    (Button::North, GamepadButton::North),
    (Button::LeftTrigger, GamepadButton::LeftBumper),
    (Button::RightTrigger, GamepadButton::RightBumper),
    (Button::Select, GamepadButton::Select),
    (Button::Start, GamepadButton::Start),
    (Button::LeftThumb, GamepadButton::LeftStick),
    (Button::RightThumb, GamepadButton::RightStick),
    (Button::DPadUp, GamepadButton::Up),
    (Button::DPadDown, GamepadButton::Down),
    (Button::DPadLeft, GamepadButton::Left),
    (Button::DPadRight, GamepadButton::Right),
];

pub(in crate::window) struct GamepadSource {
    /// It is `None` on a system that has no gamepads.
    gilrs: Option<Gilrs>,
    /// Those that were connected from the start.
    found: VecDeque<(u32, GamepadEvent)>,
}

impl GamepadSource {
    pub fn open() -> Self {
        // Its default filters would add a second dead zone.
        let gilrs = GilrsBuilder::new().with_default_filters(false).build().ok();
        let pads = gilrs.iter().flat_map(Gilrs::gamepads);
        let found = pads.map(|(id, pad)| {
            (usize::from(id) as u32, GamepadEvent::Connected(pad.name().to_owned()))
        });
        Self { found: found.collect(), gilrs }
    }

    pub fn next_event(&mut self) -> Option<(u32, GamepadEvent)> {
        use gilrs::Filter;
        let gilrs = self.gilrs.as_mut()?;
        while self.found.is_empty() {
            let gilrs::Event { id, event, .. } =
                gilrs.next_event().filter_ev(&gilrs::ev::filter::axis_dpad_to_button, gilrs)?;
            let event = match event {
                EventType::Connected => {
                    Some(GamepadEvent::Connected(gilrs.gamepad(id).name().to_owned()))
                }
                other => translate(other),
            };
            self.found.extend(event.map(|it| (usize::from(id) as u32, it)));
        }
        self.found.pop_front()
    }
}

fn translate(event: EventType) -> Option<GamepadEvent> {
    let button = |given| BUTTONS.into_iter().find(|it| it.0 == given).map(|it| it.1);
    Some(match event {
        EventType::Disconnected => GamepadEvent::Disconnected,
        EventType::ButtonPressed(given, _) => GamepadEvent::Button(button(given)?, true),
        EventType::ButtonReleased(given, _) => GamepadEvent::Button(button(given)?, false),
        EventType::ButtonChanged(Button::LeftTrigger2, value, _) => {
            GamepadEvent::Axis(Axis::LeftTrigger, value)
        }
        EventType::ButtonChanged(Button::RightTrigger2, value, _) => {
            GamepadEvent::Axis(Axis::RightTrigger, value)
        }
        // Its y runs up.
        EventType::AxisChanged(gilrs::Axis::LeftStickX, value, _) => {
            GamepadEvent::Axis(Axis::LeftX, value)
        }
        EventType::AxisChanged(gilrs::Axis::LeftStickY, value, _) => {
            GamepadEvent::Axis(Axis::LeftY, -value)
        }
        EventType::AxisChanged(gilrs::Axis::RightStickX, value, _) => {
            GamepadEvent::Axis(Axis::RightX, value)
        }
        EventType::AxisChanged(gilrs::Axis::RightStickY, value, _) => {
            GamepadEvent::Axis(Axis::RightY, -value)
        }
        _ => return None,
    })
}
