//! What a map's files hold: layers, encodings, tilesets and objects.

use hitofude_formats::Error;
use hitofude_formats::map::{Map, Picture, Placement, Property, Sheet};

use crate::samples::*;
use crate::{assert_fault, edit, parse_map as parse};

pub fn read(text: impl AsRef<[u8]>) -> Result<Map, Error> {
    parse(text.as_ref(), &mut Folder::default())
}

#[test]
fn a_group_comes_before_its_members_and_offsets_widen_the_bounds() {
    let map = read(LEVEL).unwrap();
    let tree: Vec<_> =
        map.layers.iter().map(|l| (&*l.name, l.parent, l.offset, l.visible)).collect();
    let expected = [
        ("world", None, [4.0, 0.0], true),
        ("floor", Some(0), [0.0, -2.0], true),
        ("things", None, [0.0, 0.0], false),
        ("sky", None, [-10.0, 0.0], true),
    ];
    assert_eq!(tree, expected);
    let world = &map.layers[0];
    assert_eq!((world.opacity, world.tint, world.parallax), (0.5, [255, 128, 0, 255], [0.5, 1.0]));
    assert_eq!(
        (map.parts[0].background, world.parallax_origin),
        (Some([16, 32, 48, 128]), [5.0, 6.0])
    );
    assert_eq!(map.parts[0].bounds, [-10.0, -2.0, 68.0, 34.0]);
    assert!(encodings(LEVEL).iter().all(|bytes| read(bytes).unwrap().tilesets == map.tilesets));
}

#[test]
fn tiles_are_cut_by_the_true_size_of_an_image_named_from_its_tileset() {
    let map = read(LEVEL).unwrap();
    let sheet = |path: &str, color_key| Sheet { path: path.to_owned(), color_key };
    assert_eq!(map.sheets[0], sheet("art/54x20.png", Some([255, 0, 255])));
    assert!(map.sheets.contains(&sheet("art/64x32.png", None)));
    let tiles = &map.tilesets[0].tiles;
    let of_id = |id| &tiles[map.tilesets[0].ids.iter().find(|it| it.0 == id).unwrap().1 as usize];
    for (id, corner) in [(0, [1, 1]), (1, [19, 1]), (2, [37, 1]), (4, [19, 11])] {
        assert_eq!((of_id(id).picture, of_id(id).size), (Picture::Sheet(0, corner), [16, 8]));
    }
    let frames = of_id(1).animation.iter().map(|&(tile, seconds)| (tiles[tile].picture, seconds));
    assert!(frames.eq([(of_id(1).picture, 0.1), (of_id(2).picture, 0.25)]));
}

#[test]
fn an_object_overrides_its_template_which_overrides_its_tile() {
    let map = read(LEVEL).unwrap();
    let [chest, stone, _, spawn] = &map.layers[2].objects[..] else { panic!() };
    let pairs = |list: &[Property]| {
        list.iter().map(|it| format!("{}={}", it.name, it.text)).collect::<Vec<_>>()
    };
    assert_eq!((&*chest.name, &*chest.class, chest.size), ("big", "loot", [32.0, 24.0]));
    assert_eq!(pairs(&chest.properties), ["solid=true", "gold=9", "locked=false"]);
    assert_eq!((&*stone.class, &*spawn.class, spawn.position), ("stone", "mark", [3.0, 4.0]));
    assert_eq!(pairs(&spawn.properties), ["note=two\nlines", "at.z=1"]);
}

