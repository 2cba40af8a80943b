//! Rounded rectangles, arcs, paths, strokes and gradients. Hold the left button to zoom in on the pointer.

use hitofude::motion::{Ease, fill_to, rotate_by};
use hitofude::window::{MouseButton, Window};
use hitofude::{Camera, Cap, Color, Gradient, Join, Node, Scene, Shape, Stroke, Vec2};

const HEART: &str = "M0 46C-70 0-36-62 0-24C36-62 70 0 0 46Z M-14-4q0 16 14 22q14-6 14-22z";
const GOLD: Color = Color::rgb(255, 200, 70);
const ROSE: Color = Color::rgb(240, 70, 110);
const SKY: Color = Color::rgb(90, 190, 255);
const INK: Color = Color::rgb(20, 24, 44);

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let root = scene.root();
    let line = |width, color| Stroke::new(width, color).with_join(Join::Round).with_cap(Cap::Round);

    let sheen =
        Gradient::linear([0.0, -40.0], [0.0, 40.0], [(0.0, SKY), (1.0, Color::rgb(30, 70, 170))]);
    let card = Shape::rect([130.0, 80.0]).with_radii([28.0, 6.0, 28.0, 6.0]).with_fill(sheen);
    scene.add(root, Node::new(card.with_stroke(line(3.0, Color::WHITE))).at(95.0, 90.0));

    let shine =
        Gradient::radial([-15.0, -18.0], 70.0, [(0.0, Color::WHITE), (0.3, GOLD), (1.0, ROSE)]);
    scene.add(root, Node::new(Shape::circle(48.0).with_fill(shine)).at(250.0, 90.0));

    let heart = Shape::path(HEART)?.with_fill(ROSE).with_stroke(line(4.0, Color::WHITE));
    scene.add(root, Node::new(heart).at(390.0, 90.0));

    let points =
        (0..5_u8).map(|point| Vec2::from_angle(f32::from(point) * 144_f32.to_radians()) * 52.0);
    let star = Shape::polygon(points)?.with_stroke(Stroke::new(8.0, GOLD.with_alpha(170)));
    let star = scene.add(root, Node::new(star).at(540.0, 90.0));
    scene.run(star, rotate_by(1.0, 0.3).forever());

    scene.add(root, Node::new(Shape::circle(44.0).with_stroke(line(14.0, INK))).at(95.0, 250.0));
    for (x, dial) in [
        (95.0, Shape::circle(44.0).with_stroke(line(9.0, SKY))),
        (230.0, Shape::circle(50.0).with_fill(GOLD)),
    ] {
        let dial = scene.add(root, Node::new(dial).at(x, 250.0));
        scene.run(dial, fill_to(2.0, 0.1).then(fill_to(2.0, 1.0)).ease(Ease::SineInOut).forever());
    }

    let bar = |color| {
        Shape::rect([280.0, 22.0]).with_radius(11.0).with_anchor([0.0, 0.5]).with_fill(color)
    };
    let track = scene.add(root, Node::new(bar(INK)).at(320.0, 210.0));
    let health = scene.add(track, Node::new(bar(ROSE)));
    let wave = Shape::path("M0 0q35-60 70 0t70 0t70 0t70 0")?.with_stroke(line(6.0, SKY));
    scene.add(root, Node::new(wave).at(320.0, 285.0));

    let camera = Camera::new([640.0, 360.0]).with_background(Color::rgb(44, 52, 84));
    Window::new("Shapes", [640, 360]).with_camera(camera).run(scene, |stage| {
        let width = 160.0 + 120.0 * stage.scene.seconds().sin() as f32;
        stage.scene.node_mut(health).set_size([width, 22.0]);
        match stage.input.pointer().filter(|_| stage.input.button_down(MouseButton::Left)) {
            Some(pointer) => stage.camera.set_center(pointer).set_zoom(12.0),
            None => stage.camera.set_center([320.0, 180.0]).set_zoom(1.0),
        };
    })
}
