//! Pixel art in a window that scales by whole numbers. Space steps through three ways to draw it.

use hitofude::motion::{Ease, move_by, rotate_by};
use hitofude::window::{KeyCode, Window};
use hitofude::{Camera, Color, Filter, Image, Node, Scene, Sprite};

const SCREEN: [f32; 2] = [320.0, 180.0];

/// Each has a name, a filter, whether the camera has a low resolution, and a zoom.
const MODES: [(&str, Filter, bool, f32); 3] = [
    ("Low resolution, with a smooth camera", Filter::Nearest, true, 1.0),
    ("Snapped to the window's pixels", Filter::Nearest, false, 1.0),
    ("Sharp, at a zoom of 1.15", Filter::Sharp, false, 1.15),
];

fn main() -> Result<(), hitofude::RenderError> {
    let backdrop = Image::decode("backdrop", include_bytes!("platformer/art/backdrop.png"))?;
    let hero = Image::decode("hero", include_bytes!("platformer/art/hero.png"))?;
    let hero = Node::sprite(Sprite::from(hero).with_region(0, 0, 36, 36));
    let gem = Node::sprite(Image::decode("gem", include_bytes!("platformer/art/gem.png"))?);

    let mut scene = Scene::new();
    let root = scene.root();
    scene.add(
        root,
        Node::sprite(Sprite::from(backdrop).with_size([800.0, 400.0]).with_repeat(true)),
    );
    let walker = scene.add(root, hero.clone().at(-110.0, 20.0));
    scene.run(
        walker,
        move_by(3.0, [50.0, 0.0]).then(move_by(3.0, [-50.0, 0.0])).ease(Ease::SineInOut).forever(),
    );
    for node in [hero.at(0.0, 20.0), gem.at(80.0, 20.0).with_scale([2.0, 2.0])] {
        let node = scene.add(root, node);
        scene.run(node, rotate_by(1.0, 0.5).forever());
    }

    // The label has a scene of its own, so that it keeps the window's full resolution.
    let mut hud = Scene::new();
    let label = hud.add(hud.root(), Node::text("", 10.0).at(160.0, 16.0));
    let (mut hud, mut mode) = (Some(hud), 0);
    Window::new("Pixel art", [320, 180]).with_whole_scale(true).run(scene, |stage| {
        if let Some(hud) = hud.take() {
            stage.overlay = Some((hud, Camera::new(SCREEN).with_background(Color::TRANSPARENT)));
        }
        mode = (mode + usize::from(stage.input.key_pressed(KeyCode::Space))) % MODES.len();
        let (name, filter, low_resolution, zoom) = MODES[mode];
        stage.scene.set_default_filter(filter);
        stage
            .camera
            .set_low_resolution(low_resolution)
            .set_snap(filter == Filter::Nearest)
            .set_zoom(zoom);
        stage.camera.set_center([(stage.scene.seconds() * 0.3).sin() as f32 * 20.0, 0.0]);
        stage.overlay.iter_mut().for_each(|(hud, _)| _ = hud.node_mut(label).set_string(name));
    })
}
