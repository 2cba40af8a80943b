//! Flashes, shapes, patterns, ropes and camera offsets, without a renderer.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use hitofude_scene::motion::{Follow, fill_to, flash, move_by, scroll_by};
use hitofude_scene::{
    Camera, Cap, Color, Drawable, Gradient, Image, Mesh, Node, NodeId, Rope, Scene, Shape, Sprite,
    Stroke, Vertex, limits,
};

use crate::folder::{Folder, assert_mentions, showing, with_root};

fn scene_with(drawable: impl Into<Drawable>) -> (Scene, NodeId) {
    let mut scene = Scene::new();
    let node = scene.add(scene.root(), Node::new(drawable));
    (scene, node)
}

fn shown(scene: &Scene, node: NodeId) -> &Drawable {
    scene.node(node).unwrap().drawable().unwrap()
}

#[test]
fn every_look_key_of_version_1_loads_and_is_saved_again() {
    let (folder, text) = (Folder::new(), include_str!("version-1-looks.json"));
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&folder.saved(&folder.load(text).unwrap())), json(text));
}

#[test]
fn odd_shapes_that_code_can_make_are_saved_so_that_they_load() {
    let folder = Folder::new();
    let empty = Gradient::linear([0.0; 2], [1.0; 2], []);
    for shape in [
        Shape::circle(-3.0),
        Shape::rect([-1.0, 4.0]).with_radius(-2.0).with_fill(empty),
        Shape::polygon([[0.1, 0.0], [1e-9, 9.0], [-1e8, 3.0]])
            .unwrap()
            .with_stroke(Stroke::new(-1.0, Color::WHITE)),
        Shape::polyline([[0.0_f32; 2]; 0]).unwrap().with_fill(Color::WHITE),
    ] {
        let saved = folder.saved(&showing(Node::new(shape)));
        assert_eq!(folder.saved(&folder.load(&saved).unwrap()), saved);
    }
}

