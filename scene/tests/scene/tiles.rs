//! Tile layers: grids, edits, terrains, outlines, and their files.

use glam::{IVec2, Vec2};
use hitofude_scene::{
    Blend, Color, Drawable, Image, MapValue, Node, Rect, Scene, SceneFile, Tile, TileGrid,
    TileLayer, TileMap, Tileset, limits,
};

use crate::folder::{Folder, assert_mentions, png, showing};

fn layer(grid: TileGrid) -> TileLayer {
    let sheet = Image::from_rgba("sheet", [16, 16], vec![255; 1024]).unwrap();
    // Each id has a bit for the top, the right, the bottom and the left.
    let sides =
        (0..16).map(|id| (id, (0..4).map(|side| (id as u8 >> side & 1) << (2 * side)).sum()));
    TileLayer::new(
        &Tileset::new(&sheet, [4, 4]).unwrap().with_terrain("rock", sides).unwrap(),
        grid,
    )
}

fn with_maps() -> Folder {
    let folder = Folder::new();
    folder.write("8x8.png", png([8, 8], vec![255; 256]));
    for name in ["level.tmj", "world.ldtk"] {
        folder
            .write(name, std::fs::read(format!("formats/tests/formats/fixtures/{name}")).unwrap());
    }
    folder
}

fn tiles_at<'a>(scene: &'a Scene, path: &str) -> &'a TileLayer {
    scene.node(scene.find(path).unwrap()).unwrap().tiles().unwrap()
}

fn contents(layer: &TileLayer) -> Vec<(IVec2, Vec<Tile>)> {
    layer.cells(.., ..).map(|(cell, _)| (cell, layer.stack(cell).collect())).collect()
}

#[test]
fn every_grid_finds_the_cell_of_each_point_and_its_neighbours_share_a_side() {
    let shifted = [
        TileGrid::staggered([32, 16]),
        TileGrid::hexagonal([28, 32], 16),
        TileGrid::hexagonal([15, 13], 5),
    ];
    let variants = |it: TileGrid| [it, it.with_even_shifted(true), it.with_shifted_columns(true)];
    for grid in shifted
        .into_iter()
        .flat_map(variants)
        .chain([TileGrid::orthogonal([5, 7]), TileGrid::isometric([32, 16])])
    {
        for cell in (0..81).map(|at| IVec2::new(at % 9, at / 9) - 4) {
            let center = grid.center(cell);
            assert!(
                grid.corners(cell).all(|it| grid.cell_at(center.lerp(it, 0.9)) == cell),
                "{grid:?} {cell}"
            );
            for neighbor in grid.neighbors(cell) {
                let shared = grid
                    .corners(cell)
                    .filter(|&a| grid.corners(neighbor).any(|b| a.distance(b) < 1.01));
                assert_eq!(shared.count(), 2, "{grid:?} {cell} {neighbor}");
            }
        }
    }
}

#[test]
fn a_refused_edit_names_its_cause_and_changes_nothing() {
    let mut tiles = layer(TileGrid::orthogonal([4, 4]));
    assert_mentions(&tiles.set([0, 0], Tile::new(16)).unwrap_err(), &["no tile 16", "0 to 15"]);
    assert_mentions(
        &tiles.set([i32::MAX, 0], Tile::new(0)).unwrap_err(),
        &[&limits::CELL_DISTANCE.to_string()],
    );
    assert_mentions(
        &tiles.fill(0..100_000, 0..100_000, Tile::new(0)).unwrap_err(),
        &[&limits::LAYER_CELLS.to_string()],
    );
    assert_mentions(&tiles.paint([0, 0], "rok").unwrap_err(), &["rok", "rock"]);
    assert_eq!(tiles.tile_count(), 0);
}

#[test]
fn a_rectangle_finds_the_cells_that_it_shares_area_with() {
    let mut tiles = layer(TileGrid::orthogonal([4, 4]));
    tiles.fill(-50..50, -50..50, Tile::new(1)).unwrap();
    let mut found =
        Vec::from_iter(tiles.cells_in(Rect::new(-1.0, 0.0, 5.0, 4.0)).map(|it| it.0.to_array()));
    found.sort_unstable();
    assert_eq!(found, [[-1, 0], [0, 0]]);
}

