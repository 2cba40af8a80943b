//! A scene with a hitch every two seconds. F3 finds it on the page of worst frames, and Ctrl+F3 pauses in the frame debugger.

use hitofude::window::Window;
use hitofude::{Color, Effect, Image, Node, Scene, Text, Vec2};
use hitofude_assets::duel::BOX;

fn main() -> Result<(), hitofude::RenderError> {
    let (mut scene, parcel) = (Scene::new(), Image::decode(BOX.name, BOX.bytes)?);
    let ring = scene.add(scene.root(), Node::group().named("ring").at(700.0, 270.0));
    for angle in (0..12_u8).map(|at| (30.0 * f32::from(at)).to_radians()) {
        let place = Vec2::from_angle(angle) * 150.0;
        scene.add(ring, Node::sprite(&parcel).named("parcel").with_position(place));
    }
    let hint = Node::new(Text::new("F3, or Ctrl+F3", 28.0)).named("hint").at(700.0, 270.0);
    scene.add(
        scene.root(),
        hint.with_layer([Effect::shadow([0.0, 0.0], 6.0, Color::rgb(255, 120, 0))]),
    );

    let mut snow = None;
    Window::new("Profiler", [960, 540]).run(scene, move |stage| {
        let (seconds, scene) = (stage.steps() as f32 / 60.0, &mut stage.scene);
        scene.node_mut(ring).set_rotation(0.4 * seconds);
        // This is the fault: the snow is made anew, where moving its group would do.
        if stage.steps() % 120 == 0 {
            let scene = &mut stage.scene;
            let group = scene.add(scene.root(), Node::group().named("snow").with_z(-1));
            snow.replace(group).map(|before| scene.remove(before));
            for flake in (0..20_000_u16).map(f32::from) {
                let place =
                    (Vec2::new(0.754_877, 0.569_84) * flake).fract() * Vec2::new(960.0, 540.0);
                scene.add(
                    group,
                    Node::rect([1.0; 2], Color::rgb(90, 100, 140)).with_position(place),
                );
            }
        }
    })
}
