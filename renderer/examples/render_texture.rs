//! One small scene, drawn once a frame and shown on three sprites.

use hitofude::motion::rotate_by;
use hitofude::window::Window;
use hitofude::{Color, Node, Scene};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let mut inner = Scene::new();
    let hub =
        inner.add(inner.root(), Node::rect([150.0, 40.0], Color::rgb(240, 90, 80)).at(80.0, 80.0));
    inner.add(hub, Node::rect([40.0, 150.0], Color::rgb(80, 160, 240)));
    inner.run(hub, rotate_by(4.0, std::f32::consts::TAU).forever());

    // Faded through a texture, the red bar does not show through the blue one.
    let cross = scene.add_render_texture("cross", [160, 160], inner)?;
    for (x, opacity) in [(130.0, 1.0), (320.0, 0.6), (510.0, 0.3)] {
        scene.add(root, Node::sprite(&cross).at(x, 180.0).with_opacity(opacity));
    }
    Window::new("Render texture", [640, 360]).run(scene, |_| {})
}