#[test]
fn terrain_joins_up_and_outlines_bound_the_solid_cells_after_any_digging() {
    let (mut rng, mut tiles) = (fastrand::Rng::with_seed(1), layer(TileGrid::orthogonal([4, 4])));
    for _ in 0..600 {
        let cell = [rng.i32(-6..6), rng.i32(28..36)];
        if rng.u8(..3) > 0 { tiles.paint(cell, "rock") } else { tiles.erase(cell) }.unwrap();
        for (cell, tile) in tiles.cells(.., ..) {
            let sides = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X]
                .map(|step| tiles.get(cell + step).is_some());
            assert_eq!(tile.id(), (0..4).map(|side| u32::from(sides[side]) << side).sum::<u32>());
        }
        let area = |points: &Vec<Vec2>| {
            (0..points.len())
                .map(|at| points[at].perp_dot(points[(at + 1) % points.len()]) / 2.0)
                .sum::<f32>()
        };
        assert_eq!(
            tiles.outlines(.., ..).iter().map(area).sum::<f32>(),
            16.0 * tiles.tile_count() as f32
        );
    }
}

#[test]
fn a_layer_that_was_built_in_code_is_saved_whole() {
    let folder = with_maps();
    let tileset = Tileset::new(&Image::load(folder.path("8x8.png")).unwrap(), [4, 4]).unwrap();
    let tileset = tileset
        .with_animation(1, [(1, 0.5), (2, 0.25)])
        .unwrap()
        .with_terrain("rock", [(0, 0), (3, 4)])
        .unwrap();
    let grid = TileGrid::hexagonal([4, 4], 2).with_shifted_columns(true);
    let mut tiles = TileLayer::new(&tileset.with_offset([1.0, -2.0]), grid);
    tiles.fill(-40..40, -3..3, Tile::new(1).with_flip(true, false)).unwrap();
    tiles.push([0, 0], Tile::new(3).with_tint(Color::rgba(1, 2, 3, 4))).unwrap();
    tiles.set([1_000_000, -7], Tile::new(2).with_hexagonal_turns(5)).unwrap();
    tiles.set_y_sort_origin(2.0).set_solid_tiles([3]);
    let text = folder.saved(&showing(Node::new(tiles.clone()).with_tile_shadows(1.5)));
    let file = folder.load(&text).unwrap();
    let node = file.scene.node(file.scene.pick([2.0, 2.0]).unwrap()).unwrap();
    let loaded = node.tiles().unwrap();
    assert_eq!(
        (contents(loaded), loaded.grid(), loaded.y_sort_origin()),
        (contents(&tiles), grid, Some(2.0))
    );
    assert_eq!(
        (loaded.is_solid([0, 0]), loaded.is_solid([1, 0]), node.tile_shadows()),
        (true, false, Some(1.5))
    );
    assert_eq!(folder.saved(&file), text);
}

#[test]
fn a_loaded_map_keeps_its_edits_when_it_is_saved() {
    let (folder, mut scene) = (with_maps(), Scene::new());
    let level = scene.add_tile_map(scene.root(), &TileMap::load(folder.path("level.tmj")).unwrap());
    scene.node_mut(level).set_name("level");
    let floor = scene.find("level/floor").unwrap();
    scene
        .node_mut(floor)
        .set_tile([0, 0], None)
        .set_terrain([5, 5], "rock")
        .set_terrain([6, 5], "rock");
    let before = contents(tiles_at(&scene, "level/floor"));
    assert_eq!(Vec::from_iter(before.iter().map(|it| it.1[0].id())), [1, 3, 2, 3]);
    let mut file = showing(Node::group());
    file.scene = scene;
    let SceneFile { scene, .. } = folder.load(folder.saved(&file)).unwrap();
    assert_eq!(contents(tiles_at(&scene, "level/floor")), before);
}

#[test]
fn tiled_json_has_typed_values_blending_texts_and_solidity() {
    let (map, mut scene) = (TileMap::load(with_maps().path("level.tmj")).unwrap(), Scene::new());
    let door = map.objects().next().unwrap();
    assert_eq!(
        (map.value("gravity"), door.value("keys")),
        (Some(MapValue::Float(9.5)), Some(MapValue::Int(2)))
    );
    assert_eq!(door.value("paint"), Some(MapValue::Color(Color::rgba(255, 0, 0, 128))));
    let floor = map.layer("floor").unwrap();
    assert_eq!(floor.get([0, 1]), Some(Tile::new(1).with_flip(true, false)));
    assert_eq!(
        (floor.is_solid([0, 0]), floor.is_solid([0, 1]), floor.tileset().class(1)),
        (true, false, "water")
    );
    let level = scene.add_tile_map(scene.root(), &map);
    scene.node_mut(level).set_name("level");
    let node = |path| scene.node(scene.find(path).unwrap()).unwrap();
    assert_eq!(node("level/floor").blend(), Blend::Add);
    assert!(
        matches!(node("level/things/sign").drawable(), Some(Drawable::Text(it)) if it.string() == "Keep out")
    );
}

