//! Gamepads on Linux, from the kernel's event devices. One thread looks for them, and each has a thread that reads it.

use std::os::unix::fs::MetadataExt;
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode as Key};

use super::gamepad::{Axis, GamepadButton, GamepadEvent};

const SEARCH_PAUSE: Duration = Duration::from_secs(1);

/// The makers whose drivers name the two upper buttons by their places. The others follow an Xbox pad's labels, which swaps them.
const SONY_AND_NINTENDO: [u16; 2] = [0x054c, 0x057e];

const BUTTONS: [(Key, GamepadButton); 14] = [
    (Key::BTN_SOUTH, GamepadButton::South),
    (Key::BTN_EAST, GamepadButton::East),
    (Key::BTN_WEST, GamepadButton::West),
    (Key::BTN_NORTH, GamepadButton::North),
    (Key::BTN_TL, GamepadButton::LeftBumper),
    (Key::BTN_TR, GamepadButton::RightBumper),
    (Key::BTN_SELECT, GamepadButton::Select),
    (Key::BTN_START, GamepadButton::Start),
    (Key::BTN_THUMBL, GamepadButton::LeftStick),
    (Key::BTN_THUMBR, GamepadButton::RightStick),
    (Key::BTN_DPAD_UP, GamepadButton::Up),
    (Key::BTN_DPAD_DOWN, GamepadButton::Down),
    (Key::BTN_DPAD_LEFT, GamepadButton::Left),
    (Key::BTN_DPAD_RIGHT, GamepadButton::Right),
];

type Sender = mpsc::Sender<(u32, GamepadEvent)>;

pub(in crate::window) struct GamepadSource {
    events: mpsc::Receiver<(u32, GamepadEvent)>,
    _searching: Arc<()>,
}

impl GamepadSource {
    pub fn open() -> Self {
        let ((sender, events), searching) = (mpsc::channel(), Arc::new(()));
        let is_wanted = Arc::downgrade(&searching);
        std::thread::spawn(move || search(&sender, &is_wanted));
        Self { events, _searching: searching }
    }

    pub fn next_event(&mut self) -> Option<(u32, GamepadEvent)> {
        self.events.try_recv().ok()
    }
}

fn search(sender: &Sender, is_wanted: &Weak<()>) {
    // A device that is plugged in again gets a new inode.
    let mut opened = Vec::new();
    while is_wanted.strong_count() > 0 {
        let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
        for entry in entries.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"event")) {
            // One that cannot be opened is tried again, since its permissions come a moment after it does.
            if let Ok(inode) = entry.metadata().map(|it| it.ino())
                && !opened.contains(&inode)
                && let Ok(device) = Device::open(entry.path())
            {
                opened.push(inode);
                if device.supported_keys().is_some_and(|keys| keys.contains(Key::BTN_SOUTH)) {
                    let (id, sender) = (opened.len() as u32, sender.clone());
                    std::thread::spawn(move || {
                        read(device, |event| sender.send((id, event)).is_ok())
                    });
                }
            }
        }
        std::thread::sleep(SEARCH_PAUSE);
    }
}

/// Sends a device's events until it is unplugged, or until `send` returns false.
fn read(mut device: Device, send: impl Fn(GamepadEvent) -> bool) {
    let ranges = device
        .get_absinfo()
        .into_iter()
        .flatten()
        .map(|(code, it)| (code, [it.minimum(), it.maximum()]));
    let layout = Layout::new(device.input_id().vendor(), &Vec::from_iter(ranges));
    let mut is_wanted = send(GamepadEvent::Connected(device.name().unwrap_or_default().to_owned()));
    while is_wanted {
        match device.fetch_events() {
            Ok(events) => {
                is_wanted = events.flat_map(|it| layout.translate(it)).flatten().all(&send)
            }
            Err(error) => is_wanted = error.kind() == std::io::ErrorKind::Interrupted,
        }
    }
    send(GamepadEvent::Disconnected);
}

/// What the codes of one device mean.
struct Layout {
    swaps_upper_buttons: bool,
    /// Each with its least and its greatest value.
    axes: Vec<(Abs, Axis, [i32; 2])>,
}

impl Layout {
    fn new(vendor: u16, ranges: &[(Abs, [i32; 2])]) -> Self {
        let range = |code| {
            ranges.iter().find(|it| it.0 == code).map(|it| it.1).filter(|[min, max]| min < max)
        };
        // Over Bluetooth, many pads have the right stick where others have the triggers.
        let codes = match range(Abs::ABS_RX) {
            Some(_) => [Abs::ABS_X, Abs::ABS_Y, Abs::ABS_RX, Abs::ABS_RY, Abs::ABS_Z, Abs::ABS_RZ],
            None => [Abs::ABS_X, Abs::ABS_Y, Abs::ABS_Z, Abs::ABS_RZ, Abs::ABS_BRAKE, Abs::ABS_GAS],
        };
        let axes = [
            Axis::LeftX,
            Axis::LeftY,
            Axis::RightX,
            Axis::RightY,
            Axis::LeftTrigger,
            Axis::RightTrigger,
        ];
        let axes =
            codes.into_iter().zip(axes).filter_map(|(code, axis)| Some((code, axis, range(code)?)));
        Self { swaps_upper_buttons: !SONY_AND_NINTENDO.contains(&vendor), axes: axes.collect() }
    }

