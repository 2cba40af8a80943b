//! Squares that bounce in. Click one, and it spins away.

use hitofude::motion::{Ease, delay, fade_out, move_by, remove, rotate_by};
use hitofude::window::{MouseButton, Window};
use hitofude::{Color, Node, Scene};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    for index in 0..7_u8 {
        let (color, place) = (Color::rgb(250 - 30 * index, 120, 40 + 30 * index), f32::from(index));
        let square =
            scene.add(root, Node::rect([60.0, 60.0], color).at(80.0 + 80.0 * place, -40.0));
        scene
            .run(square, delay(0.1 * place).then(move_by(1.2, [0.0, 260.0]).ease(Ease::BounceOut)));
    }
    Window::new("Actions", [640, 360]).run(scene, |stage| {
        if stage.input.button_pressed(MouseButton::Left)
            && let Some(square) = stage.pick()
        {
            stage.scene.run(square, rotate_by(0.5, 6.0).with(fade_out(0.5)).then(remove()));
        }
    })
}