#[test]
fn visible_tile_objects_are_drawn_from_the_top_down_unless_by_index() {
    let turned = Placement {
        tile: 2,
        corner: [8.0, 20.0],
        across: [0.0, 16.0],
        down: [-8.0, 0.0],
        opacity: 1.0,
    };
    let flipped =
        Placement { corner: [42.0, 16.0], across: [-32.0, 0.0], down: [0.0, 24.0], ..turned };
    assert_eq!(read(LEVEL).unwrap().layers[2].placements, [turned, flipped]);
    let by_index = read(edit(LEVEL, "<objectgroup", "<objectgroup draworder=\"index\""));
    assert_eq!(by_index.unwrap().layers[2].placements, [flipped, turned]);
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let csv = r#"<layer><data encoding="csv">1,0,2147483650,3</data></layer>"#;
    let expected = read(map_with("", csv)).unwrap();
    assert_eq!(crate::layout::placements(&expected).len(), 3);
    let bytes: Vec<u8> = [1u32, 0, 0x8000_0002, 3].into_iter().flat_map(u32::to_le_bytes).collect();
    let layers = [
        r#"<layer><data><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="3"/></data></layer>"#.to_owned(),
        packed_layer("", &bytes),
        packed_layer("gzip", &gzip(&bytes)),
        packed_layer("zlib", &zlib(&bytes)),
        packed_layer("zstd", &zstd(&bytes)),
    ];
    for layer in layers {
        assert_eq!(read(map_with("", &layer)).unwrap(), expected);
    }
}

#[test]
fn a_fault_names_its_place_and_cause() {
    let cases: [(&str, &str, &[&str]); 7] = [
        ("5,0<", "5<", &["line 7", "\"floor\"", "holds 3 cells"]),
        ("5,0<", "7,0<", &["\"floor\"", "cell 0, 1", "\"ground\"", "tile 6", "54x20.png"]),
        ("5,0<", "100,0<", &["unused and missing.tsx is missing"]),
        ("5,0<", "x,0<", &["value 3", "\"x\""]),
        (
            "parts/chest.tx",
            "sets/ground.tsx",
            &["line 13", "sets/ground.tsx", "not a Tiled template"],
        ),
        ("orthogonal", "spherical", &["`orientation`", "spherical"]),
        ("#ff8000", "orange", &["\"world\"", "`tintcolor`"]),
    ];
    for (from, to, words) in cases {
        assert_fault(read(edit(LEVEL, from, to)), words);
    }
    let mut folder = Folder { tileset: b"<template/>".into(), ..Folder::default() };
    assert_fault(parse(LEVEL.as_bytes(), &mut folder), &["sets/ground.tsx", "tileset", "template"]);
}

#[test]
fn a_small_file_cannot_ask_for_unbounded_work() {
    let zeros = vec![0; 1 << 20];
    for layer in [packed_layer("zlib", &zlib(&zeros)), packed_layer("zstd", &zstd(&zeros))] {
        assert_fault(read(map_with("", &layer)), &["unpacks to over 16 bytes"]);
    }
    let vast =
        r#"<layer width="4000000000" height="4000000000"><data encoding="csv">1</data></layer>"#;
    assert_fault(read(map_with("", vast)), &["limit", "cells"]);
    let dust = r#"<imagelayer repeatx="1" repeaty="1"><image source="1x1.png"/></imagelayer>"#;
    let wide = edit(&map_with("", dust), "width=\"2\"", "width=\"4000000000\"");
    assert_fault(read(wide), &["limit", "placed tiles"]);
    let deep = "<group>".repeat(50_000) + &"</group>".repeat(50_000);
    assert_fault(read(map_with("", &deep)), &["limit", "nested groups"]);
    let deep =
        "<properties><property name=\"a\">".repeat(9999) + &"</property></properties>".repeat(9999);
    let deep = format!("<objectgroup><object>{deep}</object></objectgroup>");
    assert_fault(read(map_with("", &deep)), &["limit", "nested properties"]);
}

#[test]
fn an_object_beyond_the_range_of_numbers_is_refused() {
    let object =
        r#"<objectgroup><object><polygon points="0,0 1e300,0 0,1"/></object></objectgroup>"#;
    assert_fault(read(map_with("", object)), &["line", "too large"]);
}

#[test]
fn json_that_breaks_before_its_layers_is_reported_as_broken() {
    let text = include_str!("fixtures/level.tmj");
    assert_fault(read(edit(text, "9.5", "NaN")), &["JSON is broken", "line 2"]);
    assert_eq!(read(edit(text, "\"map\"", "\"Map\"")).unwrap(), read(text).unwrap());
}
