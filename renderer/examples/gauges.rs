//! A scrolling background, gauges and cooldowns with a fill, and a nine-slice that tiles.

use hitofude::motion::{fill_to, scroll_by};
use hitofude::window::Window;
use hitofude::{Camera, Color, FillDirection, Image, NineSlice, Node, Scene, Sprite};
use hitofude_assets::duel::{BOX, CROWN, SPARKLE, TREE};
use hitofude_assets::ricochet::BLOCK;

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let sky = Sprite::from(Image::decode(SPARKLE.name, SPARKLE.bytes)?).with_size([640.0, 360.0]);
    let sky =
        Node::sprite(sky.with_repeat(true)).at(320.0, 180.0).with_tint(Color::rgb(24, 32, 70));
    let sky = scene.add(root, sky);
    scene.run(sky, scroll_by(1.0, [-20.0, 12.0]).forever());

    for (x, art, direction) in [
        (90.0, TREE, FillDirection::Up),
        (240.0, CROWN, FillDirection::Right),
        (390.0, BOX, FillDirection::Clockwise),
        (540.0, BOX, FillDirection::Counterclockwise),
    ] {
        let sprite = Sprite::from(Image::decode(art.name, art.bytes)?);
        scene.add(
            root,
            Node::sprite(&sprite)
                .at(x, 115.0)
                .with_saturation(0.0)
                .with_tint(Color::rgb(110, 110, 110)),
        );
        let gauge = scene.add(root, Node::sprite(sprite.with_fill(direction, 0.0)).at(x, 115.0));
        scene.run(gauge, fill_to(4.0, 1.0).then(fill_to(0.3, 0.0)).forever());
    }

    let panel = NineSlice::new(&Image::decode(BLOCK.name, BLOCK.bytes)?, [280.0, 100.0]);
    scene.add(root, Node::new(panel.clone()).at(165.0, 290.0));
    scene.add(root, Node::new(panel.with_repeat(true)).at(475.0, 290.0));
    let camera = Camera::new([640.0, 360.0]).with_background(Color::rgb(44, 52, 84));
    Window::new("Gauges", [640, 360]).with_camera(camera).run(scene, |_| {})
}
