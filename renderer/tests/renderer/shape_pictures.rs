//! Nine-slices, meshes, lines and particles.

use hitofude::{Color, Emitter, Filter, Mesh, NineSlice, Node, Vec2, Vertex};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted, pattern};

#[test]
fn a_nine_slice_keeps_its_corners_and_shrinks_them_when_it_must() {
    let mut canvas = Canvas::new(12, 9);
    let panel =
        NineSlice::new(&image([6, 4], pattern), [12.0, 9.0]).with_insets([2.0, 1.0, 3.0, 2.0]);
    let node = canvas.add(Node::new(panel.with_anchor([0.0, 0.0]).with_filter(Filter::Nearest)));
    let rows = [0, 1, 1, 1, 1, 1, 1, 2, 3];
    let expected = |columns: &[u32]| {
        painted([12, 9], |x, y| {
            columns.get(x as usize).map_or(Color::BLACK, |&x| pattern(x, rows[y as usize]))
        })
    };
    assert_same(&canvas.draw(), &expected(&[0, 1, 2, 2, 2, 2, 2, 2, 2, 3, 4, 5]), 0);
    canvas.scene.node_mut(node).set_size([2.5, 9.0]);
    assert_same(&canvas.draw(), &expected(&[1, 4]), 0);
}

fn square(size: Vec2, uv_reach: f32) -> Mesh {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
    let vertices = corners.map(|corner| Vertex::new(corner * size, corner * uv_reach));
    Mesh::new(vertices.into(), vec![[0, 1, 2], [1, 2, 3]]).unwrap()
}

#[test]
fn a_mesh_shows_its_image_exactly_and_nothing_beyond_it() {
    let mut canvas = Canvas::new(16, 16);
    canvas.add(Node::sprite(image([30, 30], |_, _| RED)).at(0.0, -99.0));
    let source = |x, y| if x < 2 { Color::TRANSPARENT } else { pattern(x, y) };
    canvas.add(Node::new(square(Vec2::splat(16.0), 2.0).with_image(&image([8, 8], source))));
    let expected = |x, y| if (2..8).contains(&x) && y < 8 { pattern(x, y) } else { Color::BLACK };
    assert_same(&canvas.draw(), &painted([16, 16], expected), 1);
}

#[test]
fn a_mesh_crosses_the_tiles_of_a_large_image() {
    let mut canvas = Canvas::new(32, 4);
    canvas.add(Node::new(
        square(Vec2::new(3000.0, 4.0), 1.0)
            .with_image(&image([3000, 4], pattern))
            .with_filter(Filter::Nearest),
    ));
    canvas.camera.set_center([2040.0, 2.0]);
    assert_same(&canvas.draw(), &painted([32, 4], |x, y| pattern(2024 + x, y)), 0);
}

#[test]
fn vertex_colours_blend_across_a_triangle() {
    let mut canvas = Canvas::new(8, 8);
    let corners = [([0.5, 0.5], RED), ([10.5, 0.5], GREEN), ([0.5, 10.5], BLUE)];
    let vertices = corners.map(|(at, color)| Vertex::new(at, [0.0; 2]).with_color(color));
    canvas.add(Node::new(Mesh::new(vertices.into(), vec![[0, 1, 2]]).unwrap()));
    assert_pixel(&canvas.draw(), [2, 4], Color::rgb(102, 51, 102), 1);
}

#[test]
fn translucent_lines_and_polygons_are_even_at_their_corners() {
    let (half, grey) = (Color::WHITE.with_alpha(128), Color::rgb(128, 128, 128));
    let corners = [[3.0, 3.0], [13.0, 3.0], [13.0, 3.0], [13.0, 13.0], [3.0, 13.0]];
    let within = |x, y, range: std::ops::Range<u32>| range.contains(&x) && range.contains(&y);
    let mut canvas = Canvas::new(16, 16);
    let node = canvas.add(Node::new(Mesh::closed_line(corners, 4.0, half).unwrap()));
    let frame =
        |x, y| if within(x, y, 1..15) && !within(x, y, 5..11) { grey } else { Color::BLACK };
    assert_same(&canvas.draw(), &painted([16, 16], frame), 0);
    canvas.scene.node_mut(node).set_drawable(Mesh::polygon(corners, half).unwrap());
    let filled = |x, y| if within(x, y, 3..13) { grey } else { Color::BLACK };
    assert_same(&canvas.draw(), &painted([16, 16], filled), 0);
}

#[test]
fn a_particle_is_drawn_where_its_launch_and_gravity_take_it() {
    let mut canvas = Canvas::new(64, 64);
    canvas.camera.set_background(Color::rgb(0, 0, 100));
    let mut emitter = Emitter::default();
    (emitter.image, emitter.capacity, emitter.additive) =
        (Some(image([2, 2], |_, _| RED)), 1, true);
    (emitter.life, emitter.angle, emitter.speed) = (2.0.into(), 0.0.into(), 30.0.into());
    (emitter.gravity, emitter.start_size, emitter.end_size) =
        (Vec2::new(0.0, 80.0), 2.0.into(), Some(6.0.into()));
    let node = canvas.add(Node::new(emitter).at(10.0, 10.0));
    canvas.scene.advance(0.5);
    // It stays behind when its emitter moves.
    canvas.scene.node_mut(node).translate([17.0, -5.0]);
    canvas.scene.advance(0.5);
    let is_on = |x, y| (38..42).contains(&x) && (48..52).contains(&y);
    assert_same(
        &canvas.draw(),
        &painted([64, 64], |x, y| Color::rgb(if is_on(x, y) { 128 } else { 0 }, 0, 100)),
        1,
    );
}

#[test]
fn a_smooth_closed_line_has_no_seam_at_its_first_corner() {
    let corners = [[6.0, 6.0], [26.0, 6.0], [26.0, 26.0], [6.0, 26.0]];
    let line = Mesh::closed_line(corners, 6.0, Color::WHITE).unwrap();
    let [mut hard, mut smooth] = [Canvas::new(32, 32), Canvas::new(32, 32)];
    hard.add(Node::new(line.clone()));
    smooth.add(Node::new(line.with_antialias(true)));
    assert_same(&smooth.draw(), &hard.draw(), 1);
}
