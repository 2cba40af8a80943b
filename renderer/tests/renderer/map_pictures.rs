//! Tile maps and parallax.

use hitofude::{
    Camera, Color, Culling, Effect, Filter, Light, LightShape, Node, Tile, TileGrid, TileLayer,
    TileMap, Tileset,
};

use crate::canvas::{BLUE, Canvas, GREEN, RED, assert_pixel, assert_same, image, painted};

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
fn an_animated_tile_sends_no_quads() {
    let mut canvas = Canvas::new(16, 8);
    canvas
        .scene
        .add_tile_map(canvas.scene.root(), &map(50, |x, y| if (x, y) == (1, 0) { 4 } else { 1 }));
    for (seconds, color, quads) in
        [(0.0, BLUE, 64), (0.3, BLUE, 0), (0.3, GREEN, 0), (0.5, BLUE, 0)]
    {
        canvas.scene.advance(seconds);
        assert_same(&canvas.draw(), &painted([16, 8], |x, _| if x < 8 { RED } else { color }), 0);
        assert_eq!(canvas.stats.quads_uploaded, quads);
    }
}

/// An empty layer of 8-pixel tiles. Tile 0 is red and tile 1 is green.
fn layer() -> TileLayer {
    let sheet = image([16, 8], |x, _| if x < 8 { RED } else { GREEN });
    TileLayer::new(&Tileset::new(&sheet, [8, 8]).unwrap(), TileGrid::orthogonal([8, 8]))
}

#[test]
fn far_out_a_vast_layer_is_a_few_quads_that_follow_its_edits() {
    let (mut canvas, mut tiles) = (Canvas::new(64, 64), layer());
    tiles.fill(0..2048, 0..2048, Tile::new(0)).unwrap();
    let ground = canvas.add(Node::new(tiles));
    for (zoom, id, color) in
        [(1.0 / 128.0, 1, GREEN), (1.0 / 16.0, 0, RED), (0.3, 1, GREEN), (1.0, 0, RED)]
    {
        canvas.camera.set_center([8192.0; 2]).set_zoom(zoom);
        canvas.draw();
        canvas
            .scene
            .node_mut(ground)
            .edit_tiles(|it| it.fill(1024..2048, 0..2048, Tile::new(id)).unwrap());
        let picture = canvas.draw();
        assert_pixel(&picture, [28, 32], RED, 1);
        assert_pixel(&picture, [36, 32], color, 1);
        assert!(
            canvas.stats.draw_calls == 1 && canvas.stats.quads_drawn < 1100,
            "{:?}",
            canvas.stats
        );
    }
}

#[test]
fn a_near_camera_and_a_minimap_each_draw_a_translucent_layer_once() {
    let (mut canvas, mut tiles) = (Canvas::new(32, 32), layer());
    tiles.fill(-300..300, -300..300, Tile::new(0).with_tint(Color::WHITE.with_alpha(128))).unwrap();
    canvas.add(Node::new(tiles));
    let (far, half) = (Camera::new([32.0; 2]).with_zoom(0.01), Color::rgb(128, 0, 0));
    for zoom in [1.0, 1.0, 1.0, 0.05, 0.05, 2.0] {
        canvas.camera.set_zoom(zoom);
        let (minimap, stats) = canvas.renderer.capture(&mut canvas.scene, &far, [32, 32]).unwrap();
        assert!((1..=4).contains(&stats.quads_drawn), "{stats:?}");
        assert_pixel(&minimap, [16, 16], half, 1);
        assert_same(&canvas.draw(), &painted([32, 32], |_, _| half), 1);
    }
}

#[test]
fn an_effect_over_tiles_follows_a_pan_and_an_edit() {
    let (mut canvas, mut tiles) = (Canvas::new(32, 32), layer());
    tiles.fill(-10..500, -10..10, Tile::new(0)).unwrap();
    let ground = canvas.add(Node::new(tiles).with_layer([Effect::blur(0.5)]));
    for x in (0..40).map(|step| step * 24) {
        canvas.camera.set_center([x as f32 + 4.0, 4.0]);
        assert_pixel(&canvas.draw(), [30, 16], RED, 1);
        canvas.scene.node_mut(ground).set_tile([x / 8, 0], Tile::new(1));
        assert_pixel(&canvas.draw(), [16, 16], GREEN, 1);
    }
}

#[test]
fn isometric_ground_shows_no_background_at_a_fractional_zoom() {
    let is_inside = |x: u32, y: u32| (x as f32 - 15.5).abs() / 2.0 + (y as f32 - 7.5).abs() <= 8.0;
    let diamond = image([32, 16], |x, y| if is_inside(x, y) { GREEN } else { Color::TRANSPARENT });
    let mut tiles =
        TileLayer::new(&Tileset::from_images([&diamond]), TileGrid::isometric([32, 16]));
    tiles.fill(-20..20, -20..20, Tile::new(0)).unwrap();
    let mut canvas = Canvas::new(64, 64);
    canvas.add(Node::new(tiles));
    for zoom in [0.6, 1.37, 2.5] {
        canvas.camera.set_center([0.3, 0.4]).set_zoom(zoom);
        assert_same(&canvas.draw(), &painted([64, 64], |_, _| GREEN), 2);
    }
}

