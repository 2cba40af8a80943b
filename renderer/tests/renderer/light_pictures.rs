//! What light applies to, the shapes of lights, and the settings of quality.

use hitofude::{
    Blend, Color, Light, LightQuality, LightShape, Material, Node, Occluder, Picture, Rect, Scene,
    Vec2,
};

use crate::canvas::{Canvas, assert_pixel, assert_same};

fn grey(level: u8) -> Color {
    Color::rgb(level, level, level)
}

/// A white background, in the dark.
fn night(width: u32, height: u32) -> Canvas {
    let mut canvas = Canvas::new(width, height);
    canvas.camera.set_background(Color::WHITE);
    canvas.scene.set_ambient(Color::BLACK);
    canvas
}

/// As bright everywhere.
fn even(shape: LightShape) -> Light {
    Light::new(shape, 1000.0).with_falloff(0.0)
}

fn row(picture: &Picture, y: u32) -> Vec<u8> {
    (0..picture.size().x).map(|x| picture.pixel(x, y).unwrap().to_array()[0]).collect()
}

#[test]
fn light_multiplies_all_but_unlit_subtrees_in_the_one_draw() {
    let mut canvas = night(40, 8);
    canvas.scene.set_ambient(grey(51));
    let square = |x| Node::rect([8.0, 8.0], grey(100)).at(x, 4.0);
    canvas.add(square(4.0));
    let hud = canvas.add(Node::group().with_lit(false).with_clip(Rect::new(0.0, 0.0, 40.0, 8.0)));
    canvas.scene.add(hud, square(12.0));
    canvas.scene.add(hud, square(20.0).with_lit(true));
    let levels = |canvas: &mut Canvas| {
        let row = row(&canvas.draw(), 4);
        assert_eq!([canvas.stats.draw_calls, canvas.stats.render_passes], [1, 1]);
        ([4, 12, 20, 28].map(|x| row[x]), canvas.stats.light_passes)
    };
    assert_eq!(levels(&mut canvas), ([20, 100, 20, 51], 0));
    let lamp = canvas.add(Node::group().with_light(even(LightShape::Point).with_intensity(2.0)));
    assert_eq!(levels(&mut canvas), ([220, 100, 220, 255], 1));
    canvas.scene.node_mut(hud).set_lit(None);
    assert_eq!(levels(&mut canvas), ([220, 220, 220, 255], 0));
    canvas.scene.remove(lamp);
    canvas.scene.set_ambient(Color::WHITE);
    assert_eq!(levels(&mut canvas), ([100, 100, 100, 255], 0));
}

#[test]
fn materials_and_render_textures_are_lit_and_multiplying_is_not_lit_twice() {
    let (mut canvas, mut inner) = (night(24, 8), Scene::new());
    canvas.add(Node::group().with_light(even(LightShape::Point).with_intensity(0.5)));
    let white = Material::new("white", "fn material(in: Fragment) -> vec4f { return vec4f(1.0); }");
    canvas.add(Node::rect([8.0, 8.0], Color::BLACK).at(4.0, 4.0).with_material(white));
    canvas.add(Node::rect([8.0, 8.0], grey(128)).at(12.0, 4.0).with_blend(Blend::Multiply));
    inner.set_ambient(Color::BLACK);
    inner.add(
        inner.root(),
        Node::rect([99.0; 2], Color::WHITE)
            .with_light(even(LightShape::Point).with_intensity(0.25)),
    );
    let image = canvas.scene.add_render_texture("inner", [8, 8], inner).unwrap();
    canvas.add(Node::sprite(&image).at(20.0, 4.0));
    let picture = canvas.draw();
    for (x, level) in [(4, 128), (12, 64), (20, 32)] {
        assert_pixel(&picture, [x, 4], grey(level), 1);
    }
    canvas.scene.render_texture_mut(&image).unwrap().scene.set_ambient(grey(64));
    assert_pixel(&canvas.draw(), [20, 4], grey(64), 1);
}

