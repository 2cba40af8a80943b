//! The default filter, sharp sampling, snapping, whole scales and low-resolution cameras.

use hitofude::{Color, Filter, Node, Picture, Rect, Shape, Sprite, Target, Vec2};

use crate::canvas::{BLUE, Canvas, RED, assert_pixel, assert_same, image, painted, pattern};

fn reds(picture: &Picture) -> Vec<f32> {
    picture.rgba().iter().step_by(4).map(|&red| f32::from(red) / 255.0).collect()
}

#[test]
fn the_default_filter_applies_where_a_sprite_names_none() {
    let mut canvas = Canvas::new(8, 2);
    let sprite = Sprite::from(image([2, 1], |x, _| [RED, BLUE][x as usize])).with_size([8.0, 1.0]);
    canvas.add(Node::sprite(&sprite).at(4.0, 0.5));
    canvas.add(Node::sprite(sprite.with_filter(Filter::Linear)).at(4.0, 1.5));
    let mixed = Color::rgb(159, 0, 96);
    for (filter, expected) in
        [(Filter::Linear, mixed), (Filter::Nearest, RED), (Filter::Sharp, RED)]
    {
        canvas.scene.set_default_filter(filter);
        let picture = canvas.draw();
        assert_pixel(&picture, [3, 0], expected, 1);
        assert_pixel(&picture, [3, 1], mixed, 1);
    }
}

#[test]
fn sharp_texels_are_equally_wide_at_a_fractional_zoom() {
    let mut canvas = Canvas::new(52, 1);
    let stripes = image([20, 1], |x, _| if x % 2 == 1 { RED } else { Color::BLACK });
    canvas.add(
        Node::sprite(Sprite::from(stripes).with_filter(Filter::Sharp))
            .at(26.0, 0.5)
            .with_scale([2.6, 2.6]),
    );
    let reds = reds(&canvas.draw());
    let stripes = Vec::from_iter(reds.split(|&red| red < 0.01).filter(|run| !run.is_empty()));
    assert_eq!(stripes.len(), 10);
    assert!(
        stripes
            .iter()
            .all(|run| (run.iter().sum::<f32>() - 2.6).abs() < 0.02 && run.contains(&1.0)),
        "{stripes:?}"
    );
}

#[test]
fn snapped_sprites_are_crisp_and_keep_their_distances_in_each_layer() {
    let mut canvas = Canvas::new(41, 1);
    let layer = canvas.add(Node::group().with_parallax([0.3, 1.0]));
    for x in [-10.3, 0.0, 7.45] {
        canvas.scene.add(
            layer,
            Node::sprite(image([3, 3], |x, _| if x == 1 { RED } else { BLUE })).at(x, 0.5),
        );
    }
    for step in 0..20_u8 {
        canvas.camera.set_snap(true).set_center([f32::from(step) * 0.77, 0.5]);
        let reds = reds(&canvas.draw());
        let places = Vec::from_iter((0..41).filter(|&x| reds[x] > 0.0));
        assert!(places.iter().all(|&x| reds[x] == 1.0));
        assert_eq!(Vec::from_iter(places.iter().map(|x| x - places[0])), [0, 11, 18]);
    }
}

#[test]
fn a_whole_scale_leaves_wider_bars() {
    let mut canvas = Canvas::new(4, 2);
    canvas.add(
        Node::sprite(Sprite::from(image([4, 2], pattern)).with_filter(Filter::Nearest))
            .at(2.0, 1.0),
    );
    let texture = canvas.renderer.create_texture([11, 6]).unwrap();
    let view = texture.create_view(&Default::default());
    let target = Target::new(&view).with_letterbox([4.0, 2.0]).with_whole_scale(true);
    canvas.renderer.render(&mut canvas.scene, &canvas.camera, &target).unwrap();
    let expected = |x, y| match (x, y) {
        (1..9, 1..5) => pattern((x - 1) / 2, (y - 1) / 2),
        _ => Color::TRANSPARENT,
    };
    assert_same(&canvas.renderer.read_texture(&texture).unwrap(), &painted([11, 6], expected), 0);
}

#[test]
fn a_low_resolution_camera_keeps_to_the_grid_and_glides_within_its_viewport() {
    let turned = Node::sprite(image([9, 7], pattern)).at(8.0, 8.0).with_rotation(0.5);
    let (mut small, mut large) = (Canvas::new(20, 20), Canvas::new(56, 48));
    small.add(turned.clone());
    large.add(turned);
    let small = small.draw();
    large
        .camera
        .set_viewport(Rect::new(8.0, 0.0, 48.0, 48.0))
        .set_zoom(4.0)
        .set_low_resolution(true);
    for [right, down] in [[0, 0], [1, 0], [2, 3], [7, 5]] {
        large.camera.set_center([8.0, 8.0]).set_offset(Vec2::new(right as f32, down as f32) / 4.0);
        let expected = |x, y| match x {
            0..8 => Color::TRANSPARENT,
            _ => small.pixel((x + right) / 4, (y + 8 + down) / 4).unwrap(),
        };
        assert_same(&large.draw(), &painted([56, 48], expected), 2);
        assert_eq!((large.stats.draw_calls, large.stats.render_passes), (2, 2));
    }
}

#[test]
fn equal_shapes_look_alike_when_snapped_and_so_at_a_low_resolution_that_is_not_enlarged() {
    let mut canvas = Canvas::new(8, 8);
    let dot = canvas.add(Node::new(Shape::circle(1.3).with_fill(RED)).at(4.0, 4.0));
    canvas.camera.set_snap(true);
    let expected = canvas.draw();
    for snaps in [true, false] {
        canvas.camera.set_snap(snaps).set_low_resolution(!snaps);
        canvas.scene.node_mut(dot).set_position([4.4, 4.7]);
        assert_same(&canvas.draw(), &expected, 1);
    }
}
