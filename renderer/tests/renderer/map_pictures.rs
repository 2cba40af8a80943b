//! Tile maps and parallax.

use hitofude::{Color, Culling, Filter, Node, TileMap};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_same, painted};

/// A map of 8-pixel tiles from a sheet of red, green, red and blue. Tile 4 blinks green.
fn map(side: u32, tile_at: impl Fn(u32, u32) -> u32) -> TileMap {
    let folder = tempfile::tempdir().unwrap();
    painted([32, 8], |x, _| [RED, GREEN, RED, BLUE][x as usize / 8])
        .save_png(folder.path().join("tiles.png"))
        .unwrap();
    let cells: Vec<_> =
        (0..side * side).map(|at| tile_at(at % side, at / side).to_string()).collect();
    let text = format!(
        r#"<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="4" columns="4"><image source="tiles.png"/>
        <tile id="3"><animation><frame tileid="3" duration="500"/><frame tileid="1" duration="500"/></animation></tile>
        </tileset><layer name="ground" width="{side}" height="{side}"><data encoding="csv">{}</data></layer></map>"#,
        cells.join(",")
    );
    std::fs::write(folder.path().join("map.tmx"), text).unwrap();
    TileMap::load(folder.path().join("map.tmx")).unwrap()
}

#[test]
fn a_large_map_has_no_seams_from_any_camera_and_draws_only_what_is_near() {
    let mut rng = fastrand::Rng::with_seed(1);
    // Flipped every way, and each between red neighbours on its sheet.
    let map = map(400, |x, y| 2 | ((x + 3 * y) % 8) << 29);
    for filter in [Filter::Linear, Filter::Nearest] {
        let mut canvas = Canvas::new(48, 48);
        let level =
            canvas.scene.add_tile_map(canvas.scene.root(), &map.clone().with_filter(filter));
        canvas.scene.node_mut(level).set_position([50_000.3, -0.7]);
        for turn in 0..60_u8 {
            // Some put the edges of tiles exactly on the centres of pixels.
            let mut place = || {
                if turn % 3 == 0 {
                    rng.u16(400..2800) as f32 + 0.8
                } else {
                    400.0 + 2400.0 * rng.f32()
                }
            };
            canvas.camera.set_center([50_000.0 + place(), place()]).set_culling(Culling::Both);
            canvas
                .camera
                .set_zoom([1.0, 0.23, 3.7, 1.01][turn as usize % 4])
                .set_rotation(f32::from(turn / 40) * 0.6);
            assert_same(&canvas.draw(), &painted([48, 48], |_, _| GREEN), 0);
            assert!(
                canvas.stats.draw_calls == 1 && canvas.stats.quads_drawn < 3000,
                "{:?}",
                canvas.stats
            );
        }
    }
}

#[test]
fn an_animated_tile_is_sent_again_without_its_layer() {
    let mut canvas = Canvas::new(16, 8);
    canvas
        .scene
        .add_tile_map(canvas.scene.root(), &map(50, |x, y| if (x, y) == (1, 0) { 4 } else { 1 }));
    for (seconds, color, quads) in
        [(0.0, BLUE, 2500), (0.3, BLUE, 0), (0.3, GREEN, 1), (0.5, BLUE, 1)]
    {
        canvas.scene.advance(seconds);
        assert_same(&canvas.draw(), &painted([16, 8], |x, _| if x < 8 { RED } else { color }), 0);
        assert_eq!(canvas.stats.quads_uploaded, quads);
    }
}

#[test]
fn parallax_layers_scroll_at_their_own_speeds_and_nested_ones_multiply() {
    let mut canvas = Canvas::new(40, 3);
    let dot = |row: f32, color| Node::rect([1.0, 1.0], color).at(0.5, row + 0.5);
    canvas.add(dot(0.0, RED).with_parallax([0.0, 1.0]));
    let half = canvas.add(Node::group().with_parallax([0.5, 1.0]));
    canvas.scene.add(half, dot(1.0, GREEN));
    canvas.scene.add(half, dot(2.0, BLUE).with_parallax([0.5, 1.0]));
    for x in [0, 8, 32, -16] {
        canvas.camera.set_center([x as f32, 1.5]);
        let dots = [(20, RED), (20 - x / 2, GREEN), (20 - x / 4, BLUE)];
        let expected = |at: u32, row: u32| {
            if dots[row as usize].0 == at as i32 { dots[row as usize].1 } else { Color::BLACK }
        };
        assert_same(&canvas.draw(), &painted([40, 3], expected), 0);
    }
}
