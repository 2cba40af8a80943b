//! Debug marks.

use hitofude::{Camera, Color, Material, Node, Picture, Rect, Shape, Stroke, Text};

use crate::canvas::{Canvas, GREEN, RED, assert_pixel, assert_same};

fn is_blank(picture: &Picture) -> bool {
    picture.rgba().chunks(4).all(|pixel| pixel[..3] == [0; 3])
}

#[test]
fn marks_look_like_shapes_and_text_that_keep_their_size_at_any_zoom() {
    let (mut marked, mut built) = (Canvas::new(96, 64), Canvas::new(96, 64));
    marked.camera.set_center([12.0, 8.0]).set_zoom(4.0);
    marked.scene.set_ambient(Color::BLACK);
    let debug = marked.scene.debug();
    debug.circle([6.0, 6.0], 4.0, RED).rect(Rect::new(12.0, 2.0, 10.0, 5.0), GREEN);
    debug.line([2.0, 12.0], [10.0, 15.0], GREEN.with_alpha(128)).text([12.0, 9.0], "hp 12", RED);

    let stroked = |shape: Shape, color| Node::new(shape.with_stroke(Stroke::new(1.5, color)));
    built.add(stroked(Shape::circle(16.0), RED).at(24.0, 24.0));
    built.add(stroked(Shape::rect([40.0, 20.0]), GREEN).at(68.0, 18.0));
    let line = Shape::rect([32_f32.hypot(12.0) + 1.5, 1.5]).with_fill(GREEN.with_alpha(128));
    built.add(Node::new(line).at(24.0, 54.0).with_rotation(12_f32.atan2(32.0)));
    built.add(
        Node::new(Text::new("hp 12", 14.0).with_color(RED).with_anchor([0.0, 0.0])).at(48.0, 36.0),
    );
    assert_same(&marked.draw(), &built.draw(), 2);
    assert_eq!(marked.stats.draw_calls, 1);
}

#[test]
fn each_camera_shows_the_marks_once() {
    let mut canvas = Canvas::new(8, 8);
    let other = Camera::new([8.0, 8.0]);
    for _ in 0..2 {
        canvas.scene.debug().circle([4.0, 4.0], 2.0, RED);
        assert!(!is_blank(&canvas.draw()));
        assert_eq!(canvas.stats.quads_drawn, 1);
        assert!(!is_blank(&canvas.renderer.capture(&mut canvas.scene, &other, [8, 8]).unwrap().0));
    }
    assert!(is_blank(&canvas.draw()));
    canvas.draw();
    assert_eq!((canvas.stats.draw_calls, canvas.stats.bytes_uploaded), (0, 0));
}

#[test]
fn marks_lie_over_a_material_and_those_that_are_not_finite_are_dropped() {
    let mut canvas = Canvas::new(8, 8);
    let green =
        Material::new("green", "fn material(in: Fragment) -> vec4f { return vec4f(0, 1, 0, 1); }");
    canvas.add(Node::rect([99.0, 99.0], RED).with_material(green).with_z(9));
    canvas.scene.debug().line([0.0, 4.5], [8.0, 4.5], RED).circle([f32::NAN, 0.0], 1.0, RED);
    let picture = canvas.draw();
    assert_pixel(&picture, [4, 4], RED, 0);
    assert_pixel(&picture, [4, 1], GREEN, 0);
    assert_eq!(canvas.stats.quads_drawn, 2);
}
