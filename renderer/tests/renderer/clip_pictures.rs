//! Clips and masks.

use hitofude::{Color, Node, Rect, Shape, Sprite, limits};

use crate::canvas::{
    BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, corner_tolerance, image, painted,
};

fn sheet(color: Color) -> Node {
    Node::rect([500.0, 500.0], color)
}

#[test]
fn a_child_raised_inside_nested_turned_clips_is_still_cut_by_every_ancestor() {
    let mut canvas = Canvas::new(64, 64);
    let square = Rect::new(-20.0, -20.0, 40.0, 40.0);
    let outer = canvas.add(Node::group().at(30.2, 32.1).with_rotation(0.3).with_clip(square));
    let inner =
        canvas.scene.add(outer, Node::group().at(9.0, 0.0).with_rotation(0.6).with_clip(square));
    let child = canvas.scene.add(inner, sheet(GREEN));
    canvas.scene.add(inner, sheet(RED));
    canvas.draw();
    canvas.scene.node_mut(child).set_z(1000);
    for turn in [0.3, 1.1] {
        canvas.scene.node_mut(outer).set_rotation(turn);
        let picture = canvas.draw();
        for (x, y) in (0..64 * 64).map(|at| (at % 64, at / 64)) {
            let local = |id| {
                canvas.scene.node(id).unwrap().world_to_local([x as f32 + 0.5, y as f32 + 0.5])
            };
            let reach = local(outer).unwrap().abs().max(local(inner).unwrap().abs()).max_element();
            if (reach - 20.0).abs() > 0.51 {
                assert_pixel(&picture, [x, y], if reach < 20.0 { GREEN } else { Color::BLACK }, 0);
            }
        }
        assert_eq!((canvas.stats.draw_calls, canvas.stats.render_passes), (1, 1));
    }
}

#[test]
fn a_turned_clip_has_the_smooth_edges_of_a_shape_in_its_place() {
    let [clipped, shape] = [true, false].map(|clipped| {
        let mut canvas = Canvas::new(32, 32);
        let (area, shape) = (Rect::new(-9.0, -5.0, 18.0, 10.0), Shape::rect([18.0, 10.0]));
        let node =
            if clipped { sheet(RED).with_clip(area) } else { Node::new(shape.with_fill(RED)) };
        canvas.add(node.at(15.7, 16.0).with_rotation(0.4).with_scale([1.3, 0.8]));
        canvas.draw()
    });
    assert_same(&clipped, &shape, corner_tolerance());
    assert!(clipped.rgba().iter().filter(|red| (30..220).contains(*red)).count() > 30);
}

#[test]
fn a_clip_covers_the_same_pixels_as_a_rectangle_in_its_place() {
    let [clipped, plain] = [true, false].map(|clipped| {
        let mut canvas = Canvas::new(16, 16);
        let (area, rect) = (Rect::new(-3.0, -2.0, 6.0, 4.0), Node::rect([6.0, 4.0], RED));
        canvas.add(if clipped { sheet(RED).with_clip(area) } else { rect }.at(7.5, 8.0));
        canvas.draw()
    });
    assert_same(&clipped, &plain, 0);
}

#[test]
fn masks_multiply_and_hide_what_lies_outside_them() {
    let mut canvas = Canvas::new(6, 1);
    let steps = image([4, 1], |x, _| BLUE.with_alpha([255, 128, 0, 255][x as usize]));
    let half = Sprite::from(image([1, 1], |_, _| RED.with_alpha(128))).with_size([100.0, 100.0]);
    let outer = canvas.add(Node::group().at(3.0, 0.5).with_mask(&steps));
    let inner = canvas.scene.add(outer, sheet(Color::WHITE));
    let greys = |levels: [u8; 6]| {
        painted([6, 1], |x, _| {
            Color::rgb(levels[x as usize], levels[x as usize], levels[x as usize])
        })
    };
    assert_same(&canvas.draw(), &greys([0, 255, 128, 0, 255, 0]), 0);
    canvas.scene.node_mut(inner).set_mask(half);
    assert_same(&canvas.draw(), &greys([0, 128, 64, 0, 128, 0]), 1);
    canvas.scene.node_mut(outer).set_mask(Sprite::new(&steps).with_flip(true, false));
    assert_same(&canvas.draw(), &greys([0, 128, 0, 64, 128, 0]), 1);
    canvas.scene.node_mut(outer).set_mask(Sprite::from(image([4, 4], |_, _| Color::TRANSPARENT)));
    assert_same(&canvas.draw(), &greys([0; 6]), 0);
    canvas.scene.node_mut(outer).set_mask(None);
    assert_same(&canvas.draw(), &greys([128; 6]), 0);
}

#[test]
fn a_mask_wider_than_a_texture_layer_has_no_seam() {
    let mut canvas = Canvas::new(32, 1);
    let alpha = |x: u32| (x * 7 % 256) as u8;
    let mask =
        Sprite::from(image([5000, 1], |x, _| RED.with_alpha(alpha(x)))).with_anchor([0.0, 0.0]);
    canvas.add(Node::rect([20_000.0, 9.0], GREEN).with_mask(mask));
    canvas.camera.set_center([2040.0, 0.5]);
    assert_same(&canvas.draw(), &painted([32, 1], |x, _| Color::rgb(0, alpha(2024 + x), 0)), 0);
}

#[test]
fn clips_nest_to_the_limit_and_one_more_is_named() {
    let mut canvas = Canvas::new(4, 1);
    let top = canvas.add(Node::group().with_clip(Rect::new(1.0, 0.0, 9.0, 9.0)));
    let wide = Node::group().with_clip(Rect::new(0.0, 0.0, 3.0, 9.0));
    let last =
        (1..limits::CLIP_DEPTH).fold(top, |parent, _| canvas.scene.add(parent, wide.clone()));
    canvas.scene.add(last, sheet(RED).named("deep").with_clip(Rect::new(0.0, 0.0, 0.0, 0.0)));
    assert_same(
        &canvas.draw(),
        &painted([4, 1], |x, _| if (1..3).contains(&x) { RED } else { Color::BLACK }),
        0,
    );
    assert!(canvas.scene.take_warnings()[0].node.ends_with("/deep"));
}
