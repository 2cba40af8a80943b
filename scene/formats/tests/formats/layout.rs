//! Where a map's tiles lie, and in what order.

use hitofude_formats::map::{Map, Picture, Placement, flips};

use crate::maps::read;
use crate::samples::map_with;

fn cells(attributes: &str, csv: &str) -> Map {
    read(map_with(attributes, &format!(r#"<layer><data encoding="csv">{csv}</data></layer>"#)))
        .unwrap()
}

/// All the tiles of the first layer, from back to front.
pub fn placements(map: &Map) -> Vec<Placement> {
    let (layer, mut placed) = (&map.layers[0], Vec::new());
    let tileset = &map.tilesets[layer.tileset];
    for (grid, block) in
        layer.cells.iter().flat_map(|it| it.blocks.iter().map(|block| (&it.grid, block)))
    {
        for (at, &word) in block.words.iter().enumerate().filter(|it| *it.1 != 0) {
            let cell = [
                block.origin[0] + (at % block.width) as i32,
                block.origin[1] + (at / block.width) as i32,
            ];
            let index = tileset.ids.iter().find(|it| it.0 + 1 == word & !flips::ALL).unwrap().1;
            let own = tileset.tiles[index as usize].in_cell(index, grid, word);
            let corner = [0, 1].map(|axis| own.corner[axis] + grid.bottom_left(cell)[axis] as f32);
            placed.push((grid.to_paint_order(cell), Placement { corner, ..own }));
        }
    }
    placed.sort_by_key(|it| it.0);
    placed.into_iter().map(|it| it.1).chain(layer.placements.iter().copied()).collect()
}

fn corners(map: &Map) -> Vec<[i32; 2]> {
    placements(map).iter().map(|placement| placement.corner.map(|n| n as i32)).collect()
}

/// The first placement's corner and edges, to a tenth of a pixel.
fn shape(map: &Map) -> [[f32; 2]; 3] {
    let first = placements(map)[0];
    [first.corner, first.across, first.down].map(|v| v.map(|n| (n * 10.0).round() / 10.0))
}

#[test]
fn each_orientation_places_its_cells_back_to_front() {
    let staggered = |kind, axis, index| {
        format!(
            r#"orientation="{kind}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="4""#
        )
    };
    let cases = [
        (r#"orientation="isometric""#.to_owned(), [[8, 0], [0, 4], [16, 4], [8, 8]], [32.0, 16.0]),
        (staggered("staggered", "y", "odd"), [[0, 0], [16, 0], [8, 4], [24, 4]], [40.0, 12.0]),
        (staggered("staggered", "x", "even"), [[8, 0], [0, 4], [8, 8], [0, 12]], [24.0, 20.0]),
        (staggered("hexagonal", "y", "even"), [[8, 0], [24, 0], [0, 6], [16, 6]], [40.0, 14.0]),
        (staggered("hexagonal", "x", "odd"), [[0, 0], [10, 4], [0, 8], [10, 12]], [26.0, 20.0]),
    ];
    for (attributes, expected, [width, height]) in cases {
        let map = cells(&attributes, "1,1,1,1");
        assert_eq!(corners(&map), expected, "{attributes}");
        assert_eq!(map.parts[0].bounds, [0.0, 0.0, width, height], "{attributes}");
    }
}

#[test]
fn tall_tiles_stand_on_their_cells_in_the_render_order() {
    let [a, b, c, d] = [[0, -16], [16, -16], [0, -8], [16, -8]];
    let orders = [
        ("right-down", [a, b, c, d]),
        ("right-up", [c, d, a, b]),
        ("left-down", [b, a, d, c]),
        ("left-up", [d, c, b, a]),
    ];
    for (order, expected) in orders {
        assert_eq!(corners(&cells(&format!("renderorder=\"{order}\""), "5,5,5,5")), expected);
    }
}

#[test]
fn flip_bits_mirror_and_transpose_or_on_hexagons_turn() {
    let flipped =
        |attributes, bits: u32| shape(&cells(attributes, &format!("{},0,0,0", bits << 28 | 1)));
    assert_eq!(flipped("", 0b1000), [[16.0, 0.0], [-16.0, 0.0], [0.0, 8.0]]);
    assert_eq!(flipped("", 0b0101), [[0.0, 8.0], [16.0, 0.0], [0.0, -8.0]]);
    assert_eq!(flipped("", 0b0010), [[0.0, -8.0], [0.0, 16.0], [8.0, 0.0]]);
    assert_eq!(flipped("", 0b1010), [[8.0, -8.0], [0.0, 16.0], [-8.0, 0.0]]);
    let hexagonal = r#"orientation="hexagonal""#;
    assert_eq!(flipped(hexagonal, 0b0010), [[7.5, -4.9], [8.0, 13.9], [-6.9, 4.0]]);
    assert_eq!(flipped(hexagonal, 0b0011), [[16.0, 8.0], [-16.0, 0.0], [0.0, -8.0]]);
}

#[test]
fn an_infinite_map_is_bounded_by_the_whole_chunks_that_hold_tiles() {
    let layer = r#"<layer><data encoding="csv"><chunk x="-2" y="16" width="2" height="1">0,1</chunk>
        <chunk x="64" y="0" width="1" height="1">0</chunk></data></layer>"#;
    let map = read(map_with(r#"infinite="1""#, layer)).unwrap();
    assert_eq!(
        (corners(&map), map.parts[0].bounds),
        (vec![[-16, 128]], [-256.0, 128.0, 256.0, 128.0])
    );
}

#[test]
fn a_collection_tile_is_cut_offset_and_fitted_as_its_tileset_says() {
    let with = |attributes: &str, layer: &str| {
        let tileset = format!(
            r#"<tileset firstgid="9" {attributes}><tileoffset x="4" y="-8"/>
            <tile id="1" x="8" y="0" width="32" height="32"><image source="64x64.png"/></tile></tileset>"#
        );
        read(map_with("", &(tileset + layer))).unwrap()
    };
    let layer = r#"<layer><data encoding="csv">10,0,0,0</data></layer>"#;
    let map = with("", layer);
    let tile = &map.tilesets[0].tiles[placements(&map)[0].tile as usize];
    assert!(matches!((tile.picture, tile.size), (Picture::Sheet(_, [8, 0]), [32, 32])));
    assert_eq!(shape(&with("", layer)), [[4.0, -32.0], [32.0, 0.0], [0.0, 32.0]]);
    assert_eq!(
        shape(&with(r#"tilerendersize="grid""#, layer)),
        [[2.0, -2.0], [16.0, 0.0], [0.0, 8.0]]
    );
    let fitted = with(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#, layer);
    assert_eq!(shape(&fitted), [[5.0, -2.0], [8.0, 0.0], [0.0, 8.0]]);
    let object = r#"<objectgroup><object gid="10" x="100" y="100"/></objectgroup>"#;
    assert_eq!(corners(&with(r#"objectalignment="right""#, object)), [[72, 76]]);
}

#[test]
fn an_isometric_object_is_projected_and_stands_on_its_middle() {
    let layer = r#"<objectgroup><object gid="1" x="8" y="0"/></objectgroup>"#;
    let map = read(map_with(r#"orientation="isometric""#, layer)).unwrap();
    assert_eq!((map.layers[0].objects[0].position, corners(&map)), ([24.0, 4.0], vec![[16, -4]]));
}

#[test]
fn a_repeating_image_covers_the_map_and_a_margin_on_its_axis() {
    let layer =
        r#"<imagelayer repeatx="1" offsetx="5000"><image source="100x10.png"/></imagelayer>"#;
    let map = read(map_with("", layer)).unwrap();
    let expected: Vec<_> = (-71..-29).map(|column| [column * 100, 0]).collect();
    assert_eq!((corners(&map), map.parts[0].bounds), (expected, [0.0, 0.0, 32.0, 16.0]));
}
