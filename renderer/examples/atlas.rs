//! A frame and an animation from an atlas.

mod art;

use hitofude::motion::animate;
use hitofude::window::Window;
use hitofude::{Atlas, Node, Scene};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let sheet = Atlas::load_from(&art::files(), "battle/sheet.atlas")?;
    scene.add(root, Node::sprite(sheet.frame("panel")?).at(220.0, 180.0));
    let flame = scene.add(root, Node::group().at(420.0, 180.0));
    scene.run(flame, animate(&sheet.animation("flame")?).forever());
    Window::new("Atlas", [640, 360]).run(scene, |_| {})
}
