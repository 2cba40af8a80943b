use hitofude_scene::{Color, Image, Mesh, Node, Rect, Scene, Sprite};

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
