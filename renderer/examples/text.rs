//! A title, a wrapped paragraph and a counter. Resize the window: they stay sharp.

use hitofude::window::Window;
use hitofude::{Align, Color, Node, Scene, Text};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let title = Text::new("一筆 Hitofude", 56.0)
        .with_color(Color::rgb(255, 210, 90))
        .with_outline(3.0, Color::rgb(120, 40, 20))
        .with_shadow([0.0, 5.0], Color::rgb(60, 60, 90));
    scene.add(root, Node::new(title).at(320.0, 70.0));
    let story =
        "勇者は「ここで、Excaliburを抜く。」と言った。Lines break where each language allows.";
    let story = Text::new(story, 22.0).with_width(360.0).with_align(Align::Center);
    scene.add(root, Node::new(story).at(320.0, 190.0));
    let counter = scene.add(root, Node::text("", 18.0).at(320.0, 310.0));
    Window::new("Text", [640, 360]).run(scene, |stage| {
        let line = format!("Frames: {}, draw calls: {}", stage.frames(), stage.stats().draw_calls);
        stage.scene.node_mut(counter).set_string(&line);
    })
}
