//! A sprite in a window. It spins, and follows the pointer.

use hitofude::window::Window;
use hitofude::{Image, Node, RenderError, Scene};
use hitofude_assets::duel::CROWN;

fn main() -> Result<(), RenderError> {
    let mut scene = Scene::new();
    let image = Image::decode(CROWN.name, CROWN.bytes)?;
    let crown = scene.add(scene.root(), Node::sprite(image).at(320.0, 180.0));
    Window::new("Hitofude", [640, 360]).run(scene, |stage| {
        let angle = stage.steps() as f32 * stage.step_seconds();
        stage.scene.node_mut(crown).set_rotation(angle);
        if let Some(pointer) = stage.input.pointer() {
            stage.scene.node_mut(crown).set_position(pointer);
        }
    })
}
