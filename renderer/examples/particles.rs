//! A fountain that follows the pointer, a vortex in radius mode, and a firework made of bursts and curves.

use hitofude::glam::Vec4;
use hitofude::window::Window;
use hitofude::{Burst, Color, Emitter, Node, Orbit, Scene, Spread, Vec2};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let mut sparks = Emitter::default();
    (sparks.additive, sparks.rate, sparks.life) = (true, 300.0, Spread::new(1.5, 0.4));
    (sparks.angle, sparks.speed) = (Spread::new(-1.57, 0.3), Spread::new(300.0, 60.0));
    (sparks.gravity, sparks.start_color) =
        (Vec2::new(0.0, 320.0), Vec4::new(1.0, 0.5, 0.1, 1.0).into());
    let fountain = scene.add(root, Node::new(sparks.clone()).at(180.0, 300.0));

    let mut inwards = Orbit::new(Spread::new(120.0, 15.0), 4.0);
    inwards.end_radius = Some(0.0.into());
    (sparks.orbit, sparks.start_color) = (Some(inwards), Vec4::new(0.2, 0.5, 1.0, 1.0).into());
    scene.add(root, Node::new(sparks).at(460.0, 180.0));

    let mut firework = Emitter::default();
    (firework.rate, firework.bursts) = (0.0, vec![Burst::new(0.0, 150).with_every(1.5)]);
    (firework.speed, firework.gravity) = (Spread::new(70.0, 15.0), Vec2::new(0.0, 40.0));
    firework.size_curve = vec![(0.0, 0.2), (0.2, 1.0), (1.0, 0.3)];
    firework.color_curve = vec![(0.1, Color::WHITE), (0.5, Color::rgb(80, 255, 120))];
    scene.add(root, Node::new(firework).at(320.0, 80.0));
    Window::new("Particles", [640, 360]).run(scene, |stage| {
        if let Some(pointer) = stage.input.pointer() {
            stage.scene.node_mut(fountain).set_position(pointer);
        }
    })
}