#[test]
fn an_ldtk_world_has_levels_stacked_tiles_integer_grids_and_entities() {
    let world = TileMap::load(with_maps().path("world.ldtk")).unwrap();
    let cave = world.level("Cave").unwrap();
    assert_eq!(
        (cave.world_position(), cave.value("depth")),
        (Vec2::new(16.0, 8.0), Some(MapValue::Int(3)))
    );
    assert_mentions(&world.level("Cove").unwrap_err(), &["Cove", "Cave"]);
    let faint = Tile::new(2).with_flip(true, false).with_tint(Color::WHITE.with_alpha(128));
    assert!(cave.layer("Walls").unwrap().stack([0, 0]).eq([Tile::new(1), faint]));
    let values = cave.layer("Walls/values").unwrap();
    assert_eq!([[0, 0], [1, 0]].map(|cell| values.get(cell).map(Tile::id)), [Some(1), None]);
    let [in_level, in_world] = [&cave, &world].map(|it| it.objects().next().unwrap());
    assert_eq!((&*in_level.class, in_level.value("locked")), ("Door", Some(MapValue::Bool(true))));
    assert_eq!(in_world.position - in_level.position, cave.world_position());
}

#[test]
fn an_endless_rectangle_finds_every_cell() {
    for grid in [TileGrid::orthogonal([4, 4]), TileGrid::isometric([8, 4])] {
        let mut tiles = layer(grid);
        tiles.fill(-3..3, -3..3, Tile::new(0)).unwrap();
        assert_eq!(
            tiles.cells_in(Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY }).count(),
            36
        );
    }
}

#[test]
fn a_hole_deep_in_a_solid_layer_has_its_outline() {
    let mut tiles = layer(TileGrid::orthogonal([4, 4]));
    tiles.fill(0..320, 0..320, Tile::new(0)).unwrap();
    tiles.set([160, 160], None).unwrap();
    assert_eq!(Vec::from_iter(tiles.outlines(.., ..).iter().map(Vec::len)), [4, 4]);
}

#[test]
fn a_sheet_whose_pixels_can_change_is_refused() {
    let canvas = hitofude_scene::EditableImage::new("canvas", [8, 8]).unwrap();
    assert_mentions(&Tileset::new(canvas.image(), [4, 4]).unwrap_err(), &["canvas", "can change"]);
}

#[test]
fn a_saved_layer_is_found_again_after_its_map_has_gained_another() {
    let folder = with_maps();
    let write_map = |layers: &[(&str, &str)]| {
        let layers = String::from_iter(layers.iter().map(|(name, data)| {
            format!(r#"<layer name="{name}" width="2" height="1"><data encoding="csv">{data}</data></layer>"#)
        }));
        let tileset = r#"<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="8x8.png" width="8" height="8"/></tileset>"#;
        let map = format!(
            r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">{tileset}{layers}</map>"#
        );
        folder.write("map.tmx", map);
        folder.path("map.tmx")
    };
    let mut scene = Scene::new();
    scene.add_tile_map(scene.root(), &TileMap::load(write_map(&[("walls", "1,0")])).unwrap());
    let mut file = showing(Node::group());
    file.scene = scene;
    let saved = folder.saved(&file);
    write_map(&[("floor", "1,1"), ("walls", "1,0")]);
    let scene = folder.load(&saved).unwrap().scene;
    let first_child = |id| scene.node(id).unwrap().children().next().unwrap();
    let walls = scene.node(first_child(first_child(scene.root()))).unwrap();
    assert_eq!(walls.tiles().unwrap().tile_count(), 1);
    write_map(&[("floor", "1,1")]);
    assert_mentions(&folder.load(&saved).unwrap_err(), &["map.tmx", "\"walls\""]);
}
