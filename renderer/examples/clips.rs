//! A list that scrolls inside a tilted clip, and a picture behind a round mask.

mod art;

use hitofude::motion::{Ease, move_by};
use hitofude::window::Window;
use hitofude::{Atlas, Color, Image, Node, Rect, Scene, Sprite};
use hitofude_assets::duel::MOUNTAINS;

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let sway = |by: [f32; 2]| {
        move_by(2.0, by).then(move_by(2.0, by.map(|it| -it))).ease(Ease::SineInOut).forever()
    };
    let window =
        Node::rect([200.0, 240.0], Color::rgb(40, 50, 90)).at(160.0, 180.0).with_rotation(-0.1);
    let window = scene.add(root, window.with_clip(Rect::new(-100.0, -120.0, 200.0, 240.0)));
    let list = scene.add(window, Node::group());
    for row in 0..20_u8 {
        scene.add(
            list,
            Node::text(format!("Item {row}"), 24.0).at(0.0, f32::from(row) * 34.0 - 100.0),
        );
    }
    scene.run(list, sway([0.0, -440.0]));

    let circle =
        Sprite::from(Atlas::load_from(&art::files(), "battle/sheet.atlas")?.frame("circle")?)
            .with_size([240.0, 240.0]);
    let porthole = Node::rect([240.0, 240.0], Color::rgb(230, 170, 140)).with_mask(circle);
    let porthole = scene.add(root, porthole.at(460.0, 180.0));
    let view = scene.add(
        porthole,
        Node::sprite(Image::decode(MOUNTAINS.name, MOUNTAINS.bytes)?).at(200.0, 30.0),
    );
    scene.run(view, sway([-400.0, 0.0]));
    Window::new("Clips and masks", [640, 360]).run(scene, |_| {})
}
