//! Normal maps, emissive maps and cookies.

use std::f32::consts::{FRAC_PI_2, PI};

use hitofude::glam::Vec3;
use hitofude::motion::Animation;
use hitofude::{
    Atlas, Color, EditableImage, Image, Light, LightQuality, LightShape, Node, Occluder, Sprite,
    Vec2,
};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted};

/// It faces to the right and a little upwards.
const TILTED: Color = Color::rgb(204, 166, 222);
const LAMPS: [(Vec2, Color); 2] = [(Vec2::new(14.0, 5.0), RED), (Vec2::new(3.0, 12.0), BLUE)];
const HEIGHT: f32 = 20.0;

fn solid(size: [u32; 2], color: Color) -> Image {
    image(size, |_, _| color)
}

fn tilted(size: [u32; 2]) -> Image {
    solid(size, Color::WHITE).with_normal_map(&solid(size, TILTED)).unwrap()
}

fn dark() -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    canvas.scene.set_ambient(Color::BLACK);
    canvas.camera.set_light_quality(LightQuality::EXACT);
    canvas
}

fn even_light() -> Light {
    Light::new(LightShape::Point, 100.0).with_falloff(0.0).with_height(HEIGHT)
}

fn with_lamps(node: Node) -> Canvas {
    let mut canvas = dark();
    canvas.add(node.at(8.0, 8.0));
    for (place, color) in LAMPS {
        canvas.add(Node::group().with_position(place).with_light(even_light().with_color(color)));
    }
    canvas
}

/// The whole picture must have [`TILTED`] normals, whose right and up lie along these ways on the screen.
#[track_caller]
fn assert_lit(canvas: &mut Canvas, [right, up]: [Vec2; 2]) {
    let own = (Vec3::new(204.0, 166.0, 222.0) - 128.0).normalize();
    let normal = (right * own.x + up * own.y).extend(own.z);
    let expected = |x: u32, y: u32| {
        let to_lamp = |place| {
            (canvas.camera.world_to_screen(place) - Vec2::new(x as f32, y as f32) - 0.5)
                .extend(HEIGHT)
        };
        let [red, blue] =
            LAMPS.map(|(place, _)| (255.0 * normal.dot(to_lamp(place).normalize())).round() as u8);
        Color::rgb(red, 0, blue)
    };
    let expected = painted([16, 16], expected);
    assert_same(&canvas.draw(), &expected, 2);
    assert_eq!(canvas.stats.draw_calls, 1);
}

#[test]
fn a_normal_map_follows_flips_turns_regions_layers_and_the_camera() {
    let (sprite, upright) = (Sprite::from(tilted([16, 16])), [Vec2::X, -Vec2::Y]);
    let region = Sprite::from(tilted([40, 40])).with_region(3, 5, 16, 16);
    let cases = [
        (Node::sprite(sprite.clone()), upright),
        (Node::sprite(sprite.clone().with_flip(true, false)), [-Vec2::X, -Vec2::Y]),
        (Node::sprite(sprite.clone()).with_scale([3.0, -1.0]), [Vec2::X, Vec2::Y]),
        (Node::sprite(sprite.clone()).with_rotation(FRAC_PI_2), [Vec2::Y, Vec2::X]),
        (Node::sprite(sprite.clone()).with_layer([]), upright),
        (Node::sprite(region), upright),
        (Node::sprite(tilted([64, 64])).with_scale([0.25, 0.25]), upright),
        (Node::sprite(tilted([4200, 16])), upright),
    ];
    for (node, axes) in cases {
        assert_lit(&mut with_lamps(node), axes);
    }
    let mut canvas = with_lamps(Node::sprite(sprite));
    canvas.camera.set_rotation(PI);
    assert_lit(&mut canvas, [-Vec2::X, Vec2::Y]);
}

