//! Each effect against its definition.

use hitofude::motion::layer_parameter_to;
use hitofude::{Color, EditableImage, Effect, Filter, Material, Node, Picture, Vec2};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted, pattern};

fn drawn(size: [u32; 2], node: Node, effects: impl IntoIterator<Item = Effect>) -> Picture {
    let mut canvas = Canvas::new(size[0], size[1]);
    canvas.add(node.with_position(canvas.size.as_vec2() / 2.0).with_layer(effects));
    let picture = canvas.draw();
    assert_eq!(canvas.scene.take_warnings(), []);
    picture
}

fn white(size: [f32; 2]) -> Node {
    Node::rect(size, Color::WHITE)
}

fn patterned(size: [u32; 2], effect: Effect) -> Picture {
    drawn(size, Node::sprite(image(size, pattern)), [effect])
}

fn grey(share: f32) -> Color {
    let level = (255.0 * share).round() as u8;
    Color::rgb(level, level, level)
}

/// The share of a Gaussian blur at `at` that comes from the pixels between -`half` and `half`.
fn blurred(at: f32, half: i32, blur: f32) -> f32 {
    let weight = |x: i32| (-0.5 * ((x as f32 + 0.5 - at) / blur).powi(2)).exp();
    (-half..half).map(weight).sum::<f32>() / (-900..900).map(weight).sum::<f32>()
}

#[test]
fn a_blur_of_any_width_is_gaussian() {
    for blur in [0.7_f32, 3.9, 4.0, 7.0, 23.0, 64.0] {
        let (half, side) = (blur.ceil() as i32, 8 * blur.ceil() as u32);
        let picture = drawn(
            [side; 2],
            white([half as f32; 2]).with_scale([2.0, 2.0]),
            [Effect::blur(blur / 2.0)],
        );
        let shares = Vec::from_iter(
            (0..side).map(|it| blurred(it as f32 + 0.5 - side as f32 / 2.0, half, blur)),
        );
        assert_same(
            &picture,
            &painted([side; 2], |x, y| grey(shares[x as usize] * shares[y as usize])),
            3,
        );
    }
}

