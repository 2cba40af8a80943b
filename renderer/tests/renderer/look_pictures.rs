//! Flashes and saturation.

use hitofude::{Blend, Color, Emitter, Mesh, Node, Shape, Text};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted};

#[test]
fn a_flash_comes_after_the_tint_and_before_those_of_ancestors_and_keeps_alpha() {
    let mut canvas = Canvas::new(2, 1);
    let parent =
        canvas.add(Node::group().with_tint(Color::rgb(0, 0, 0)).with_flash(BLUE.with_alpha(102)));
    let half_clear = image([2, 1], |x, _| GREEN.with_alpha([255, 128][x as usize]));
    let child = canvas.scene.add(parent, Node::sprite(half_clear).at(1.0, 0.5).with_flash(RED));
    let expected =
        painted([2, 1], |x, _| [Color::rgb(153, 0, 102), Color::rgb(77, 0, 51)][x as usize]);
    assert_same(&canvas.draw(), &expected, 1);
    canvas.scene.node_mut(child).set_blend(Blend::Add);
    assert_same(&canvas.draw(), &expected, 1);
    canvas.scene.node_mut(child).set_flash(Color::TRANSPARENT);
    assert_pixel(&canvas.draw(), [0, 0], Color::rgb(0, 0, 102), 1);
}

#[test]
fn saturation_comes_between_the_colour_of_any_drawable_and_a_tint_that_is_baked_in() {
    let mut emitter = Emitter::default();
    emitter.image = Some(image([1, 1], |_, _| Color::WHITE));
    (emitter.start_size, emitter.end_size, emitter.speed) =
        (40.0.into(), Some(40.0.into()), 0.0.into());
    emitter.color_curve = vec![(0.0, GREEN), (1.0, GREEN)];
    let nodes = [
        Node::sprite(image([9, 9], |_, _| GREEN)),
        Node::rect([9.0, 9.0], GREEN),
        Node::new(Mesh::polygon([[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0]], GREEN).unwrap()),
        Node::new(Shape::circle(9.0).with_fill(GREEN)),
        Node::new(Text::new("■", 30.0).with_color(GREEN)),
        Node::new(emitter),
    ];
    for node in nodes {
        let mut canvas = Canvas::new(1, 1);
        canvas.add(node.with_tint(Color::rgb(255, 128, 0)));
        canvas.scene.advance(0.5);
        assert_pixel(&canvas.draw(), [0, 0], Color::rgb(0, 128, 0), 1);
        canvas.scene.node_mut(canvas.scene.root()).set_saturation(0.0);
        assert_pixel(&canvas.draw(), [0, 0], Color::rgb(182, 91, 0), 1);
    }
}
