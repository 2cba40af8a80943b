use glam::Vec2;
use hitofude_scene::motion::Animation;
use hitofude_scene::{Camera, Color, Image, Mesh, Node, Rect, Scene, SceneFile, Sprite};

use crate::folder::Folder;

fn square() -> Node {
    Node::rect([20.0, 20.0], Color::WHITE)
}

#[test]
fn picking_follows_paint_order_and_skips_what_is_not_shown() {
    let mut scene = Scene::new();
    let parent = scene.add(scene.root(), square());
    let [front, behind, middle] = [5, -1, 0].map(|z| scene.add(parent, square().with_z(z)));
    for hidden in
        [square().with_visible(false), square().with_opacity(0.0), square().with_scale([0.0, 1.0])]
    {
        scene.add(scene.root(), hidden);
    }
    assert_eq!(scene.pick_all([1.0, 1.0]).collect::<Vec<_>>(), [front, middle, parent, behind]);
    scene.node_mut(middle).set_position([100.0, 0.0]).set_rotation(0.8);
    assert_eq!([scene.pick([100.0, 13.0]), scene.pick([109.0, 9.0])], [Some(middle), None]);
}

#[test]
fn clear_texels_clips_masks_and_the_outside_of_a_mesh_are_not_hit() {
    let left_half = Image::from_rgba("half", [2, 1], vec![255, 255, 255, 255, 0, 0, 0, 0]).unwrap();
    let left_half = Sprite::from(left_half).with_size([20.0, 20.0]);
    let wedge = Mesh::polygon([[-9.0, -9.0], [9.0, -9.0], [-9.0, 9.0]], Color::WHITE).unwrap();
    for node in [
        Node::sprite(left_half.clone()),
        Node::sprite(left_half.clone().with_flip(true, false)).with_scale([-1.0, 1.0]),
        square().with_mask(left_half),
        square().with_clip(Rect::new(-10.0, -10.0, 10.0, 20.0)),
        Node::new(wedge),
    ] {
        let mut scene = Scene::new();
        let id = scene.add(scene.root(), node);
        assert_eq!([scene.pick([-5.0, 0.0]), scene.pick([5.0, 0.0])], [Some(id), None]);
    }
}

#[test]
fn a_leaf_is_found_wherever_its_scale_skew_anchor_or_frame_puts_it() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut pair = |reach: f32| (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach;
    let [small, large] = [2, 90].map(|side| {
        Image::from_rgba("frame", [side; 2], vec![255; 4 * side.pow(2) as usize]).unwrap()
    });
    let grow = Animation::new([&small, &large], 1.0);
    for round in 0..400 {
        let mut scene = Scene::new();
        let node =
            Node::sprite(Sprite::new(&small).with_anchor(pair(4.0))).with_position(pair(500.0));
        let node = node.with_rotation(pair(3.0).x).with_scale(pair(2.0) + 2.5);
        let id = scene.add(scene.root(), node.with_skew(pair(0.6) * f32::from(round % 2 == 0)));
        if round % 3 == 0 {
            scene.loop_animation(id, &grow);
            [0.5, 1.0].into_iter().for_each(|seconds| scene.advance(seconds));
        }
        let node = scene.node(id).unwrap();
        let bounds = node.drawable().unwrap().bounds();
        let point =
            node.local_to_world(bounds.center() + bounds.size() * pair(1.0).signum() * 0.49);
        assert_eq!(scene.pick(point), Some(id));
    }
}

#[test]
fn a_subtree_that_is_not_pickable_is_skipped_and_stays_so_when_saved() {
    let mut scene = Scene::new();
    let button = scene.add(scene.root(), square());
    let cursor = scene.add(scene.root(), square().named("cursor").with_pickable(false));
    let glow = scene.add(cursor, square());
    assert_eq!(scene.pick([0.0, 0.0]), Some(button));
    assert!(scene.pick_in(Rect::new(0.0, 0.0, 1.0, 1.0)).eq([button]));

    let (folder, mut file) = (Folder::new(), SceneFile::new(scene, [8, 8]));
    file.save(folder.path("saved.json")).unwrap();
    let saved = SceneFile::load(folder.path("saved.json")).unwrap().scene;
    assert!(!saved.node(saved.find("cursor").unwrap()).unwrap().pickable());
    file.scene.node_mut(cursor).set_pickable(true);
    assert_eq!(file.scene.pick([0.0, 0.0]), Some(glow));
}

#[test]
fn a_rectangle_finds_turned_bounds_within_their_clips() {
    let mut scene = Scene::new();
    let diamond = scene.add(scene.root(), square().with_rotation(45_f32.to_radians()));
    let window = scene.add(
        scene.root(),
        Node::group().at(100.0, 0.0).with_clip(Rect::new(0.0, -50.0, 50.0, 100.0)),
    );
    let half = scene.add(window, square());
    let found = |x, y, width, height| Vec::from_iter(scene.pick_in(Rect::new(x, y, width, height)));
    assert_eq!(found(12.0, -1.0, 89.0, 2.0), [half, diamond]);
    // The first lies in the box around the diamond, and the second in the half that is cut away.
    assert_eq!([found(8.0, 8.0, 4.0, 4.0), found(91.0, 0.0, 9.0, 5.0)], [[]; 2]);
    assert_eq!([found(0.0, 0.0, 0.0, 5.0), found(110.0, 0.0, 5.0, 5.0)], [[]; 2]);
    assert_eq!(scene.pick_in(Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY }).count(), 2);

    let camera = Camera::new([40.0, 40.0]).with_center([100.0, 0.0]).with_rotation(0.5);
    assert!(camera.pick_in(&scene, Rect::new(-900.0, -900.0, 1800.0, 1800.0)).eq([half]));
    assert!(camera.pick_all(&scene, [24.0, 20.0]).eq([half]));
}

#[test]
fn a_subtrees_bounds_hold_what_it_shows() {
    let mut scene = Scene::new();
    let world = scene.add(scene.root(), Node::group().at(100.0, 0.0).with_scale([2.0, 2.0]));
    let party = scene.add(world, Node::group());
    let bounds = |scene: &Scene| scene.node(party).unwrap().subtree_bounds();
    assert_eq!(bounds(&scene), None);
    scene.add(party, square());
    scene.add(party, square().at(0.0, 500.0).with_visible(false));
    scene.add(party, square().at(50.0, 0.0).with_clip(Rect::new(-10.0, -10.0, 10.0, 99.0)));
    assert_eq!(bounds(&scene), Some(Rect::new(80.0, -20.0, 120.0, 40.0)));
}
