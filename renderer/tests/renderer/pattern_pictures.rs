//! Sprites that repeat or are partly filled, and nine-slices that tile.

use hitofude::{Color, FillDirection, Filter, NineSlice, Node, Sprite};

use crate::canvas::{Canvas, RED, assert_pixel, assert_same, image, painted, pattern};

#[test]
fn a_region_or_an_image_of_any_size_repeats_and_scrolls() {
    for ([x, y, width, height], filter) in
        [([2, 1, 5, 3], Filter::Linear), ([0, 0, 4500, 6], Filter::Nearest)]
    {
        let mut canvas = Canvas::new(24, 8);
        let sprite = Sprite::from(image([4500, 6], pattern))
            .with_region(x, y, width, height)
            .with_filter(filter);
        let node =
            canvas.add(Node::sprite(sprite.with_size([24.0, 8.0]).with_repeat(true)).at(12.0, 4.0));
        for [right, down] in [[0, 0], [7, 1], [2470, 2]] {
            canvas.scene.node_mut(node).set_scroll([right as f32, down as f32]);
            let wrap = |at: u32, by: u32, side: u32| (at + 9000 - by) % side;
            let expected = |u, v| pattern(x + wrap(u, right, width), y + wrap(v, down, height));
            assert_same(&canvas.draw(), &painted([24, 8], expected), 1);
        }
    }
}

#[test]
fn the_filter_wraps_round_at_a_seam() {
    let mut canvas = Canvas::new(4, 4);
    let checks = image([2, 2], |x, y| if x + y == 0 { RED } else { Color::BLACK });
    let sprite =
        Sprite::from(checks).with_size([4.0, 4.0]).with_repeat(true).with_scroll([0.5, 0.5]);
    canvas.add(Node::sprite(sprite).at(2.0, 2.0));
    assert_same(&canvas.draw(), &painted([4, 4], |_, _| Color::rgb(64, 0, 0)), 1);
}

#[test]
fn a_fill_shows_its_share_from_each_side_and_round_the_clock() {
    type Shows = fn(u32, u32) -> bool;
    let cases: [(_, _, Shows); 8] = [
        (FillDirection::Right, 0.25, |x, _| x < 4),
        (FillDirection::Left, 0.25, |x, _| x >= 12),
        (FillDirection::Up, 0.25, |_, y| y >= 6),
        (FillDirection::Down, 0.75, |_, y| y < 6),
        (FillDirection::Clockwise, 0.25, |x, y| x >= 8 && y < 4),
        (FillDirection::Counterclockwise, 0.75, |x, y| x < 8 || y >= 4),
        (FillDirection::Right, 0.0, |_, _| false),
        (FillDirection::Clockwise, 1.0, |_, _| true),
    ];
    let mut canvas = Canvas::new(16, 8);
    let node = canvas.add(Node::group().at(8.0, 4.0));
    for (direction, amount, shows) in cases {
        canvas
            .scene
            .node_mut(node)
            .set_drawable(Sprite::from(image([16, 8], pattern)).with_fill(direction, amount));
        let expected = |x, y| if shows(x, y) { pattern(x, y) } else { Color::BLACK };
        assert_same(&canvas.draw(), &painted([16, 8], expected), 1);
    }
    canvas
        .scene
        .node_mut(node)
        .set_drawable(Sprite::from(image([16, 8], |_, _| RED)))
        .set_fill_amount(2.5 / 16.0);
    assert_pixel(&canvas.draw(), [2, 3], Color::rgb(128, 0, 0), 1);
}

#[test]
fn a_nine_slice_tiles_its_edges_and_its_middle() {
    let mut canvas = Canvas::new(17, 12);
    let panel =
        NineSlice::new(&image([7, 6], pattern), [17.0, 12.0]).with_insets([2.0, 1.0, 2.0, 1.0]);
    canvas.add(Node::new(panel.with_repeat(true)).at(8.5, 6.0));
    let texel = |at: u32, inset: u32, side: u32, size: u32| match at {
        _ if at < inset => at,
        _ if at >= size - inset => at + side - size,
        _ => inset + (at - inset) % (side - 2 * inset),
    };
    assert_same(
        &canvas.draw(),
        &painted([17, 12], |x, y| pattern(texel(x, 2, 7, 17), texel(y, 1, 6, 12))),
        1,
    );
}
