//! Which part of the field is on the screen. The view draws by it, and the controls aim by it.

use hitofude_shooter_net::Frame;
use hitofude_shooter_sim::rules::SCREEN;

/// The field's x at the screen's left edge. The view centres on the player, but stops at the ends
/// of the field.
pub fn scroll(frame: &Frame) -> f32 {
    let [width, _] = SCREEN.to_pixels();
    let room = frame.world.mode.field_size().to_pixels()[0] - width;
    (frame.positions[frame.seat][0] - width / 2.0).clamp(0.0, room)
}