#[test]
fn a_bad_look_is_named_with_its_fault() {
    let folder = Folder::new();
    let path = |path: &str| format!(r##"{{"shape": {{"path": "{path}", "fill": "#ffffff"}}}}"##);
    let long = path(&format!("M0 0{}", "l1 1".repeat(limits::PATH_SEGMENTS - 1)));
    let cases = [
        (r#"{"saturation": -1}"#.into(), &["saturation", "negative"][..]),
        (r#"{"camera_mask": -1}"#.into(), &["camera_mask", "negative"]),
        (r#"{"shape": {"circle": 4}}"#.into(), &["shape", "`fill`"]),
        (r#"{"shape": {"stroke": {}}}"#.into(), &["`rect`", "`path`"]),
        (r#"{"shape": {"circle": 4, "rect": [1, 1]}}"#.into(), &["both"]),
        (r#"{"shape": {"circle": 4, "radius": 1}}"#.into(), &["`radius`", "`rect`"]),
        (r#"{"shape": {"rect": [4, 4], "radius": [1, 2]}}"#.into(), &["`radius`", "four"]),
        (
            r#"{"shape": {"circle": 4, "fill": {"stops": [], "linear": [0, 0, 1, 1]}}}"#.into(),
            &["fill", "0 `stops`"],
        ),
        (
            r#"{"shape": {"circle": 4, "fill": {"stops": [[0, "red"]]}}}"#.into(),
            &["stops", "\"red\""],
        ),
        (
            r#"{"shape": {"circle": 4, "stroke": {"join": "mitre"}}}"#.into(),
            &["`mitre`", "`miter`"],
        ),
        (
            r##"{"shape": {"circle": 4, "fill": {"stops": [[50, "#ffffff"]], "radial": [0, 0, 1]}}}"##.into(),
            &["stop 50", "from 0 to 1"],
        ),
        (path("M0 0L4 x"), &["path", "cannot be read", "position"]),
        (path("M0 0A1e300 1e300 0 1 1 5 5"), &["path", "1e300"]),
        (path(&format!("M0 0{}", "l1 1".repeat(limits::PATH_SEGMENTS))), &["10000 segments"]),
        (format!(r#"{{"children": [{}]}}"#, [&*long; 26].join(",")), &["250000 segments"]),
        (
            r#"{"sprite": {"image": "art/dot.png", "fill": {"amount": 50}}}"#.into(),
            &["50", "from 0 to 1"],
        ),
        (r#"{"mask": {"image": "art/dot.png", "repeat": true}}"#.into(), &["mask", "`repeat`"]),
        (r#"{"trail": {"width": 3}}"#.into(), &["trail", "`seconds`"]),
        (
            r#"{"material": {"wgsl": "", "images": {"noise": {"image": "gone.png"}}}}"#.into(),
            &["noise", "gone.png"],
        ),
    ];
    for (root, parts) in cases {
        let root: String = root;
        assert_mentions(&folder.load(with_root(&root)).unwrap_err(), parts);
    }
}

#[test]
fn values_that_are_not_finite_are_refused_with_a_warning() {
    let triangle = [[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]];
    let sprite = Sprite::from(Image::from_rgba("dot", [1, 1], vec![255; 4]).unwrap());
    let drawables: [Drawable; 4] = [
        Mesh::polygon(triangle, Color::WHITE).unwrap().into(),
        Rope::new(triangle, 1.0).into(),
        Shape::circle(4.0).with_fill(Color::WHITE).into(),
        sprite.into(),
    ];
    for drawable in drawables {
        let (mut scene, node) = scene_with(drawable.clone());
        let mut edit = scene.node_mut(node);
        edit.set_vertices(&[Vertex::new([f32::NAN; 2], [0.0; 2]); 3]).set_vertices(&[]);
        edit.set_points([[f32::INFINITY; 2]]).set_fill_amount(f32::NAN).set_scroll([f32::NAN; 2]);
        edit.set_saturation(f32::NAN);
        assert_eq!((shown(&scene, node), scene.node(node).unwrap().saturation()), (&drawable, 1.0));
        assert!(scene.take_warnings().len() >= 3);
    }
}

#[test]
fn a_flash_fades_in_its_own_colour_and_an_arc_sweeps_its_own_way() {
    let (mut scene, node) = scene_with(Shape::arc(9.0, 1.0, 0.0).with_fill(Color::WHITE));
    let orange = Color::rgb(255, 128, 0);
    scene.run(node, flash(1.0, orange).with(fill_to(0.0, 0.0).then(fill_to(1.0, 1.0))));
    scene.advance(0.5);
    assert_eq!(scene.node(node).unwrap().flash(), orange.with_alpha(128));
    let Drawable::Shape(arc) = shown(&scene, node) else { panic!("no shape") };
    assert!(Vec2::from(arc.angles().unwrap()).abs_diff_eq(Vec2::new(1.0, 1.0 - PI), TAU * 1e-4));
    scene.advance(0.5);
    assert_eq!(scene.node(node).unwrap().flash(), Color::TRANSPARENT);
}

#[test]
fn scrolling_for_ever_keeps_its_precision() {
    let tile = Image::from_rgba("tile", [7, 1], vec![255; 28]).unwrap();
    let (mut scene, node) = scene_with(Sprite::from(tile).with_repeat(true));
    scene.run(node, scroll_by(1.0, [1000.5, 0.0]).forever());
    (0..20_000).for_each(|_| scene.advance(0.5));
    let Drawable::Sprite(sprite) = shown(&scene, node) else { panic!("no sprite") };
    assert_eq!(sprite.scroll().x.rem_euclid(7.0), (10_005_000 % 7) as f32);
}

#[test]
fn a_trail_lies_where_its_node_has_been_at_any_frame_rate() {
    for rate in [7_u16, 60, 1000] {
        let (mut scene, node) = scene_with(Rope::trail(0.5, 4.0));
        for step in 0..=rate {
            scene
                .node_mut(node)
                .set_position([100.0 * f32::from(step) / f32::from(rate), 0.0])
                .set_rotation(step.into());
            scene.advance(1.0 / f32::from(rate));
        }
        let in_world = |scene: &Scene| {
            let Drawable::Rope(trail) = shown(scene, node) else { panic!("no rope") };
            Vec::from_iter(
                trail.points().iter().map(|&it| scene.node(node).unwrap().local_to_world(it)),
            )
        };
        let points = in_world(&scene);
        assert!(
            points.last().unwrap().abs_diff_eq(Vec2::new(50.0, 0.0), 0.01),
            "{rate}: {points:?}"
        );
        assert!(points.is_sorted_by(|a, b| a.x + 1e-3 >= b.x && b.y.abs() < 1e-3));
        scene.node_mut(node).set_position([900.0, 0.0]).clear_trail();
        scene.advance(0.01);
        assert!(in_world(&scene).iter().all(|point| point.x == 900.0));
    }
}

#[test]
fn an_offset_moves_the_view_and_does_not_disturb_following() {
    let (mut scene, node) = scene_with(Shape::circle(4.0).with_fill(Color::WHITE));
    scene.node_mut(node).set_position([500.0, 0.0]);
    let mut steady = Camera::new([64.0, 64.0]).with_follow(Follow::new(node).with_lag(0.1));
    let mut shaken = steady.clone();
    for step in 0..200_u8 {
        shaken.set_offset([f32::from(step % 3) * 10.0, 0.0]).advance(&scene, 0.01);
        steady.advance(&scene, 0.01);
        assert_eq!(shaken.center(), steady.center());
    }
    assert_eq!(
        (shaken.pick(&scene, [22.0, 32.0]), steady.pick(&scene, [22.0, 32.0])),
        (Some(node), None)
    );
}

#[test]
fn a_new_trail_starts_where_its_node_was_before_the_first_step_of_an_action() {
    let (mut scene, node) = scene_with(Rope::trail(1.0, 4.0));
    scene.run(node, move_by(0.5, [100.0, 0.0]));
    scene.advance(0.5);
    let Drawable::Rope(trail) = shown(&scene, node) else { panic!("no rope") };
    assert_eq!(trail.points().last(), Some(&Vec2::new(-100.0, 0.0)));
}

#[test]
fn an_empty_dial_shows_no_caps() {
    let rim = Stroke::new(6.0, Color::WHITE).with_cap(Cap::Round);
    let (mut scene, node) = scene_with(Shape::circle(30.0).with_stroke(rim));
    for (amount, shows) in [(0.0, false), (0.01, true)] {
        scene.node_mut(node).set_fill_amount(amount);
        assert_eq!(scene.node(node).unwrap().subtree_bounds().is_some(), shows);
    }
}
