//! From the keyboard and the mouse to one tick's input.

use hitofude::window::{KeyCode, MouseButton, Stage};
use hitofude_shooter_sim::{Input, PIXEL, Point, Santa, Stride, Throw};

/// A click this many ticks before the cooldown ends still throws, as soon as it can.
const EARLY_CLICK: u8 = 10;

#[derive(Default)]
pub struct Controls {
    waiting: Option<Throw>,
    /// The button is still down from a click on the menu.
    pub spent: bool,
}

impl Controls {
    pub fn read(&mut self, stage: &Stage, santa: &Santa) -> Input {
        let input = &stage.input;
        let any = |keys: [KeyCode; 2]| keys.into_iter().any(|key| input.key_down(key));
        let stride = match (
            any([KeyCode::KeyW, KeyCode::ArrowUp]),
            any([KeyCode::KeyS, KeyCode::ArrowDown]),
        ) {
            (true, false) => Stride::Up,
            (false, true) => Stride::Down,
            _ => Stride::Stand,
        };

        let (down, pressed) =
            (input.button_down(MouseButton::Left), input.button_pressed(MouseButton::Left));
        self.spent &= down && !pressed;
        // The step counts the cooldown down before it looks at the input.
        let ready = santa.cooldown <= 1;
        let wanted = down && ready && !self.spent || pressed && santa.cooldown <= EARLY_CLICK;
        if let Some(pointer) = input.pointer().filter(|_| wanted) {
            let target = stage.camera.screen_to_world(pointer) * PIXEL as f32;
            let target = Point { x: target.x as i32, y: target.y as i32 };
            self.waiting = Some(Throw { target, view_delay: 0 });
        }
        Input { stride, throw: self.waiting.take_if(|_| ready) }
    }
}
