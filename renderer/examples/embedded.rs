//! An atlas that is compiled into the program, which then needs no files beside it.

use hitofude::motion::animate;
use hitofude::window::Window;
use hitofude::{Atlas, Files, Node, Scene};

fn main() -> Result<(), hitofude::RenderError> {
    let files = Files::new()
        .with_bytes("sheet.atlas", include_bytes!("../../assets/art/battle/sheet.atlas"))
        .with_bytes("sheet.png", include_bytes!("../../assets/art/battle/sheet.png"));
    // The atlas names its page, which is found among the same files.
    let sheet = Atlas::load_from(&files, "sheet.atlas")?;

    let mut scene = Scene::new();
    let flame = scene.add(scene.root(), Node::group().at(320.0, 180.0));
    scene.run(flame, animate(&sheet.animation("flame")?).forever());
    Window::new("Embedded", [640, 360]).run(scene, |_| {})
}