    fn translate(&self, event: InputEvent) -> [Option<GamepadEvent>; 2] {
        let hat = |ends: [GamepadButton; 2], value: i32| {
            [GamepadEvent::Button(ends[0], value < 0), GamepadEvent::Button(ends[1], value > 0)]
                .map(Some)
        };
        match event.destructure() {
            EventSummary::Key(_, key, value) => [self.key(key, value != 0), None],
            EventSummary::AbsoluteAxis(_, Abs::ABS_HAT0X, value) => {
                hat([GamepadButton::Left, GamepadButton::Right], value)
            }
            EventSummary::AbsoluteAxis(_, Abs::ABS_HAT0Y, value) => {
                hat([GamepadButton::Up, GamepadButton::Down], value)
            }
            EventSummary::AbsoluteAxis(_, code, value) => [self.axis(code, value), None],
            _ => [None, None],
        }
    }

    fn key(&self, key: Key, is_down: bool) -> Option<GamepadEvent> {
        // A trigger that is only a switch stands for the axis that the pad lacks.
        let trigger = |axis| {
            self.axes
                .iter()
                .all(|it| it.1 != axis)
                .then(|| GamepadEvent::Axis(axis, is_down.into()))
        };
        let key = match key {
            Key::BTN_TL2 => return trigger(Axis::LeftTrigger),
            Key::BTN_TR2 => return trigger(Axis::RightTrigger),
            Key::BTN_NORTH if self.swaps_upper_buttons => Key::BTN_WEST,
            Key::BTN_WEST if self.swaps_upper_buttons => Key::BTN_NORTH,
            other => other,
        };
        BUTTONS.into_iter().find(|it| it.0 == key).map(|it| GamepadEvent::Button(it.1, is_down))
    }

    fn axis(&self, code: Abs, value: i32) -> Option<GamepadEvent> {
        let &(_, axis, [min, max]) = self.axes.iter().find(|it| it.0 == code)?;
        let share = ((value as f32 - min as f32) / (max as f32 - min as f32)).clamp(0.0, 1.0);
        let is_trigger = matches!(axis, Axis::LeftTrigger | Axis::RightTrigger);
        Some(GamepadEvent::Axis(axis, if is_trigger { share } else { share * 2.0 - 1.0 }))
    }
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    fn translated(layout: &Layout, kind: EventType, code: u16, value: i32) -> Vec<GamepadEvent> {
        layout.translate(InputEvent::new(kind.0, code, value)).into_iter().flatten().collect()
    }

    #[test]
    fn pads_with_different_drivers_give_the_same_events() {
        let wired = Layout::new(0x045e, &[(Abs::ABS_RX, [-32768, 32767]), (Abs::ABS_Z, [0, 255])]);
        let wireless =
            Layout::new(0x045e, &[(Abs::ABS_Z, [0, 65535]), (Abs::ABS_BRAKE, [0, 1023])]);
        let switches = Layout::new(0x057e, &[(Abs::ABS_RX, [-32767, 32767])]);
        let (axis, key) = (EventType::ABSOLUTE, EventType::KEY);
        let left = [GamepadEvent::Axis(Axis::RightX, -1.0)];
        assert_eq!(translated(&wired, axis, Abs::ABS_RX.0, -32768), left);
        assert_eq!(translated(&wireless, axis, Abs::ABS_Z.0, 0), left);
        let pulled = [GamepadEvent::Axis(Axis::LeftTrigger, 1.0)];
        assert_eq!(translated(&wired, axis, Abs::ABS_Z.0, 255), pulled);
        assert_eq!(translated(&wireless, axis, Abs::ABS_BRAKE.0, 1023), pulled);
        assert_eq!(translated(&switches, key, Key::BTN_TL2.0, 1), pulled);
        let west = [GamepadEvent::Button(GamepadButton::West, true)];
        assert_eq!(translated(&wired, key, Key::BTN_NORTH.0, 1), west);
        assert_eq!(translated(&switches, key, Key::BTN_WEST.0, 1), west);
        let up = [
            GamepadEvent::Button(GamepadButton::Up, true),
            GamepadEvent::Button(GamepadButton::Down, false),
        ];
        assert_eq!(translated(&wired, axis, Abs::ABS_HAT0Y.0, -1), up);
    }
}
