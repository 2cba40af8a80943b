//! The keyboard and the mouse, as seen from one fixed step.

use glam::Vec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::typing::{Typed, Typing};
use crate::target::Letterbox;

/// Touchpads scroll in pixels; this many make a line.
const PIXELS_A_LINE: f32 = 40.0;

/// The keyboard and the mouse.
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
    pub(super) letterbox: Letterbox,
}

impl Input {
    pub(super) fn new(letterbox: Letterbox) -> Self {
        Self {
            keys: Switches::new(),
            buttons: Switches::new(),
            pointer: None,
            outside: false,
            scroll: Vec2::ZERO,
            typing: Typing::default(),
            letterbox,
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

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        self.typing.handle(event);
        match event {
            // Synthetic presses report keys that were down before the focus came, as in Alt+Tab.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    self.keys.set(key, event.state.is_pressed());
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.buttons.set(*button, state.is_pressed())
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(Vec2::new(position.x as f32, position.y as f32));
            }
            WindowEvent::CursorEntered { .. } => self.outside = false,
            WindowEvent::CursorLeft { .. } => self.outside = true,
            WindowEvent::MouseWheel { delta, .. } => {
                self.scroll += match *delta {
                    MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
                    MouseScrollDelta::PixelDelta(by) => {
                        Vec2::new(by.x as f32, by.y as f32) / PIXELS_A_LINE
                    }
                };
            }
            WindowEvent::Focused(false) => {
                self.keys.release_all();
                self.buttons.release_all();
            }
            _ => {}
        }
    }

    /// Forgets what the update that just ran has seen.
    pub(super) fn end_step(&mut self) {
        self.keys.end_step();
        self.buttons.end_step();
        self.scroll = Vec2::ZERO;
        self.typing.typed.clear();
    }
}

/// Keys or buttons. Only a few are ever down, so lists beat sets.
#[derive(Debug)]
struct Switches<T> {
    held: Vec<T>,
    pressed: Vec<T>,
    released: Vec<T>,
}

impl<T: Copy + PartialEq> Switches<T> {
    fn new() -> Self {
        Self { held: Vec::new(), pressed: Vec::new(), released: Vec::new() }
    }

    fn is_down(&self, switch: T) -> bool {
        self.held.contains(&switch) || self.pressed.contains(&switch)
    }

    fn set(&mut self, switch: T, down: bool) {
        match self.held.iter().position(|&held| held == switch) {
            None if down => {
                self.held.push(switch);
                self.pressed.push(switch);
            }
            Some(index) if !down => self.released.push(self.held.swap_remove(index)),
            _ => {}
        }
    }

    fn release_all(&mut self) {
        self.released.append(&mut self.held);
    }

    fn end_step(&mut self) {
        self.pressed.clear();
        self.released.clear();
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;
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
        input.handle(&left_button(ElementState::Pressed));
        input.handle(&left_button(ElementState::Released));
        let state = |input: &Input| {
            [Input::button_down, Input::button_pressed, Input::button_released]
                .map(|ask| ask(input, MouseButton::Left))
        };
        assert_eq!(state(&input), [true; 3]);
        input.end_step();
        assert_eq!(state(&input), [false; 3]);
    }

    #[test]
    fn losing_the_focus_releases_everything() {
        let mut input = input();
        input.keys.set(KeyCode::KeyW, true);
        input.end_step();
        assert!(input.key_down(KeyCode::KeyW) && !input.key_pressed(KeyCode::KeyW));
        input.handle(&WindowEvent::Focused(false));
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
            input.handle(&WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position });
            let world = Camera::new(SCREEN).screen_to_world(input.pointer().unwrap());
            let local = scene.node(button).unwrap().world_to_local(world).unwrap();
            assert!(local.abs_diff_eq(Vec2::new(1.0, -1.0), 1e-3), "{local} at {factor}");
        }
    }
}
