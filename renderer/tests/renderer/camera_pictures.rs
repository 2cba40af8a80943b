//! Cameras, and culling that never changes the picture.

use hitofude::{Camera, Color, Culling, Node, NodeMut, Rect, Sprite, Target};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted};

#[test]
fn an_edit_beyond_the_edge_looks_the_same_with_culling_on_and_off() {
    let (dot, slab) = (image([1, 1], |_, _| RED), image([120, 10], |_, _| RED));
    let edits: [&dyn Fn(&mut NodeMut<'_>); 5] = [
        &|node| _ = node.set_image(&slab),
        &|node| _ = node.set_drawable(Sprite::new(&dot).with_size([130.0, 4.0])),
        &|node| {
            _ = node.set_drawable(Sprite::new(&dot).with_size([9.0, 9.0]).with_anchor([7.0, 0.5]))
        },
        &|node| _ = node.set_drawable(Sprite::new(&dot).with_size([4.0, 160.0])).set_rotation(1.5),
        &|node| _ = node.set_scale([140.0, 4.0]),
    ];
    let [culled, whole] = [Culling::Both, Culling::None].map(|culling| {
        let mut canvas = Canvas::new(32, 32);
        canvas.camera.set_culling(culling);
        let node = canvas.add(Node::group().at(80.0, 16.0));
        edits.map(|edit| {
            canvas.scene.node_mut(node).set_drawable(Sprite::new(&dot)).set_rotation(0.0);
            canvas.draw();
            assert_eq!(canvas.stats.quads_culled, u64::from(culling == Culling::Both));
            edit(&mut canvas.scene.node_mut(node));
            canvas.draw()
        })
    });
    for (culled, whole) in culled.iter().zip(&whole) {
        assert_same(culled, whole, 0);
        assert!(culled.rgba().as_chunks().0.contains(&RED.to_array()));
    }
}

/// A row of 8-pixel squares, each with its number as its colour.
fn add_row(canvas: &mut Canvas) -> impl Fn(u32) -> Color + use<> {
    let color = |index: u32| Color::rgb(index as u8, (index >> 8) as u8, 255);
    for index in 0..3000 {
        canvas.add(Node::rect([8.0, 8.0], color(index)).at(index as f32 * 8.0 + 4.0, 4.0));
    }
    move |x| color(x / 8)
}

#[test]
fn moving_only_the_camera_shows_what_was_culled() {
    let mut canvas = Canvas::new(32, 8);
    let color_at = add_row(&mut canvas);
    for left in [0, 5000, 5003, 23_968, 0] {
        canvas.camera.set_center([left as f32 + 16.0, 4.0]);
        assert_same(&canvas.draw(), &painted([32, 8], |x, _| color_at(left + x)), 0);
        assert!(canvas.stats.quads_drawn < 20);
    }
}

#[test]
fn two_cameras_on_one_target_each_cull_for_themselves() {
    let mut canvas = Canvas::new(32, 16);
    let color_at = add_row(&mut canvas);
    let texture = canvas.renderer.create_texture([32, 16]).unwrap();
    let view = texture.create_view(&Default::default());
    for lefts in [[0, 20_000], [700, 20_000], [20_000, 9]] {
        for (row, left) in [0_u8, 1].into_iter().zip(lefts) {
            let mut camera = Camera::new([32.0, 16.0]);
            camera.set_viewport(Rect::new(0.0, f32::from(row) * 8.0, 32.0, 8.0));
            camera.set_center([left as f32 + 16.0, 4.0]);
            let target = Target::new(&view).with_clear(row == 0);
            assert!(
                canvas.renderer.render(&mut canvas.scene, &camera, &target).unwrap().quads_drawn
                    < 20
            );
        }
        let expected = painted([32, 16], |x, y| color_at(lefts[y as usize / 8] + x));
        assert_same(&canvas.renderer.read_texture(&texture).unwrap(), &expected, 0);
    }
}

#[test]
fn a_zoomed_and_turned_camera_draws_where_it_says() {
    let mut canvas = Canvas::new(64, 48);
    canvas.camera.set_center([500.0, -200.0]).set_zoom(2.0).set_rotation(0.7);
    canvas.add(Node::rect([2.0, 2.0], GREEN).at(508.0, -195.0));
    let on_screen = canvas.camera.world_to_screen([508.0, -195.0]);
    assert_pixel(&canvas.draw(), on_screen.as_uvec2().into(), GREEN, 0);
}

#[test]
fn a_letterbox_scales_the_screen_and_keeps_its_bars_clear() {
    let mut canvas = Canvas::new(8, 4);
    canvas.camera.set_background(BLUE);
    canvas.add(Node::rect([100.0, 2.0], RED).at(0.0, 1.0));
    let texture = canvas.renderer.create_texture([24, 8]).unwrap();
    let view = texture.create_view(&Default::default());
    let target = Target::new(&view).with_letterbox([8.0, 4.0]);
    assert_eq!(
        canvas.renderer.render(&mut canvas.scene, &canvas.camera, &target).unwrap().draw_calls,
        1
    );
    let expected = painted([24, 8], |x, y| match (x, y) {
        (4..20, ..4) => RED,
        (4..20, _) => BLUE,
        _ => Color::TRANSPARENT,
    });
    assert_same(&canvas.renderer.read_texture(&texture).unwrap(), &expected, 0);
}