#[test]
fn solid_tiles_cast_shadows_until_they_are_dug_away() {
    let (mut canvas, mut tiles) = (Canvas::new(64, 32), layer());
    tiles.fill(3..5, -40..40, Tile::new(0)).unwrap();
    canvas.camera.set_background(Color::WHITE);
    canvas.scene.set_ambient(Color::BLACK);
    canvas.add(Node::group().with_light(Light::new(LightShape::Disc(1.0), 1000.0)).at(8.0, 12.0));
    let wall = canvas.add(Node::new(tiles).with_tile_shadows(3.0));
    let red_at = |canvas: &mut Canvas, x| canvas.draw().pixel(x, 12).unwrap().to_array()[0];
    assert!(red_at(&mut canvas, 24) > 150, "light reaches the wall's face");
    assert_eq!([red_at(&mut canvas, 34), red_at(&mut canvas, 56)], [0; 2]);
    assert_eq!(canvas.stats.light_maps_built, 0);
    canvas.scene.node_mut(wall).set_tile([3, 1], None);
    assert_eq!(red_at(&mut canvas, 56), 0);
    canvas.scene.node_mut(wall).set_tile([4, 1], None);
    assert!(red_at(&mut canvas, 56) > 150);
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

/// A white canvas of 64 × 64 where `tiles` block one light.
fn lit_by(tiles: TileLayer, shape: LightShape, [x, y]: [f32; 2]) -> Canvas {
    let mut canvas = Canvas::new(64, 64);
    canvas.camera.set_background(Color::WHITE);
    canvas.scene.set_ambient(Color::BLACK);
    canvas.add(Node::group().with_light(Light::new(shape, 1000.0)).at(x, y));
    canvas.add(Node::new(tiles).with_tile_shadows(3.0));
    canvas
}

#[test]
fn a_light_that_reaches_into_solid_tiles_does_not_light_their_inside() {
    let mut tiles = layer();
    tiles.fill(3..40, -40..40, Tile::new(0)).unwrap();
    let beside = lit_by(tiles.clone(), LightShape::Disc(10.0), [22.0, 30.0]).draw();
    assert!(beside.pixel(10, 30).unwrap().to_array()[0] > 150);
    assert_eq!(beside.pixel(50, 30), Some(Color::BLACK));
    let buried = lit_by(tiles, LightShape::Disc(4.0), [44.0, 30.0]).draw();
    assert_same(&buried, &painted([64, 64], |_, _| Color::BLACK), 0);
}

#[test]
fn no_light_passes_between_tiles_that_touch_at_a_corner() {
    let mut tiles = layer();
    (-20..20).for_each(|at| tiles.set([at, 7 - at], Tile::new(0)).unwrap());
    let picture = lit_by(tiles, LightShape::Point, [8.0, 8.0]).draw();
    assert!(picture.pixel(20, 20).unwrap().to_array()[0] > 150);
    assert!((40..64).all(|at| picture.pixel(at, at) == Some(Color::BLACK)));
}

#[test]
fn far_out_the_top_tile_of_a_stack_hides_the_others() {
    let white = hitofude::Image::from_rgba("white", [8, 8], vec![255; 256]).unwrap();
    let mut tiles = TileLayer::new(&Tileset::from_images([&white]), TileGrid::orthogonal([8, 8]));
    tiles.fill(-150..150, -150..150, Tile::new(0).with_tint(RED)).unwrap();
    for at in 0..100 * 100 {
        tiles.push([at % 100 - 50, at / 100 - 50], Tile::new(0).with_tint(BLUE)).unwrap();
    }
    let mut canvas = Canvas::new(8, 8);
    canvas.add(Node::new(tiles));
    for zoom in [0.4, 0.125, 0.03] {
        canvas.camera.set_center([0.0; 2]).set_zoom(zoom);
        assert_same(&canvas.draw(), &painted([8, 8], |_, _| BLUE), 1);
    }
}

#[test]
fn an_edit_costs_its_tile_although_the_layer_has_been_cloned() {
    let (mut canvas, mut tiles) = (Canvas::new(256, 256), layer());
    tiles.fill(0..32, 0..32, Tile::new(0)).unwrap();
    let ground = canvas.add(Node::new(tiles));
    canvas.draw();
    let kept = Vec::from_iter((0..3).map(|at| {
        let copy = canvas.scene.node(ground).unwrap().tiles().unwrap().clone();
        canvas.scene.node_mut(ground).set_tile([at, 0], None);
        copy
    }));
    let edited = canvas.draw();
    assert_eq!(canvas.stats.tile_blocks_built, 0);
    canvas.scene.node_mut(ground).edit_tiles(|layer| *layer = kept[0].clone());
    assert_ne!(canvas.draw().pixel(4, 4), edited.pixel(4, 4));
}

#[test]
fn a_steady_pan_builds_one_block_in_a_frame() {
    let (mut canvas, mut tiles) = (Canvas::new(256, 256), layer());
    tiles.fill(-100..100, -100..100, Tile::new(0)).unwrap();
    canvas.add(Node::new(tiles));
    let built = Vec::from_iter((0..100_u8).map(|step| {
        canvas.camera.set_center([30.0 + 2.0 * f32::from(step), 30.0]);
        assert!(canvas.draw().rgba().as_chunks::<4>().0.iter().all(|it| it[..3] != [0; 3]));
        canvas.stats.tile_blocks_built
    }));
    assert_eq!(built[1..].iter().max(), Some(&1), "{built:?}");
}
