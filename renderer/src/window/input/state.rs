//! All the input devices together.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{UVec2, Vec2};
use winit::event::{MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::gamepad::{Gamepad, GamepadEvent, Gamepads};
use super::switches::Switches;
use super::touch::Touch;
use super::typing::{Typed, Typing};
use crate::target::Letterbox;

/// Touchpads scroll in pixels; this many logical ones make a line.
const PIXELS_A_LINE: f32 = 40.0;

/// The keyboard, the mouse, touches and gamepads.
///
/// Each press and release is seen by exactly one update, however short it was and whatever the
/// frame rate. Keys are physical: [`KeyCode::KeyW`] is where W lies on a US keyboard. Everything is
/// released when the window loses the focus.
#[derive(Debug)]
pub struct Input {
    keys: Switches<KeyCode>,
    buttons: Switches<MouseButton>,
    /// In the window's physical pixels, so that it stays right when the letterbox changes.
    pointer: Option<Vec2>,
    outside: bool,
    scroll: Vec2,
    typing: Typing,
    /// In physical pixels too.
    touches: Vec<Touch>,
    gamepads: Gamepads,
    wants_gamepads: AtomicBool,
    dropped_files: Vec<PathBuf>,
    pub(in crate::window) letterbox: Letterbox,
    pub(in crate::window) scale_factor: f32,
}

impl Input {
    pub(in crate::window) fn new(letterbox: Letterbox) -> Self {
        Self {
            keys: Switches::new(),
            buttons: Switches::new(),
            pointer: None,
            outside: false,
            scroll: Vec2::ZERO,
            typing: Typing::default(),
            touches: Vec::new(),
            gamepads: Gamepads::default(),
            wants_gamepads: AtomicBool::new(false),
            dropped_files: Vec::new(),
            letterbox,
            scale_factor: 1.0,
        }
    }

    /// Whether `key` is held, or was tapped since the last update.
    pub fn key_down(&self, key: KeyCode) -> bool {
        self.keys.is_down(key)
    }

    /// Whether `key` went down since the last update. Auto-repeat does not count.
    pub fn key_pressed(&self, key: KeyCode) -> bool {
        self.keys.pressed.contains(&key)
    }

    /// Whether `key` came up since the last update.
    pub fn key_released(&self, key: KeyCode) -> bool {
        self.keys.released.contains(&key)
    }

    /// Whether `button` is held, or was clicked since the last update.
    pub fn button_down(&self, button: MouseButton) -> bool {
        self.buttons.is_down(button)
    }

    /// Whether `button` went down since the last update.
    pub fn button_pressed(&self, button: MouseButton) -> bool {
        self.buttons.pressed.contains(&button)
    }

    /// Whether `button` came up since the last update.
    pub fn button_released(&self, button: MouseButton) -> bool {
        self.buttons.released.contains(&button)
    }

    /// The pointer in screen coordinates; `None` while it is outside the window with no button down.
    ///
    /// Over a black bar it lies outside the screen. [`Camera::screen_to_world`](crate::Camera::screen_to_world)
    /// takes it into the world.
    pub fn pointer(&self) -> Option<Vec2> {
        let in_use = !self.buttons.held.is_empty() || !self.buttons.pressed.is_empty();
        self.pointer
            .filter(|_| !self.outside || in_use)
            .map(|pointer| self.letterbox.to_screen(pointer))
    }

    /// Lines scrolled since the last update. Turning the wheel away from you gives a positive y.
    pub fn scroll(&self) -> Vec2 {
        self.scroll
    }

    /// What was typed since the last update, in order, by the keyboard's layout and with auto-repeat.
    ///
    /// While a field is being edited, let an input method in with `stage.window().set_ime_allowed(true)`.
    pub fn typed(&self) -> &[Typed] {
        &self.typing.typed
    }

    /// The word that an input method has not yet finished. Show it at the caret.
    pub fn composition(&self) -> &str {
        &self.typing.composition
    }

    /// The fingers on the screen, and those that were lifted since the last update. The first one is also the
    /// [pointer](Self::pointer) and its left button.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        self.touches.iter().map(|it| it.on_screen(self.letterbox))
    }

    /// The gamepads, in the order that they were connected. The first call starts to look for them.
    pub fn gamepads(&self) -> &[Gamepad] {
        self.wants_gamepads.store(true, Ordering::Relaxed);
        &self.gamepads.all
    }

    /// The gamepad that was used last. If none is connected, it is one on which nothing happens.
    pub fn gamepad(&self) -> &Gamepad {
        self.wants_gamepads.store(true, Ordering::Relaxed);
        self.gamepads.latest()
    }

    /// The files that were dropped on the window since the last update. Wayland and browsers report none.
    pub fn dropped_files(&self) -> &[PathBuf] {
        &self.dropped_files
    }
}

