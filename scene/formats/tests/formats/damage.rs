//! Damaged files give an error, or data that keeps every documented promise.

use fastrand::Rng;

use crate::samples::*;
use crate::{
    assert_fault, parse_atlas, parse_emitter, parse_font, parse_skeleton, recognise, with_document,
};

const MUTANTS: usize = 4000;
const NUMBERS: [&str; 12] =
    ["0", "-1", "1", "7", "0.5", "1e-45", "65536", "4294967295", "-4294967295", "1e39", "NaN", ""];

/// Gives `check` every truncation of the file, and seeded mutants of it.
fn damage(file: impl AsRef<[u8]>, mut check: impl FnMut(&[u8])) {
    let file = file.as_ref();
    (0..=file.len()).for_each(|length| check(&file[..length]));
    let mut rng = Rng::with_seed(file.len() as u64);
    for _ in 0..MUTANTS {
        let mut bytes = file.to_vec();
        for _ in 0..rng.usize(1..4) {
            mutate(&mut bytes, &mut rng);
        }
        let _ = recognise(&bytes);
        check(&bytes);
    }
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let Some(start) = rng.choice(0..bytes.len()) else { return };
    let span = start..bytes.len().min(start + rng.usize(1..40));
    match rng.u8(0..8) {
        0 => bytes[start] = rng.u8(..),
        1 => bytes[start] ^= 1 << rng.u8(0..8),
        2 => drop(bytes.drain(span)),
        3 => {
            let (copy, at) = (bytes[span].to_vec(), rng.usize(0..bytes.len()));
            bytes.splice(at..at, copy);
        }
        // An odd number leaves the syntax whole, so it reaches the code behind the parser.
        _ => {
            let first = start + bytes[start..].iter().take_while(|b| !b.is_ascii_digit()).count();
            let end = first + bytes[first..].iter().take_while(|b| b.is_ascii_digit()).count();
            bytes.splice(first..end, NUMBERS[rng.usize(..NUMBERS.len())].bytes());
        }
    }
}

/// Looks at every float through `Debug`, so that a new field is covered too.
fn assert_finite(data: &impl std::fmt::Debug) {
    let text = format!("{data:?}");
    let mut unquoted = text.split('"').step_by(2);
    let has_escapes = text.contains("\\\"") || text.contains("'\"'");
    assert!(
        has_escapes || !unquoted.any(|part| part.contains("NaN") || part.contains("inf")),
        "{text}"
    );
}

#[test]
fn damaged_atlases_do_no_harm() {
    for file in ATLASES.map(Vec::from).into_iter().chain([binary_plist(COCOS), aseprite_file(1)]) {
        damage(file, |bytes| {
            let Ok(mut atlas) = parse_atlas(bytes) else { return };
            for pixels in atlas.pages.iter_mut().filter_map(|page| page.pixels.take()) {
                assert_eq!(
                    pixels.rgba.len(),
                    4 * pixels.size[0] as usize * pixels.size[1] as usize
                );
            }
            assert_finite(&atlas);
            assert!(atlas.frames.iter().all(|frame| frame.page < atlas.pages.len()));
            for tag in &atlas.tags {
                assert!(tag.frames.iter().max().is_some_and(|&last| last < atlas.frames.len()));
            }
        });
    }
}

#[test]
fn damaged_skeletons_do_no_harm() {
    for file in [PUPPET.into(), binary_skeleton()] {
        damage(file, |bytes| {
            for armature in parse_skeleton(bytes).into_iter().flat_map(|it| it.armatures) {
                assert_finite(&armature);
                assert_eq!(armature.bone_order.len(), armature.bones.len());
                for mesh in &armature.meshes {
                    assert!(
                        mesh.triangles
                            .as_flattened()
                            .iter()
                            .all(|&it| (it as usize) < mesh.uvs.len())
                    );
                    assert!(mesh.weights.iter().all(|it| it.bone < Some(armature.bones.len())));
                }
            }
        });
    }
}

#[test]
fn damaged_animation_plists_do_no_harm() {
    damage(ANIMATIONS.replace("loops", ""), |bytes| {
        with_document(bytes, hitofude_formats::animations::read).iter().for_each(assert_finite);
    });
}

#[test]
fn damaged_fonts_do_no_harm() {
    for file in [TEXT_FONT.into(), XML_FONT.into(), binary_font()] {
        damage(file, |bytes| {
            let Ok(font) = parse_font(bytes) else { return };
            assert!(font.size > 0.0 && font.line_height > 0.0 && !font.glyphs.is_empty());
            for glyph in &font.glyphs {
                assert!(glyph.page < font.pages.len());
                assert_finite(&(font.size, font.line_height, glyph.offset, glyph.advance));
            }
        });
    }
}

#[test]
fn damaged_emitters_do_no_harm() {
    let texture = base64(&gzip(&b"pixels".repeat(20)));
    let circling = emitter_with(&[("emitterType", "1"), ("textureImageData", &texture)]);
    for file in [EMITTER.into(), circling, binary_plist(EMITTER)] {
        damage(file, |bytes| {
            let Ok(emitter) = parse_emitter(bytes) else { return };
            assert_finite(&emitter);
            assert!(emitter.rate > 0.0);
        });
    }
}