#[test]
fn an_outline_of_any_width_is_round_and_has_no_gaps_around_one_pixel() {
    for width in [1.0_f32, 2.5, 6.0, 18.0, 60.0] {
        let side = 2 * width as u32 + 11;
        let picture = drawn([side; 2], white([1.0, 1.0]), [Effect::outline(width, RED)]);
        let slack = 1.0 + width / 30.0;
        for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
            match (Vec2::new(x as f32, y as f32) - (side / 2) as f32).length() {
                0.0 => assert_pixel(&picture, [x, y], Color::WHITE, 0),
                distance if distance <= (width - slack).max(1.0) => {
                    assert_pixel(&picture, [x, y], RED, 24)
                }
                distance if distance >= width + slack + 0.5 => {
                    assert_pixel(&picture, [x, y], Color::BLACK, 24)
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_shadow_lies_behind_and_does_not_turn_with_its_node() {
    let turned =
        white([2.0, 2.0]).with_rotation(std::f32::consts::FRAC_PI_2).with_scale([2.0, 2.0]);
    let expected = |x, y| match (x, y) {
        (4..8, 4..8) => Color::WHITE,
        (6..10, 4..8) => BLUE,
        _ => Color::BLACK,
    };
    assert_same(
        &drawn([12, 12], turned, [Effect::shadow([1.0, 0.0], 0.0, BLUE)]),
        &painted([12, 12], expected),
        0,
    );
}

#[test]
fn only_what_is_above_the_threshold_blooms() {
    let bloom = [Effect::bloom(0.5, 5.0, 2.0)];
    assert_pixel(
        &drawn([40, 4], Node::rect([10.0, 90.0], grey(0.5)), bloom.clone()),
        [28, 2],
        Color::BLACK,
        1,
    );
    let beside = 2.0 * blurred(8.5, 5, 5.0);
    assert_pixel(&drawn([40, 4], white([10.0, 90.0]), bloom), [28, 2], grey(beside), 5);
}

#[test]
fn a_colour_matrix_and_a_lookup_table_in_a_strip_or_a_grid_agree() {
    let swap = [
        [0.0, 0.0, 1.0, 0.0, 0.0],
        [0.0, -1.0, 0.0, 0.0, 1.0],
        [1.0, 0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 1.0, 0.0],
    ];
    let table = |columns: u32| {
        let entry = |x: u32, y: u32| {
            [y / 16 * columns + x / 16, 15 - y % 16, x % 16].map(|it| 17 * it as u8)
        };
        Effect::lookup(&image([16 * columns, 256 / columns], |x, y| {
            Color::rgb(entry(x, y)[0], entry(x, y)[1], entry(x, y)[2])
        }))
        .unwrap()
    };
    let swapped = |x, y| {
        let [r, g, b, _] = pattern(x, y).to_array();
        Color::rgb(b, 255 - g, r)
    };
    for effect in [Effect::color_matrix(swap), table(16), table(4)] {
        assert_same(&patterned([60, 60], effect.clone()), &painted([60, 60], swapped), 2);
        assert_same(
            &patterned([60, 60], effect.with_parameter("amount", 0.0).unwrap()),
            &painted([60, 60], pattern),
            0,
        );
    }
}

#[test]
fn pixelating_and_displacing_read_other_pixels() {
    assert_same(
        &patterned([12, 12], Effect::pixelate(3.0)),
        &painted([12, 12], |x, y| pattern(x / 3 * 3 + 1, y / 3 * 3 + 1)),
        0,
    );
    let map = image([1, 2], |_, y| Color::rgb([255, 128][y as usize], 128, 0));
    let expected = |x, y| match y % 2 {
        0 if x < 10 => pattern(x + 2, y),
        0 => Color::BLACK,
        _ => pattern(x, y),
    };
    let effect = Effect::displacement(&map, [2.0, 5.0]);
    assert_same(&patterned([12, 12], effect.clone()), &painted([12, 12], expected), 1);
    assert_pixel(
        &patterned([12, 12], effect.with_parameter("offset", [0.0, 1.0]).unwrap()),
        [3, 1],
        pattern(5, 1),
        1,
    );
}

#[test]
fn a_vignette_darkens_from_its_radius_outwards() {
    let picture = drawn([41, 21], white([41.0, 21.0]), [Effect::vignette(0.3, 0.6, BLUE)]);
    for (at, color) in
        [([20, 10], Color::WHITE), ([27, 10], Color::WHITE), ([0, 0], BLUE), ([40, 20], BLUE)]
    {
        assert_pixel(&picture, at, color, 0);
    }
    assert_pixel(&picture, [37, 10], Color::rgb(136, 136, 255), 3);
}

#[test]
fn a_wipe_and_a_dissolve_clear_the_share_of_their_progress() {
    for progress in [0.0, 0.3, 1.0] {
        for effect in [Effect::wipe(progress, [0.0, -1.0], 0.0), Effect::dissolve(progress, 2.0)] {
            let picture = drawn([100, 100], white([100.0, 100.0]), [effect]);
            let cleared = picture.rgba().chunks(4).filter(|it| it[0] < 255).count() as f32 / 1e4;
            assert!(
                (cleared - progress).abs() <= 0.15 * progress * (1.0 - progress),
                "{cleared} at {progress}"
            );
        }
    }
    let half = drawn([4, 8], white([4.0, 8.0]), [Effect::wipe(0.5, [0.0, -1.0], 0.0)]);
    assert_same(&half, &painted([4, 8], |_, y| grey(f32::from(y < 4))), 0);
}

#[test]
fn a_material_reads_the_whole_picture_its_parameters_and_its_images() {
    let wgsl = "fn material(in: Fragment) -> vec4f {
        let outside = any(abs(in.uv - 0.5) > vec2(0.5));
        let moved = sample(in, in.uv + vec2(parameters.by, 0) / in.size);
        return select(moved, sample_image(parameters.border, in.uv), outside);
    }";
    let border = EditableImage::new("border", [1, 1]).unwrap();
    let material = Material::new("shift", wgsl).with_parameter("by", 0.0).with_padding(1.0);
    let effects = [
        Effect::pixelate(0.0),
        Effect::material(material.with_image("border", border.image(), Filter::Nearest)),
    ];
    let mut canvas = Canvas::new(8, 6);
    let node = canvas.add(Node::sprite(image([6, 4], pattern)).at(4.0, 3.0).with_layer(effects));
    canvas.scene.run(node, layer_parameter_to(2.0, 1, "by", 2.0));
    for (by, color) in [(1, GREEN), (2, BLUE), (2, RED)] {
        canvas.scene.advance(1.0);
        border.write([0, 0], [1, 1], &color.to_array()).unwrap();
        let expected = |x: u32, y: u32| match (x, y) {
            (1..7, 1..5) if x + by < 7 => pattern(x - 1 + by, y - 1),
            (1..7, 1..5) => Color::BLACK,
            _ => color,
        };
        assert_same(&canvas.draw(), &painted([8, 6], expected), 1);
    }
}

#[test]
fn a_material_that_does_not_compile_is_left_out_of_the_effects() {
    let mut canvas = Canvas::new(4, 4);
    canvas.add(
        Node::rect([9.0, 9.0], RED).with_layer([Effect::material(Material::new("broken", "fn"))]),
    );
    assert_pixel(&canvas.draw(), [1, 1], RED, 0);
    assert!(canvas.scene.take_warnings()[0].to_string().contains("broken"));
}
