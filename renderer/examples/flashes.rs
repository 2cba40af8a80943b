//! Hit flashes, greying out, multiplied shadows and screened glows, all in one draw call. A click hits a
//! sack and shakes the camera.

use hitofude::motion::{delay, flash, saturate_to};
use hitofude::window::{MouseButton, Window};
use hitofude::{Blend, Camera, Color, Image, Node, Scene, Shape, Vec2};
use hitofude_assets::duel::{GLOW, SACK};

fn main() -> Result<(), hitofude::RenderError> {
    let mut scene = Scene::new();
    let sack = Node::sprite(Image::decode(SACK.name, SACK.bytes)?);
    let shadow = Node::new(Shape::circle(46.0).with_fill(Color::rgb(130, 130, 190)));
    let shadow = shadow.at(0.0, 48.0).with_scale([1.0, 0.3]).with_blend(Blend::Multiply);
    let glow = Node::sprite(Image::decode(GLOW.name, GLOW.bytes)?).with_blend(Blend::Screen);
    for index in 0..10_u8 {
        let place = Node::group()
            .at(80.0 + 120.0 * f32::from(index % 5), 100.0 + 150.0 * f32::from(index / 5));
        let place = scene.add(scene.root(), place);
        scene.add(place, shadow.clone().with_pickable(false));
        let target = scene.add(place, sack.clone());
        let pause = delay(0.3 + 0.1 * f32::from(index));
        match index % 3 {
            0 => _ = scene.run(target, flash(0.8, Color::WHITE).then(pause).forever()),
            1 => {
                _ = scene.run(
                    target,
                    saturate_to(0.4, 0.0).then(pause).then(saturate_to(0.4, 1.0)).forever(),
                )
            }
            _ => {
                _ = scene.add(
                    place,
                    glow.clone().with_tint(Color::rgb(255, 170, 60)).with_pickable(false),
                )
            }
        }
    }
    let label = Node::text("", 16.0).at(320.0, 345.0).with_tint(Color::BLACK).with_pickable(false);
    let label = scene.add(scene.root(), label);

    let camera = Camera::new([640.0, 360.0]).with_background(Color::rgb(120, 150, 170));
    let mut shake = 0.0;
    Window::new("Flashes", [640, 360]).with_camera(camera).run(scene, |stage| {
        if let Some(hit) = stage.pick().filter(|_| stage.input.button_pressed(MouseButton::Left)) {
            stage.scene.run(hit, flash(0.3, Color::rgb(255, 40, 40)));
            shake = 10.0;
        }
        shake *= 0.85;
        stage.camera.set_offset(Vec2::from_angle(stage.steps() as f32 * 2.4) * shake);
        let draws = format!("Draw calls: {}", stage.stats().draw_calls);
        stage.scene.node_mut(label).set_string(draws);
    })
}
