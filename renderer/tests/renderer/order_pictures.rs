//! What covers what, in trees of any size.

use hitofude::{Color, Node};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, painted};

fn square(color: Color) -> Node {
    Node::rect([8.0, 8.0], color).at(2.0, 2.0)
}

#[test]
fn equal_z_keeps_insertion_order_while_others_come_and_go() {
    let (mut canvas, mut rng) = (Canvas::new(4, 4), fastrand::Rng::with_seed(1));
    let mut live = Vec::new();
    for _ in 0..150 {
        for _ in 0..rng.usize(1..5) {
            let color = Color::rgb(rng.u8(..), rng.u8(..), rng.u8(..));
            live.push((canvas.add(square(color)), color));
        }
        for _ in 0..rng.usize(..4.min(live.len())) {
            let index = if rng.bool() { live.len() - 1 } else { rng.usize(..live.len()) };
            canvas.scene.remove(live.remove(index).0);
        }
        assert_pixel(&canvas.draw(), [1, 1], live[live.len() - 1].1, 0);
    }
}

#[test]
fn siblings_go_by_z_then_y_if_asked_then_age_and_negative_z_is_behind_the_parent() {
    let mut canvas = Canvas::new(4, 4);
    let parent = canvas.add(square(BLUE));
    let low = canvas.scene.add(parent, square(RED).at(0.0, 1.0));
    let high = canvas.scene.add(parent, square(GREEN).at(0.0, 0.0));
    assert_pixel(&canvas.draw(), [1, 1], GREEN, 0);
    canvas.scene.node_mut(parent).set_y_sort(true);
    assert_pixel(&canvas.draw(), [1, 1], RED, 0);
    canvas.scene.node_mut(low).set_z(-1);
    assert_pixel(&canvas.draw(), [1, 1], GREEN, 0);
    canvas.scene.node_mut(high).set_z(-2);
    assert_pixel(&canvas.draw(), [1, 1], BLUE, 0);
}

#[test]
fn the_last_of_very_many_quads_is_drawn() {
    for count in [16_385, 70_000] {
        let mut canvas = Canvas::new(280, 250);
        let color = |at: u32| Color::rgb(at as u8, (at >> 8) as u8, 255);
        for at in 0..count {
            let dot = Node::rect([1.0, 1.0], color(at));
            canvas.add(dot.at((at % 280) as f32 + 0.5, (at / 280) as f32 + 0.5));
        }
        let expected = |x, y| if y * 280 + x < count { color(y * 280 + x) } else { Color::BLACK };
        assert_same(&canvas.draw(), &painted([280, 250], expected), 0);
        assert_eq!((canvas.stats.draw_calls, canvas.stats.quads_drawn), (1, count.into()));
    }
}

#[test]
fn a_chain_100_000_deep_draws_moves_and_drops() {
    let mut canvas = Canvas::new(4, 4);
    let top = canvas.add(Node::group());
    let leaf = (0..100_000).fold(top, |parent, level| {
        let link = Node::rect([1.0, 1.0], RED).at(if level % 2 == 0 { 1.5 } else { -1.5 }, 0.0);
        canvas.scene.add(parent, link)
    });
    canvas.scene.add(leaf, Node::rect([2.0, 8.0], GREEN).at(1.0, 2.0));
    assert_pixel(&canvas.draw(), [1, 3], GREEN, 0);
    canvas.scene.node_mut(top).translate([2.0, 0.0]);
    assert_pixel(&canvas.draw(), [3, 3], GREEN, 0);
    canvas.scene.remove(top);
    assert_same(&canvas.draw(), &painted([4, 4], |_, _| Color::BLACK), 0);
}

#[test]
fn a_transform_that_is_nan_or_overflows_is_named_and_the_rest_is_drawn() {
    let mut canvas = Canvas::new(4, 4);
    let good = canvas.add(square(GREEN).named("good"));
    let huge = canvas.add(Node::group().with_scale([1e30, 1e30]));
    canvas.scene.add(huge, square(RED).named("bad").with_scale([1e30, 1e30]));
    canvas.scene.node_mut(good).set_position([f32::NAN, 0.0]);
    assert_same(&canvas.draw(), &painted([4, 4], |_, _| GREEN), 0);
    let named: Vec<_> = canvas.scene.take_warnings().into_iter().map(|found| found.node).collect();
    assert_eq!(named, ["/0/good", "/0/1/bad"]);

    let mover =
        canvas.scene.add(huge, square(RED).named("mover").at(1.0, 1.0).with_scale([0.0, 0.0]));
    for scale in [0.0, 1e-30, 1e30] {
        canvas.scene.node_mut(mover).set_scale([scale; 2]);
        canvas.draw();
    }
    assert!(canvas.scene.take_warnings().iter().any(|found| found.node == "/0/1/mover"));
}
