use hitofude_formats::{Kind, atlas, recognise};

use crate::assert_fault;
use crate::samples::*;

#[test]
fn each_format_is_known_by_its_content() {
    let texts = ATLASES.map(|text| (text, Kind::Atlas)).into_iter().chain([
        (TEXT_FONT, Kind::BitmapFont),
        (XML_FONT, Kind::BitmapFont),
        (EMITTER, Kind::Emitter),
        (LEVEL, Kind::Map),
        ("Dear reader,\nsize matters.\n", Kind::Unknown),
    ]);
    for (text, kind) in texts {
        assert!(encodings(text).iter().all(|bytes| recognise(bytes).unwrap() == kind), "{text}");
    }
    let binaries: [(&[u8], Kind); 10] = [
        (&binary_font(), Kind::BitmapFont),
        (&binary_plist(COCOS), Kind::Atlas),
        (&binary_plist(EMITTER), Kind::Emitter),
        (b"\x89PNG\r\n\x1a\n", Kind::Image),
        (b"\xff\xd8\xff\xe0", Kind::Image),
        (b"RIFF\0\0\0\0WEBP", Kind::Image),
        (b"II*\0", Kind::Image),
        (b"\0\x01\0\0\0\x0c", Kind::OutlineFont),
        (b"OTTO\0\x0c", Kind::OutlineFont),
        (b"", Kind::Unknown),
    ];
    for (bytes, kind) in binaries {
        assert_eq!(recognise(bytes).unwrap(), kind);
    }
}

#[test]
fn a_scene_is_unknown_however_deep_or_broken() {
    let deep = format!(
        r#"{{"before":{}{},"root":{}"#,
        "[".repeat(99_999),
        "]".repeat(99_999),
        "[".repeat(99_999)
    );
    let scenes = [
        &deep,
        r#"{"frames": [], "layers": [], "tilewidth": "\"", "root": {}}"#,
        r#"{"version": 1, "size": [8, 8], "clips": {}, "frames": ["#,
        r#"{"clips": {"frames": []}, "ro"#,
        "{",
    ];
    for bytes in scenes.into_iter().flat_map(encodings) {
        assert_eq!(recognise(&bytes).unwrap(), Kind::Unknown);
    }
}

#[test]
fn an_atlas_that_is_cut_short_is_left_for_its_parser_to_explain() {
    let bytes = &HASH.as_bytes()[..70];
    assert_eq!(recognise(bytes).unwrap(), Kind::Atlas);
    assert_fault(atlas::parse(bytes), &["line 4"]);
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let aseprite = [&b"{\0\0\0\xe0\xa5"[..], &[0; 126], b"\xfa\xf1"].concat();
    let cases: [(&[u8], &str); 26] = [
        (b"PVR\x03", "PVR"),
        (&[&[52; 44][..], b"PVR!"].concat(), "PVR"),
        (b"CCZ!", "CCZ"),
        (b"\xabKTX 20\xbb", "KTX"),
        (b"DDS |\0\0\0", "DDS"),
        (b"wOF2", "WOFF"),
        (&aseprite, ".aseprite"),
        (b"\x10\0\0\0\0\0\0\0\x07\0\0\x002.1.0.0\0", "Cocos Studio"),
        (b"<GameProjectFile>", "Cocos Studio"),
        (br#"{"widgetTree": {}}"#, "Cocos Studio"),
        (b"hashhash\x074.1.24", "Spine"),
        (br#"{"skeleton": {}, "bones": []}"#, "Spine"),
        (br#"{"version": "5.5", "armature": []}"#, "DragonBones"),
        (b"DBDT", "DragonBones"),
        (br#"{"layers": [], "tilewidth": 8, "version": 1}"#, "Tiled JSON maps"),
        (br#"{"tilecount": 4}"#, "Tiled JSON tilesets"),
        (br#"{"object": {}, "type": "template"}"#, "Tiled JSON templates"),
        (br#"{"maps": [], "type": "world"}"#, "Tiled worlds"),
        (TILESET.as_bytes(), "Tiled tilesets"),
        (TEMPLATE.as_bytes(), "Tiled templates"),
        (br#"{"chars": [], "common": {}}"#, "BMFont JSON"),
        (br#"{"chars": [], "distanceField": {}}"#, "distance-field"),
        (b"info size=8\ndistanceField fieldType=msdf", "distance-field"),
        (b"<particleEmitterConfig>", "PEX"),
        (b"<TextureAtlas><sprite n=\"a\"/>", "generic XML"),
        (b"<plist><dict><key>animations</key><dict/></dict></plist>", "animation plists"),
    ];
    for (bytes, name) in cases {
        assert_fault(recognise(bytes), &[name, "not supported; "]);
    }
}

#[cfg(not(feature = "maps"))]
#[test]
fn a_map_names_the_feature_that_it_needs() {
    let result = hitofude_formats::map::parse(LEVEL.as_bytes(), &mut Folder::default());
    assert_fault(result, &["`maps` feature"]);
}
