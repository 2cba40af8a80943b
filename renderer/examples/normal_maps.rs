//! Studs with a normal map and an emissive map, under a lamp that follows the pointer and a window of stained glass.

use hitofude::glam::Vec3;
use hitofude::motion::rotate_by;
use hitofude::window::Window;
use hitofude::{Color, Error, Image, Light, LightShape, Node, Occluder, Scene, Sprite, Vec2};

const SIDE: u32 = 64;

/// `color` gets each texel's place from the middle, from -1 to 1 with y up.
fn paint(name: &str, color: impl Fn(Vec2) -> Vec3) -> Result<Image, Error> {
    let texels = (0..SIDE * SIDE).flat_map(|at| {
        let place =
            (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
        (color(place * Vec2::new(1.0, -1.0)).extend(1.0) * 255.0)
            .to_array()
            .map(|it| it.round() as u8)
    });
    Image::from_rgba(name, [SIDE; 2], texels.collect())
}

fn main() -> Result<(), hitofude::RenderError> {
    // A plate has bevelled edges, and a dome in its middle.
    let normals = paint("normals", |at| {
        let bevel = (at * at.abs().max_element().recip()).trunc()
            * f32::from(at.abs().max_element() > 0.88);
        let slope = if at.length() < 0.55 { at / 0.6 } else { bevel * 0.6 };
        slope.extend((1.0 - slope.length_squared()).max(0.0).sqrt()) * 0.5 + 0.5
    })?;
    let plate = paint("plate", |_| Vec3::splat(0.8))?.with_normal_map(&normals)?;
    let ring = paint("ring", |at| {
        Vec3::new(0.1, 0.9, 0.7) * (1.0 - 12.0 * (at.length() - 0.66).abs()).max(0.0)
    })?;
    let glass = paint("glass", |at| {
        let pane = [Vec3::X, Vec3::new(1.0, 0.8, 0.0), Vec3::new(0.0, 0.4, 1.0), Vec3::Y]
            [at.cmpgt(Vec2::ZERO).bitmask() as usize];
        pane * f32::from(at.abs().min_element() > 0.06)
    })?;

    let mut scene = Scene::new();
    let root = scene.root();
    scene.set_ambient(Color::rgb(24, 26, 40));
    scene.add(
        root,
        Node::sprite(Sprite::from(&plate).with_size([640.0, 384.0]).with_repeat(true))
            .at(320.0, 192.0),
    );
    let shadow = Occluder::rect([64.0, 64.0])?.with_lit_inside(true);
    let block = Node::sprite(plate.with_emissive_map(&ring)?).with_occluder(shadow);
    let block = scene.add(root, block.at(300.0, 250.0));
    scene.run(block, rotate_by(6.0, 3.0).forever());

    let glow = Light::new(LightShape::Disc(6.0), 420.0).with_color(Color::rgb(255, 220, 160));
    let lamp = scene.add(
        root,
        Node::group().with_light(glow.with_intensity(1.5).with_height(60.0)).at(170.0, 140.0),
    );
    let window = Light::new(LightShape::Point, 150.0)
        .with_falloff(0.4)
        .with_height(90.0)
        .with_cookie(&glass);
    let window = scene.add(root, Node::group().with_light(window).at(490.0, 160.0));
    scene.run(window, rotate_by(9.0, -3.0).forever());

    Window::new("Normal maps", [640, 384]).run(scene, |stage| {
        if let Some(pointer) = stage.input.pointer() {
            stage.scene.node_mut(lamp).set_position(pointer);
        }
    })
}