impl Input {
    /// Of an event that the application has taken, only what ends counts, so that nothing stays held.
    pub(in crate::window) fn handle(&mut self, event: &WindowEvent, is_taken: bool) {
        match event {
            // Synthetic presses report keys that were down before the focus came, as in Alt+Tab.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                let is_ours = !is_taken && !self.typing.takes(&event.logical_key);
                if let PhysicalKey::Code(key) = event.physical_key {
                    self.keys.set(key, event.state.is_pressed() && is_ours);
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.buttons.set(*button, state.is_pressed() && !is_taken)
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(Vec2::new(position.x as f32, position.y as f32));
            }
            WindowEvent::CursorEntered { .. } => self.outside = false,
            WindowEvent::CursorLeft { .. } => self.outside = true,
            WindowEvent::MouseWheel { delta, .. } if !is_taken => {
                self.scroll += match *delta {
                    MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
                    MouseScrollDelta::PixelDelta(by) => {
                        Vec2::new(by.x as f32, by.y as f32) / (PIXELS_A_LINE * self.scale_factor)
                    }
                };
            }
            WindowEvent::Touch(touch) if !is_taken || touch.phase != TouchPhase::Started => {
                if let Some(first) =
                    Touch::follow(&mut self.touches, touch).filter(|it| it.is_pointer())
                {
                    self.pointer = Some(first.position());
                    self.buttons.set(MouseButton::Left, !first.has_ended());
                }
            }
            WindowEvent::DroppedFile(path) if !is_taken => self.dropped_files.push(path.clone()),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale_factor = *scale_factor as f32
            }
            WindowEvent::Focused(has_focus) => {
                self.gamepads.set_focus(*has_focus);
                if !has_focus {
                    self.keys.release_all();
                    self.buttons.release_all();
                    self.touches.iter_mut().for_each(Touch::end);
                }
            }
            _ => {}
        }
        let typed = self.typing.typed.len();
        self.typing.handle(event);
        if is_taken {
            self.typing.typed.truncate(typed);
        }
    }

    /// Another one with nothing held, whose pointer is in physical pixels.
    pub(in crate::window) fn fork(&self) -> Self {
        Self { pointer: self.pointer, ..Self::new(Letterbox::fit(Vec2::ONE, UVec2::ONE, false)) }
    }

    pub(in crate::window) fn wants_gamepads(&self) -> bool {
        self.wants_gamepads.load(Ordering::Relaxed)
    }

    pub(in crate::window) fn handle_gamepad(&mut self, id: u32, event: GamepadEvent) {
        self.gamepads.handle(id, event);
    }

    /// Forgets what the update that just ran has seen.
    pub(in crate::window) fn end_step(&mut self) {
        self.keys.end_step();
        self.buttons.end_step();
        self.scroll = Vec2::ZERO;
        self.typing.typed.clear();
        self.touches.retain_mut(Touch::end_step);
        self.gamepads.end_step();
        self.dropped_files.clear();
    }
}

#[cfg(test)]
mod tests {
    use hitofude_scene::{Camera, Color, Node, Scene};
    use winit::event::{DeviceId, ElementState};

    use super::*;

    const SCREEN: Vec2 = Vec2::new(640.0, 360.0);

    fn input() -> Input {
        Input::new(Letterbox::fit(SCREEN, SCREEN.as_uvec2(), false))
    }

    fn left_button(state: ElementState) -> WindowEvent {
        WindowEvent::MouseInput { device_id: DeviceId::dummy(), state, button: MouseButton::Left }
    }

