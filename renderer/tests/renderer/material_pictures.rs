//! Materials with further images, a padding or heirs.

use hitofude::motion::Animation;
use hitofude::{Color, EditableImage, Filter, Material, Node, Shape, Sprite, Stroke};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted, pattern};

fn material(body: &str) -> Material {
    Material::new("test", &format!("fn material(in: Fragment) -> vec4f {{ return {body}; }}"))
}

#[test]
fn each_node_reads_its_own_further_image_of_any_size_in_one_draw() {
    let mut canvas = Canvas::new(16, 2);
    let lookup = material("sample_image(parameters.other, vec2(in.uv.x, 0.5))");
    let wide = image([4800, 1], |x, _| pattern(x / 300, 0));
    let editable = EditableImage::new("editable", [1, 1]).unwrap();
    for (y, other) in [(0.5, &wide), (1.5, editable.image())] {
        let material = lookup.with_image("other", other, Filter::Nearest);
        canvas.add(Node::rect([16.0, 1.0], RED).at(8.0, y).with_material(material));
    }
    for color in [GREEN, BLUE] {
        editable.write([0, 0], [1, 1], &color.to_array()).unwrap();
        assert_same(
            &canvas.draw(),
            &painted([16, 2], |x, y| if y == 0 { pattern(x, 0) } else { color }),
            0,
        );
        assert_eq!(canvas.stats.draw_calls, 1);
    }
}

#[test]
fn a_padding_leaves_the_picture_in_place_and_the_uv_unbroken() {
    // The widest is stored in pieces.
    for (width, loops) in [(4, false), (4, true), (4400, false)] {
        let mut canvas = Canvas::new(10, 8);
        let source = image([width, 2], |x, y| pattern(x * 4 / width, y));
        let sprite = Sprite::new(&source)
            .with_size([4.0, 2.0])
            .with_flip(true, false)
            .with_filter(Filter::Nearest);
        let glow = material(
            "in.color + vec4f(0, 0, f32(in.uv.x < 0), 0) + vec4f(f32(in.uv.y > 1), 0, 0, 0)",
        );
        let node =
            canvas.add(Node::sprite(sprite).at(5.0, 4.0).with_material(glow.with_padding(2.0)));
        if loops {
            canvas.scene.loop_animation(node, &Animation::new(&[source.clone(), source], 1.0));
            canvas.scene.advance(0.1);
        }
        let expected = |x: u32, y: u32| match (x, y) {
            (3..7, 3..5) => pattern(6 - x, y - 3),
            (1..9, 1..7) => Color::rgb(255 * u8::from(y > 4), 0, 255 * u8::from(x > 6)),
            _ => Color::BLACK,
        };
        assert_same(&canvas.draw(), &painted([10, 8], expected), 0);
    }
}

#[test]
fn a_subtree_inherits_a_material_only_when_asked_and_is_warned_otherwise() {
    let mut canvas = Canvas::new(3, 1);
    let paint = material("parameters.color").with_parameter("color", GREEN);
    let pixel = |x: f32| Node::rect([1.0, 1.0], RED).at(x, 0.0);
    let group = canvas.add(Node::group().named("group").at(0.5, 0.5).with_material(paint.clone()));
    canvas.scene.add(group, pixel(0.0));
    let own =
        canvas.scene.add(group, pixel(1.0).with_material(paint.with_parameter("color", BLUE)));
    canvas.scene.add(own, pixel(1.0));
    let expect = |canvas: &mut Canvas, colors: [Color; 3]| {
        assert_same(&canvas.draw(), &painted([3, 1], |x, _| colors[x as usize]), 0);
        canvas.scene.take_warnings()
    };
    let warnings = expect(&mut canvas, [RED, BLUE, RED]);
    assert!(
        matches!(&warnings[..], [it] if it.node == "/0/group" && it.is_drawn && it.message.contains("inherited"))
    );

    canvas.scene.node_mut(group).set_material(paint.with_inherited(true));
    assert_eq!(expect(&mut canvas, [GREEN, BLUE, RED]), []);
    canvas.scene.node_mut(own).set_material(None);
    expect(&mut canvas, [GREEN; 3]);
    canvas.scene.node_mut(group).set_parameter("color", BLUE);
    expect(&mut canvas, [BLUE; 3]);
    assert_eq!((canvas.stats.draw_calls, canvas.stats.bytes_uploaded), (1, 16));
}

#[test]
fn a_material_with_no_images_may_use_the_names_that_they_bring() {
    let mut canvas = Canvas::new(1, 1);
    let wgsl = "struct MaterialImage { a: f32 } fn sample_image() -> f32 { return 1; }
        fn material(in: Fragment) -> vec4f { return vec4f(0, sample_image(), 0, 1); }";
    canvas.add(Node::rect([9.0, 9.0], RED).with_material(Material::new("own names", wgsl)));
    assert_pixel(&canvas.draw(), [0, 0], GREEN, 0);
}

#[test]
fn a_material_samples_a_shape_as_it_does_a_sprite() {
    let ring = Shape::circle(5.0).with_fill(RED).with_stroke(Stroke::new(2.0, GREEN));
    let [mut plain, mut mirrored] = [Canvas::new(16, 16), Canvas::new(16, 16)];
    plain.add(Node::new(ring.clone()).at(8.0, 8.0));
    mirrored.add(Node::new(ring).at(8.0, 8.0).with_material(material("sample(in, 1 - in.uv)")));
    assert_same(&mirrored.draw(), &plain.draw(), 1);
}

#[test]
fn a_warning_about_a_material_names_the_cause_and_shows_no_generated_text() {
    let dot = image([1, 1], pattern);
    for (material, cause) in [
        (material("nothing"), "line 1"),
        (material("in.color").with_parameter("a b", 1.0), "called \"a b\""),
        (
            material("in.color").with_parameter("a", 1.0).with_image("a", &dot, Filter::Linear),
            "both",
        ),
    ] {
        let mut canvas = Canvas::new(1, 1);
        canvas.add(Node::rect([9.0, 9.0], RED).with_material(material));
        assert_pixel(&canvas.draw(), [0, 0], RED, 0);
        let message = canvas.scene.take_warnings().remove(0).message;
        assert!(message.contains(cause) && !message.contains("enable"), "{message}");
    }
}
