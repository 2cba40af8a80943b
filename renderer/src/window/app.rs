//! What a window calls in the application.

use winit::event::{DeviceEvent, WindowEvent};

use super::{Stage, WindowFrame};

/// A game, for [`Window::run_app`](super::Window::run_app).
pub trait App {
    /// Advances by one fixed step. A frame may have none of these, or several.
    fn update(&mut self, stage: &mut Stage);

    /// Runs once when the window has opened, before the first update. Set up the overlay and further cameras here.
    fn on_start(&mut self, _stage: &mut Stage) {}

    /// Runs once before each frame is drawn, after that frame's updates. To place nodes between two
    /// steps yourself, use [`Stage::step_fraction`] here.
    fn before_draw(&mut self, _stage: &mut Stage) {}

    /// Draws into the window before the scene is drawn. It shows where the camera's background is transparent.
    fn draw_behind(&mut self, _stage: &mut Stage, _frame: &mut WindowFrame<'_>) {}

    /// Draws into the window after all the cameras and the overlay.
    fn draw_over(&mut self, _stage: &mut Stage, _frame: &mut WindowFrame<'_>) {}

    /// Sees each of winit's events for the window first. Return true to take it: a press, a touch, scrolling or
    /// typing is then hidden from [`Stage::input`], and a request to close the window is ignored.
    fn on_event(&mut self, _stage: &mut Stage, _event: &WindowEvent) -> bool {
        false
    }

    /// Sees each of winit's raw events from devices, such as the mouse's motion while the cursor is grabbed.
    fn on_device_event(&mut self, _stage: &mut Stage, _event: &DeviceEvent) {}

    /// Runs when the [device](Stage::device) has changed, because the old one was lost. Drop all that you made with
    /// the old one, since Direct3D 12 does not give the GPU back until then.
    fn on_new_device(&mut self, _stage: &mut Stage) {}

    /// Runs once as the window closes, unless an error closed it. Save the game here, since after Cmd+Q on
    /// macOS the process ends without returning from `run_app`.
    fn on_exit(&mut self, _stage: &mut Stage) {}
}
