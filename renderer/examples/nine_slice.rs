//! A panel that stretches to the pointer while its corners keep their shape.

mod art;

use hitofude::window::Window;
use hitofude::{Atlas, NineSlice, Node, Scene, Vec2};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    // The atlas gives the insets.
    let panel = NineSlice::new(
        &Atlas::load_from(&art::files(), "battle/sheet.atlas")?.frame("panel")?,
        [400.0, 200.0],
    );
    let panel = scene.add(root, Node::new(panel).at(320.0, 180.0));
    Window::new("Nine-slice", [640, 360]).run(scene, |stage| {
        if let Some(pointer) = stage.input.pointer() {
            stage.scene.node_mut(panel).set_size((pointer - Vec2::new(320.0, 180.0)).abs() * 2.0);
        }
    })
}
