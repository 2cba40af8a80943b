//! Shapes, and the smooth edges of meshes and ropes.

use std::f32::consts::{PI, TAU};

use hitofude::{
    Cap, Color, Drawable, Gradient, Join, Mesh, Node, Picture, Rope, Shape, Stroke, Vec2,
};

use crate::canvas::{BLUE, Canvas, RED, assert_pixel, assert_same};

const WHITE: Color = Color::WHITE;

/// It is turned, stretched and mirrored, with its area kept.
fn turned(drawable: impl Into<Drawable>, zoom: f32) -> Picture {
    let mut canvas = Canvas::new(96, 96);
    canvas.camera.set_center([0.2 / zoom, 0.0]).set_zoom(zoom);
    canvas.add(Node::new(drawable).with_rotation(0.4).with_scale([-1.25, 0.8]));
    canvas.draw()
}

fn area(picture: &Picture) -> f32 {
    picture.rgba().iter().step_by(4).map(|&red| f32::from(red) / 255.0).sum()
}

#[test]
fn each_kind_covers_its_true_area_at_any_zoom() {
    for zoom in [0.01, 1.0, 500.0] {
        let unit = |length: f32| length / zoom;
        let line = |width: f32| Stroke::new(unit(width), WHITE);
        let square = Shape::rect([unit(40.0); 2]);
        let (arc, ends) =
            (Shape::arc(unit(25.0), 1.0, 1.0 + PI), [[unit(-20.0), 0.0], [unit(20.0), 0.0]]);
        let cases: [(Drawable, f32); 14] = [
            (Shape::circle(unit(30.0)).with_fill(WHITE).into(), PI * 900.0),
            (Shape::circle(unit(30.0)).with_stroke(line(0.25)).into(), TAU * 7.5),
            (square.clone().with_radius(unit(10.0)).with_fill(WHITE).into(), 1200.0 + PI * 100.0),
            (square.clone().with_stroke(line(10.0)).into(), 1600.0),
            (square.clone().with_stroke(line(10.0).with_join(Join::Bevel)).into(), 1550.0),
            (square.with_stroke(line(10.0).with_join(Join::Round)).into(), 1500.0 + PI * 25.0),
            (Shape::arc(unit(30.0), 5.0, 4.7).with_fill(WHITE).into(), 135.0),
            (Shape::arc(unit(30.0), -1.0, 5.0).with_fill(WHITE).into(), 2700.0),
            (arc.clone().with_stroke(line(8.0).with_cap(Cap::Round)).into(), PI * 216.0),
            (arc.with_stroke(line(8.0).with_cap(Cap::Square)).into(), PI * 200.0 + 64.0),
            (
                Shape::polyline(ends).unwrap().with_stroke(line(8.0).with_cap(Cap::Round)).into(),
                320.0 + PI * 16.0,
            ),
            (Shape::polyline(ends).unwrap().with_stroke(line(0.5)).into(), 20.0),
            (Mesh::line(ends, unit(8.0), WHITE).unwrap().with_antialias(true).into(), 320.0),
            (Rope::new(ends, unit(8.0)).into(), 320.0),
        ];
        for (at, (drawable, expected)) in cases.into_iter().enumerate() {
            let picture = turned(drawable, zoom);
            let greys =
                picture.rgba().iter().step_by(4).filter(|red| (10..245).contains(*red)).count();
            let found = area(&picture);
            assert!(
                (found - expected).abs() < 2.0 + expected / 100.0 && greys > 40,
                "{at} at zoom {zoom}: {found}, not {expected}; {greys} grey"
            );
        }
    }
}

#[test]
fn a_path_looks_like_the_shape_that_it_traces() {
    let ring = Shape::path(
        "M-30 0a30 30 0 0 0 60 0a30 30 0 0 0-60 0M-20 0a20 20 0 0 1 40 0a20 20 0 0 1-40 0",
    )
    .unwrap();
    let expected = turned(Shape::circle(25.0).with_stroke(Stroke::new(10.0, WHITE)), 1.0);
    assert_same(&turned(ring.with_fill(WHITE), 1.0), &expected, 12);
    let circle = Shape::path("M-25 0a25 25 0 0 0 50 0a25 25 0 0 0-50 0Z").unwrap();
    assert_same(&turned(circle.with_stroke(Stroke::new(10.0, WHITE)), 1.0), &expected, 12);
}

#[test]
fn a_translucent_stroke_is_even_where_it_crosses_itself_and_is_picked_where_it_shows() {
    let mut canvas = Canvas::new(64, 64);
    let knot = Shape::path("M8 8L56 56V8L8 56C70 70 40-20 20 30").unwrap();
    canvas.add(Node::new(
        knot.with_stroke(Stroke::new(7.0, WHITE.with_alpha(100)).with_join(Join::Round)),
    ));
    let picture = canvas.draw();
    assert_pixel(&picture, [32, 32], Color::rgb(100, 100, 100), 0);
    for (x, y) in (0..64 * 64).map(|at| (at % 64, at / 64)) {
        let (grey, point) =
            (picture.pixel(x, y).unwrap().to_array()[0], Vec2::new(x as f32, y as f32) + 0.5);
        assert!(
            if canvas.scene.pick(point).is_some() {
                (30..=100).contains(&grey)
            } else {
                grey < 100
            },
            "{point} is {grey}"
        );
    }
}

#[test]
fn a_gradient_has_hard_edges_between_equal_stops_and_stays_put_as_its_bar_shrinks() {
    let mut canvas = Canvas::new(20, 1);
    let stops = [(0.2, RED), (0.5, Color::BLACK), (0.4, BLUE), (1.0, BLUE.with_alpha(0))];
    let bar = Shape::rect([20.0, 9.0]).with_anchor([0.0, 0.5]);
    let bar =
        canvas.add(Node::new(bar.with_fill(Gradient::linear([0.0, 0.0], [20.0, 0.0], stops))));
    for width in [20.0, 16.0] {
        canvas.scene.node_mut(bar).set_size([width, 9.0]);
        let picture = canvas.draw();
        for (x, color) in [
            (1, RED),
            (9, Color::rgb(21, 0, 0)),
            (10, Color::rgb(0, 0, 242)),
            (14, Color::rgb(0, 0, 140)),
        ] {
            assert_pixel(&picture, [x, 0], color, 1);
        }
    }
}