    #[test]
    fn a_click_between_two_updates_is_seen_by_exactly_one() {
        let mut input = input();
        input.handle(&left_button(ElementState::Pressed), false);
        input.handle(&left_button(ElementState::Released), false);
        let state = |input: &Input| {
            [Input::button_down, Input::button_pressed, Input::button_released]
                .map(|ask| ask(input, MouseButton::Left))
        };
        assert_eq!(state(&input), [true; 3]);
        input.end_step();
        assert_eq!(state(&input), [false; 3]);
    }

    #[test]
    fn a_press_that_the_application_takes_is_hidden_and_a_release_is_not() {
        let mut input = input();
        input.handle(&left_button(ElementState::Pressed), true);
        assert!(!input.button_down(MouseButton::Left));
        input.handle(&left_button(ElementState::Pressed), false);
        input.handle(&left_button(ElementState::Released), true);
        assert!(input.button_released(MouseButton::Left));
    }

    #[test]
    fn a_touchpad_scrolls_as_far_on_any_display() {
        for factor in [1.0, 2.0] {
            let mut input = Input { scale_factor: factor, ..input() };
            let delta = MouseScrollDelta::PixelDelta((0.0, 80.0 * f64::from(factor)).into());
            input.handle(
                &WindowEvent::MouseWheel {
                    device_id: DeviceId::dummy(),
                    delta,
                    phase: TouchPhase::Moved,
                },
                false,
            );
            assert_eq!(input.scroll(), Vec2::new(0.0, 2.0));
        }
    }

    #[test]
    fn each_finger_is_followed_and_the_first_is_the_pointer() {
        let mut input = Input::new(Letterbox::fit(SCREEN, SCREEN.as_uvec2() * 2, false));
        let touch = |input: &mut Input, id, phase, x: f64| {
            let (device_id, location) = (DeviceId::dummy(), (x, 0.0).into());
            input.handle(
                &WindowEvent::Touch(winit::event::Touch {
                    device_id,
                    phase,
                    location,
                    force: None,
                    id,
                }),
                false,
            );
        };
        let seen = |input: &Input| {
            Vec::from_iter(
                input.touches().map(|it| (it.id(), it.position().x, it.is_new(), it.has_ended())),
            )
        };
        touch(&mut input, 7, TouchPhase::Started, 20.0);
        touch(&mut input, 8, TouchPhase::Started, 100.0);
        touch(&mut input, 8, TouchPhase::Ended, 120.0);
        assert_eq!(seen(&input), [(7, 10.0, true, false), (8, 60.0, true, true)]);
        assert!(
            input.button_pressed(MouseButton::Left) && !input.button_released(MouseButton::Left)
        );
        input.end_step();
        touch(&mut input, 7, TouchPhase::Cancelled, 40.0);
        assert_eq!(seen(&input), [(7, 20.0, false, true)]);
        assert_eq!(
            (input.pointer(), input.button_released(MouseButton::Left)),
            (Some(Vec2::new(20.0, 0.0)), true)
        );
    }

    #[test]
    fn losing_the_focus_releases_everything() {
        let mut input = input();
        input.keys.set(KeyCode::KeyW, true);
        input.end_step();
        assert!(input.key_down(KeyCode::KeyW) && !input.key_pressed(KeyCode::KeyW));
        input.handle(&WindowEvent::Focused(false), false);
        assert!(!input.key_down(KeyCode::KeyW) && input.key_released(KeyCode::KeyW));
    }

    #[test]
    fn a_click_hits_the_same_node_when_the_scale_factor_changes() {
        let mut scene = Scene::new();
        let button = scene.add(scene.root(), Node::rect([4.0, 4.0], Color::WHITE).at(100.0, 300.0));
        let mut input = input();
        // The window is 800 × 360 logical pixels, so the button is 80 further right in it.
        for factor in [1.0, 1.25, 2.0, 1.0] {
            input.letterbox =
                Letterbox::fit(SCREEN, (UVec2::new(800, 360).as_vec2() * factor).as_uvec2(), false);
            let position = (f64::from(181.0 * factor), f64::from(299.0 * factor)).into();
            input.handle(
                &WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position },
                false,
            );
            let world = Camera::new(SCREEN).screen_to_world(input.pointer().unwrap());
            let local = scene.node(button).unwrap().world_to_local(world).unwrap();
            assert!(local.abs_diff_eq(Vec2::new(1.0, -1.0), 1e-3), "{local} at {factor}");
        }
    }
}
