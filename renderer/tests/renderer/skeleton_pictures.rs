//! What skeletons look like once the GPU has skinned them.

use hitofude::motion::Playback;
use hitofude::{Armature, Color, Mesh, Node, NodeId, Skeleton, Sprite, Vec2, Vertex};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, pattern, puppet};

fn place(node: Node) -> Node {
    node.at(20.3, 20.2).with_scale([4.0; 2])
}

/// Adds a puppet that stands at `seconds` of `clip`.
fn add(canvas: &mut Canvas, armature: &Armature, clip: &str, seconds: f32) -> NodeId {
    let node = canvas.add(place(Node::new(Skeleton::new(armature))));
    canvas
        .scene
        .animator(node)
        .play(Playback::from(armature.clip(clip).unwrap()).starting_at(seconds));
    node
}

#[test]
fn a_weighted_and_deformed_mesh_and_a_rigid_slot_match_plain_nodes() {
    // The wide image is cut into tiles, and so are the triangles.
    for size in [[4, 4], [2100, 4]] {
        let (cloth, glove) =
            (image(size, |x, y| pattern(x * 4 / size[0], y)), image([6, 3], pattern));
        let (mut drawn, mut expected) = (Canvas::new(80, 64), Canvas::new(80, 64));
        let node = add(&mut drawn, &puppet(["", ""]), "wave", 0.25);
        drawn
            .scene
            .node_mut(node)
            .set_slot_image("cloth", &cloth)
            .set_slot_image("hand", &glove)
            .set_slot_attachment("foot", None);

        let turn = 45_f32.to_radians();
        let on_arm =
            |x: f32, y: f32| Vec2::X * 4.0 + Vec2::from_angle(turn).rotate(Vec2::new(x, y));
        let corners = [
            Vec2::ZERO,
            on_arm(4.0, 0.0).midpoint(Vec2::X * 8.0),
            Vec2::new(-1.0, 5.0),
            on_arm(4.0, 4.0),
        ];
        let vertices = corners
            .into_iter()
            .zip([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE])
            .map(|(at, uv)| Vertex::new(at, uv));
        let mesh =
            Mesh::new(vertices.collect(), vec![[0, 1, 2], [2, 1, 3]]).unwrap().with_image(&cloth);
        let body = expected.add(place(Node::new(mesh)));
        expected.scene.add(
            body,
            Node::new(Sprite::new(&glove)).with_position(on_arm(6.0, 0.0)).with_rotation(turn),
        );
        assert_same(&drawn.draw(), &expected.draw(), if size[0] > 4 { 30 } else { 2 });
        assert_eq!(drawn.stats.draw_calls, 1);
    }
}

#[test]
fn slots_change_their_image_colour_and_order_and_skins_their_attachments() {
    let mut canvas = Canvas::new(96, 64);
    let node = add(&mut canvas, &puppet(["", ""]), "swap", 0.0);
    let (hand, lower_hand, foot_on_cloth) = ([56, 16], [72, 32], [42, 30]);
    assert_pixel(&canvas.draw(), hand, GREEN, 0);
    assert_pixel(&canvas.draw(), foot_on_cloth, BLUE, 0);
    canvas.scene.node_mut(node).set_skin("gloved");
    assert_pixel(&canvas.draw(), hand, RED, 0);
    canvas.scene.node_mut(node).set_skin("default");
    canvas.scene.advance(0.5);
    canvas.camera.set_background(Color::BLACK);
    assert_pixel(&canvas.draw(), hand, Color::BLACK, 0);
    assert_pixel(&canvas.draw(), lower_hand, Color::rgb(0, 0, 191), 1);
    assert_pixel(&canvas.draw(), foot_on_cloth, RED, 0);
    canvas.scene.advance(0.4);
    assert_pixel(&canvas.draw(), lower_hand, Color::BLACK, 0);
}

#[test]
fn a_slot_may_add_light_and_the_node_tints_them_all() {
    let mut canvas = Canvas::new(80, 64);
    let node = add(
        &mut canvas,
        &puppet([r#""parent":"shin"}"#, r#""parent":"shin","blendMode":"add"}"#]),
        "swap",
        0.0,
    );
    canvas.scene.node_mut(node).set_tint(Color::rgb(100, 255, 200));
    assert_pixel(&canvas.draw(), [42, 30], Color::rgb(100, 0, 200), 1);
    assert_eq!(canvas.stats.draw_calls, 1);
}

#[test]
fn a_member_of_a_crowd_looks_as_it_does_alone() {
    let armature = puppet(["", ""]);
    for (clip, seconds) in [("wave", 0.3137), ("wave", 0.9961), ("swap", 0.4012), ("step", 0.777)] {
        let (mut crowd, mut alone) = (Canvas::new(96, 64), Canvas::new(96, 64));
        (0..12).for_each(|_| _ = add(&mut crowd, &armature, clip, seconds));
        (0..12).for_each(|_| _ = add(&mut alone, &puppet(["", ""]), clip, seconds));
        assert_same(&crowd.draw(), &alone.draw(), 2);
        assert!(
            crowd.stats.skeletons_posed < 8 && alone.stats.skeletons_posed == 12,
            "{:?}",
            crowd.stats
        );
    }
}

#[test]
fn a_mesh_lies_on_the_whole_of_a_trimmed_frame() {
    let (folder, mut canvas) = (tempfile::tempdir().unwrap(), Canvas::new(80, 64));
    crate::canvas::painted([2, 4], |_, _| GREEN).save_png(folder.path().join("page.png")).unwrap();
    std::fs::write(
        folder.path().join("a.atlas"),
        "page.png\nhalf\nbounds: 0,0,2,4\noffsets: 2,0,4,4\n",
    )
    .unwrap();
    let half = hitofude::Atlas::load(folder.path().join("a.atlas")).unwrap().frame("half").unwrap();
    let node = add(&mut canvas, &puppet(["", ""]), "swap", 0.0);
    canvas.scene.node_mut(node).set_slot_image("cloth", &half).set_slot_attachment("foot", None);
    canvas.camera.set_background(Color::BLACK);
    assert_pixel(&canvas.draw(), [26, 24], Color::BLACK, 0);
    assert_pixel(&canvas.draw(), [46, 24], GREEN, 0);
}