#[cfg(feature = "maps")]
#[test]
fn damaged_maps_tilesets_templates_and_cell_data_do_no_harm() {
    use hitofude_formats::map::{Picture, Tileset};

    let check = |bytes: &[u8], mut folder: Folder| {
        let Ok(map) = crate::parse_map(bytes, &mut folder) else { return };
        assert_finite(&map);
        for Tileset { tiles, ids, .. } in &map.tilesets {
            assert!(ids.iter().all(|it| (it.1 as usize) < tiles.len()));
            for tile in tiles {
                assert!(
                    !matches!(tile.picture, Picture::Sheet(sheet, _) if sheet >= map.sheets.len())
                );
                assert!(
                    tile.animation.iter().all(|&(frame, time)| frame < tiles.len() && time > 0.0)
                );
            }
        }
        for (index, layer) in map.layers.iter().enumerate() {
            assert!(layer.parent.is_none_or(|parent| parent < index));
            assert!(
                layer
                    .placements
                    .iter()
                    .all(|it| (it.tile as usize) < map.tilesets[layer.tileset].tiles.len())
            );
        }
    };
    let body = r#"<layer x="1"><data encoding="csv"><chunk x="-2" y="3" width="2" height="1">805306373,1</chunk>
        </data></layer><objectgroup><object gid="1" x="1" y="2" width="3" rotation="30"/></objectgroup>"#;
    for file in [LEVEL, include_str!("fixtures/level.tmj"), include_str!("fixtures/world.ldtk")] {
        assert!(crate::parse_map(file.as_bytes(), &mut Folder::default()).is_ok());
        damage(file, |bytes| check(bytes, Folder::default()));
    }
    for orientation in ["isometric", "hexagonal"] {
        let attributes = format!(r#"orientation="{orientation}" infinite="1" hexsidelength="4""#);
        damage(map_with(&attributes, body), |bytes| check(bytes, Folder::default()));
    }
    damage(TILESET, |bytes| {
        check(LEVEL.as_bytes(), Folder { tileset: bytes.into(), ..Folder::default() })
    });
    damage(TEMPLATE, |bytes| {
        check(LEVEL.as_bytes(), Folder { template: bytes.into(), ..Folder::default() })
    });
    let cells: Vec<u8> = (0..64u32).flat_map(|cell| (cell * cell % 7).to_le_bytes()).collect();
    for (method, packed) in [("gzip", gzip(&cells)), ("zlib", zlib(&cells)), ("zstd", zstd(&cells))]
    {
        damage(packed, |bytes| {
            let layer =
                packed_layer(method, bytes).replace("<layer", "<layer width=\"8\" height=\"8\"");
            check(map_with("", &layer).as_bytes(), Folder::default());
        });
    }
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    let json = format!(r#"{{"frames":{}}}"#, nested("[", "]"));
    assert_fault(parse_atlas(json.as_bytes()), &["levels of nesting"]);
    let plist = format!("<plist>{}</plist>", nested("<array>", "</array>"));
    assert_fault(parse_atlas(plist.as_bytes()), &["levels of nesting"]);
    let font = format!("<font>{}</font>", nested("<chars>", "</chars>"));
    assert_fault(parse_font(font.as_bytes()), &["`lineHeight`"]);
}

#[test]
fn xml_that_is_costly_to_expand_or_check_is_refused() {
    let entity = "<!DOCTYPE font [\n<!ENTITY a \"aaaa\">]><font>&a;</font>";
    assert_fault(parse_font(entity.as_bytes()), &["line 2", "entities"]);
    let attributes: String = (0..60_000).map(|index| format!(" a{index}='>'")).collect();
    assert_fault(parse_font(format!("<font{attributes}/>").as_bytes()), &["attributes"]);
}

#[test]
fn a_binary_plist_cannot_loop_nest_or_multiply_without_bound() {
    // Each object is an array that holds the object `next(own index)` twice, and then one `true`.
    let arrays = |count: u8, next: fn(u8) -> u8| {
        let mut bytes = b"bplist00".to_vec();
        bytes.extend((0..count).flat_map(|index| [0xa2, next(index), next(index)]).chain([0x09]));
        let table = bytes.len() as u64;
        bytes.extend((0..=count).map(|index| 8 + 3 * index));
        bytes.extend([0, 0, 0, 0, 0, 0, 1, 1]);
        bytes.extend([u64::from(count) + 1, 0, table].into_iter().flat_map(u64::to_be_bytes));
        recognise(&bytes)
    };
    assert_fault(arrays(2, |index| 1 - index), &["binary plist", "Recursive"]);
    assert_fault(arrays(60, |index| index + 1), &["memory limit"]);
    assert_fault(arrays(80, |index| index + 1), &["levels of nesting"]);
}
