//! Texels, filters and blending.

use hitofude::{Blend, Color, Filter, Image, Node, Sprite};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted, pattern};

fn corner(image: &Image) -> Sprite {
    Sprite::new(image).with_anchor([0.0, 0.0])
}

#[test]
fn half_white_over_black_is_128() {
    let mut canvas = Canvas::new(3, 1);
    let half = Color::rgba(255, 255, 255, 128);
    canvas.add(Node::rect([1.0, 1.0], half).at(0.5, 0.5));
    canvas.add(Node::sprite(image([1, 1], |_, _| half)).at(1.5, 0.5));
    canvas.add(Node::rect([1.0, 1.0], Color::WHITE).at(2.5, 0.5).with_opacity(0.5));
    assert_same(&canvas.draw(), &painted([3, 1], |_, _| Color::rgb(128, 128, 128)), 0);
}

#[test]
fn tint_and_opacity_cascade_and_additive_shares_the_draw() {
    let mut canvas = Canvas::new(2, 1);
    canvas.camera.set_background(Color::rgb(100, 100, 100));
    let group = canvas.add(Node::group().with_tint(Color::rgb(255, 0, 255)).with_opacity(0.5));
    let square = Node::rect([1.0, 1.0], Color::rgb(200, 200, 0));
    canvas.scene.add(group, square.clone().at(0.5, 0.5));
    canvas.scene.add(group, square.at(1.5, 0.5).with_blend(Blend::Add));
    let picture = canvas.draw();
    assert_pixel(&picture, [0, 0], Color::rgb(150, 50, 50), 1);
    assert_pixel(&picture, [1, 0], Color::rgb(200, 100, 100), 1);
    assert_eq!(canvas.stats.draw_calls, 1);
}

#[test]
fn a_region_at_its_own_size_is_exact_however_it_is_flipped() {
    let mut canvas = Canvas::new(7, 5);
    let (sheet, node) = (image([21, 13], pattern), canvas.add(Node::group()));
    for (flip_x, flip_y) in [(false, false), (true, false), (false, true), (true, true)] {
        let sprite = corner(&sheet).with_region(3, 6, 7, 5).with_flip(flip_x, flip_y);
        canvas.scene.node_mut(node).set_drawable(sprite);
        let expected = painted([7, 5], |x, y| {
            pattern(3 + if flip_x { 6 - x } else { x }, 6 + if flip_y { 4 - y } else { y })
        });
        assert_same(&canvas.draw(), &expected, 0);
    }
}

#[test]
fn nearest_shows_whole_texels_and_linear_blends_them() {
    let mut canvas = Canvas::new(20, 20);
    let sprite =
        corner(&image([4, 4], pattern)).with_size([20.0, 20.0]).with_filter(Filter::Nearest);
    let node = canvas.add(Node::sprite(sprite));
    assert_same(&canvas.draw(), &painted([20, 20], |x, y| pattern(x / 5, y / 5)), 0);

    let ramp = image([2, 1], |x, _| [Color::BLACK, Color::WHITE][x as usize]);
    canvas.scene.node_mut(node).set_drawable(corner(&ramp).with_size([20.0, 20.0]));
    let grey = |x: u32| (((x as f32 + 0.5) / 10.0 - 0.5).clamp(0.0, 1.0) * 255.0).round() as u8;
    assert_same(
        &canvas.draw(),
        &painted([20, 20], |x, _| Color::rgb(grey(x), grey(x), grey(x))),
        2,
    );
}

#[test]
fn a_shrunken_sprite_is_averaged_and_does_not_shimmer() {
    let mut canvas = Canvas::new(12, 12);
    let stripes = image([64, 64], |x, _| if x % 4 == 0 { Color::WHITE } else { Color::BLACK });
    let node = canvas.add(Node::sprite(stripes).with_scale([0.25, 0.25]));
    for shift in [0.0, 0.25, 0.4] {
        canvas.scene.node_mut(node).set_position([6.0 + shift, 6.0]);
        assert_same(&canvas.draw(), &painted([12, 12], |_, _| Color::rgb(64, 64, 64)), 2);
    }
}

#[test]
fn no_texel_from_outside_a_region_or_an_image_bleeds_in() {
    let mut canvas = Canvas::new(48, 48);
    let inside = |x, y| (5..22).contains(&x) && (9..20).contains(&y);
    let sheet = image([32, 32], |x, y| if inside(x, y) { GREEN } else { RED });
    let (green, red) = (image([17, 11], |_, _| GREEN), image([17, 11], |_, _| RED));
    canvas.add(Node::sprite(red).at(0.0, -500.0));
    let node = canvas.add(Node::group().at(24.3, 23.8).with_rotation(0.4));
    for sprite in [Sprite::new(&sheet).with_region(5, 9, 17, 11), Sprite::new(&green)] {
        for scale in [0.13, 0.3, 0.6, 1.0, 2.7] {
            canvas.scene.node_mut(node).set_drawable(sprite.clone()).set_scale([scale, scale]);
            let picture = canvas.draw();
            let pixels = picture.rgba().as_chunks::<4>().0;
            let pure = |pixel: &[u8; 4]| [GREEN, Color::BLACK].map(Color::to_array).contains(pixel);
            assert!(pixels.iter().all(pure) && pixels.contains(&GREEN.to_array()), "at {scale}");
        }
    }
}

#[test]
fn clear_texels_leave_no_fringe() {
    let mut canvas = Canvas::new(32, 32);
    canvas.camera.set_background(Color::WHITE);
    let speck =
        image([8, 8], |x, y| if x == 3 && y > 2 { Color::WHITE } else { BLUE.with_alpha(0) });
    canvas.add(Node::sprite(speck).at(16.0, 16.0).with_scale([3.3, 3.3]).with_rotation(1.0));
    assert_same(&canvas.draw(), &painted([32, 32], |_, _| Color::WHITE), 1);
}

#[test]
fn an_image_wider_than_any_texture_has_no_seams() {
    let mut canvas = Canvas::new(64, 8);
    canvas.add(Node::sprite(corner(&image([20_000, 8], pattern))));
    for left in [0, 2010, 4050, 16_290, 19_936] {
        canvas.camera.set_center([left as f32 + 32.0, 4.0]);
        assert_same(&canvas.draw(), &painted([64, 8], |x, y| pattern(left + x, y)), 0);
    }
}

#[test]
fn earlier_images_survive_when_the_texture_array_grows() {
    let mut canvas = Canvas::new(5, 1);
    for count in 1..=5 {
        let slab = image([1100, 1100], |_, _| pattern(count, count));
        canvas.add(Node::sprite(corner(&slab).with_size([1.0, 1.0])).at(count as f32 - 1.0, 0.0));
        let shown = |x, _| if x < count { pattern(x + 1, x + 1) } else { Color::BLACK };
        assert_same(&canvas.draw(), &painted([5, 1], shown), 0);
        assert_eq!(canvas.stats.draw_calls, 1);
    }
}

#[test]
fn a_sprite_a_million_pixels_out_is_exact() {
    let mut canvas = Canvas::new(16, 16);
    let sprite = Node::sprite(image([16, 16], pattern));
    let near = canvas.add(Node::group().at(999_000.0, 0.0));
    canvas.scene.add(near, sprite.clone().at(1000.0, 0.0));
    canvas.add(sprite.at(-1e6, 0.0));
    for x in [1e6, -1e6] {
        canvas.camera.set_center([x, 0.0]);
        assert_same(&canvas.draw(), &painted([16, 16], pattern), 0);
    }
}
