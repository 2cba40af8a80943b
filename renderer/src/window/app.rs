//! What a window calls in the application.

use super::Stage;

/// A game, for [`Window::run_app`](super::Window::run_app).
pub trait App {
    /// Advances by one fixed step. A frame may have none of these, or several.
    fn update(&mut self, stage: &mut Stage);

    /// Runs once before each frame is drawn, after that frame's updates. Place nodes between two
    /// steps here, with [`Stage::step_fraction`].
    fn before_draw(&mut self, _stage: &mut Stage) {}

    /// Runs once as the window closes, unless an error closed it. Save the game here.
    fn on_exit(&mut self, _stage: &mut Stage) {}
}