#[test]
fn a_viewport_is_lit_as_the_same_part_of_a_whole_picture() {
    let mut canvas = night(96, 64);
    canvas.add(Node::group().at(40.0, 30.0).with_light(Light::new(LightShape::Disc(4.0), 60.0)));
    canvas.add(Node::group().at(55.0, 35.0).with_occluder(Occluder::rect([6.0, 6.0]).unwrap()));
    let whole = canvas.draw();
    canvas.camera.set_viewport(Rect::new(50.0, 20.0, 40.0, 30.0)).set_center([70.0, 35.0]);
    let part = canvas.draw();
    (50..90).for_each(|x| assert_pixel(&part, [x, 40], whole.pixel(x, 40).unwrap(), 1));
    assert_pixel(&part, [49, 40], Color::TRANSPARENT, 0);
}

/// A wall covers all of a light's left half, as seen from straight below it.
fn half_hidden(light: Light) -> Canvas {
    let mut canvas = night(129, 8);
    canvas.add(Node::group().at(64.5, -200.0).with_light(light));
    canvas.add(
        Node::group().at(-135.5, -100.0).with_occluder(Occluder::rect([400.0, 0.01]).unwrap()),
    );
    canvas
}

#[test]
fn samples_are_spread_evenly_over_each_shape() {
    let corner =
        [[-40.0, -20.0], [40.0, -20.0], [40.0, 20.0], [0.0, 20.0], [0.0, 0.0], [-40.0, 0.0]];
    let shapes = [
        // Beyond half its radius lies 19.6% of a disc.
        (LightShape::Disc(40.0), [50, 128]),
        (LightShape::Segment([Vec2::new(-40.0, 0.0), Vec2::new(40.0, 0.0)]), [64, 128]),
        (LightShape::Polygon(corner.map(Vec2::from).to_vec()), [85, 170]),
    ];
    for (shape, levels) in shapes {
        let picture = half_hidden(even(shape).with_samples(163)).draw();
        assert_pixel(&picture, [44, 0], grey(levels[0]), 5);
        assert_pixel(&picture, [64, 0], grey(levels[1]), 5);
    }
}

#[test]
fn smoothing_hides_the_bands_of_a_few_samples() {
    let tube = LightShape::Segment([Vec2::new(-60.0, 0.0), Vec2::new(60.0, 0.0)]);
    let mut canvas = half_hidden(even(tube).with_samples(1024));
    let exact = canvas.draw();
    let mut quality = LightQuality::EXACT;
    for (resolution, smoothing, largest_step) in
        [(1.0, 1, 64), (1.0, 2, 16), (1.0, 4, 5), (0.5, 4, 5)]
    {
        (quality.max_samples, quality.resolution, quality.smoothing) = (4, resolution, smoothing);
        canvas.camera.set_light_quality(quality);
        let picture = canvas.draw();
        let step = row(&picture, 4).windows(2).map(|pair| pair[0].abs_diff(pair[1])).max().unwrap();
        assert!(
            step <= largest_step && (smoothing > 1 || step > 60),
            "{step} with smoothing {smoothing}"
        );
        assert_same(&picture, &exact, largest_step / 2 + 5);
        assert_eq!(canvas.stats.light_passes, u64::from(smoothing.min(2)));
    }
}

#[test]
fn a_cone_turns_with_its_node_and_fades_at_its_sides() {
    let mut canvas = night(129, 65);
    let spot = even(LightShape::Point).with_cone(90_f32.to_radians(), 0.5);
    canvas.add(Node::group().at(64.5, 0.5).with_rotation(90_f32.to_radians()).with_light(spot));
    let row = row(&canvas.draw(), 40);
    assert_eq!([row[64], row[80], row[105], row[23]], [255, 255, 0, 0]);
    assert!(row[80..105].is_sorted_by(|a, b| a >= b) && (60..200).contains(&row[91]));
}

#[test]
fn hundreds_of_faint_lights_add_up_exactly_in_one_pass() {
    let mut canvas = night(40, 8);
    for x in 0..500 {
        canvas.add(
            Node::group()
                .at(x as f32, 0.0)
                .with_light(even(LightShape::Point).with_intensity(0.0016)),
        );
    }
    assert_pixel(&canvas.draw(), [20, 4], grey(204), 0);
    assert_eq!([canvas.stats.lights_drawn, canvas.stats.light_passes], [500, 1]);
}