#[test]
fn the_frames_of_an_animation_and_swapped_images_bring_their_maps() {
    let mut canvas = with_lamps(Node::sprite(solid([16, 16], Color::WHITE)).named("sprite"));
    let sprite = canvas.scene.find("sprite").unwrap();
    for image in [solid([16, 16], Color::WHITE), solid([16, 16], Color::WHITE), tilted([16, 16])] {
        assert_pixel(&canvas.draw(), [3, 3], Color::rgb(255, 0, 255), 0);
        canvas.scene.node_mut(sprite).set_image(&image);
    }
    assert_lit(&mut canvas, [Vec2::X, -Vec2::Y]);
    canvas
        .scene
        .loop_animation(sprite, &Animation::new(&[solid([16, 16], GREEN), tilted([16, 16])], 1.0));
    canvas.scene.advance(1.5);
    assert_lit(&mut canvas, [Vec2::X, -Vec2::Y]);
}

#[test]
fn a_frame_that_was_packed_rotated_takes_its_maps_from_sheets_of_the_same_layout() {
    let folder = tempfile::tempdir().unwrap();
    painted([20, 20], |_, _| Color::WHITE).save_png(folder.path().join("page.png")).unwrap();
    std::fs::write(
        folder.path().join("sheet.atlas"),
        "page.png\nwall\nbounds: 2,1,16,16\nrotate: 90\n",
    )
    .unwrap();
    let atlas = Atlas::load(folder.path().join("sheet.atlas")).unwrap();
    let normals =
        image(
            [20, 20],
            |x, y| if (2..18).contains(&x) && (1..17).contains(&y) { TILTED } else { BLUE },
        );
    let atlas = atlas.with_normal_map(&normals).unwrap();
    assert_lit(&mut with_lamps(Node::sprite(atlas.frame("wall").unwrap())), [Vec2::X, -Vec2::Y]);

    // The frame lies turned counterclockwise, so its top row is the sheet's left column.
    let glow = image([20, 20], |x, _| if x == 2 { GREEN } else { Color::BLACK });
    let mut canvas = dark();
    canvas.add(
        Node::sprite(atlas.with_emissive_map(&glow).unwrap().frame("wall").unwrap()).at(8.0, 8.0),
    );
    assert_same(
        &canvas.draw(),
        &painted([16, 16], |_, y| if y == 0 { GREEN } else { Color::BLACK }),
        0,
    );
}

#[test]
fn an_emissive_map_shines_in_shadow_and_fades_with_its_node() {
    let glowing = tilted([16, 16]).with_emissive_map(&solid([16, 16], GREEN)).unwrap();
    let mut canvas = dark();
    canvas.add(Node::sprite(glowing).at(8.0, 8.0).with_opacity(0.5));
    canvas.add(Node::group().at(30.0, 8.0).with_light(even_light().with_color(RED)));
    canvas.add(Node::group().at(20.0, -2.0).with_occluder(Occluder::rect([2.0, 20.0]).unwrap()));
    let picture = canvas.draw();
    assert_pixel(&picture, [8, 7], Color::rgb(0, 128, 0), 1);
    assert!(picture.pixel(8, 8).unwrap().to_array()[0] > 100);
}

#[test]
fn a_cookie_colours_its_light_turns_with_it_and_can_be_edited() {
    let (mut canvas, cookie) = (dark(), EditableImage::new("cookie", [16, 1]).unwrap());
    canvas.camera.set_background(Color::WHITE);
    cookie.write([0, 0], [8, 1], &RED.to_array().repeat(8)).unwrap();
    let light = Light::new(LightShape::Point, 8.0).with_falloff(0.0).with_cookie(cookie.image());
    let lamp = canvas.add(Node::group().at(8.0, 8.0).with_light(light));
    let corners = |canvas: &mut Canvas| {
        let picture = canvas.draw();
        [(5, 5), (10, 5), (5, 10)].map(|(x, y)| picture.pixel(x, y).unwrap())
    };
    assert_eq!(corners(&mut canvas), [RED, Color::BLACK, RED]);
    cookie.write([8, 0], [8, 1], &BLUE.to_array().repeat(8)).unwrap();
    assert_eq!(corners(&mut canvas), [RED, BLUE, RED]);
    canvas.scene.node_mut(lamp).set_rotation(FRAC_PI_2);
    assert_eq!(corners(&mut canvas), [RED, RED, BLUE]);
}
