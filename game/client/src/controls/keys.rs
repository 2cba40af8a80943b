//! The movement keys, which are the same in every mode.

use hitofude::window::{Input, KeyCode};
use hitofude_shooter_sim::WalkDirection;

/// The direction that the held WASD or arrow keys point in.
pub(super) fn held_direction(input: &Input) -> WalkDirection {
    let axis = |less: [KeyCode; 2], more: [KeyCode; 2]| {
        let any = |keys: [KeyCode; 2]| i32::from(keys.into_iter().any(|key| input.key_down(key)));
        any(more) - any(less)
    };
    WalkDirection::new(
        axis([KeyCode::KeyA, KeyCode::ArrowLeft], [KeyCode::KeyD, KeyCode::ArrowRight]),
        axis([KeyCode::KeyW, KeyCode::ArrowUp], [KeyCode::KeyS, KeyCode::ArrowDown]),
    )
}
