use hitofude_formats::Kind;

use crate::samples::*;
use crate::{assert_fault, parse_atlas, parse_font, recognise};

#[test]
fn each_format_is_known_by_its_content() {
    let texts = ATLASES.map(|text| (text, Kind::Atlas)).into_iter().chain([
        (TEXT_FONT, Kind::BitmapFont),
        (XML_FONT, Kind::BitmapFont),
        (EMITTER, Kind::Emitter),
        (LEVEL, Kind::Map),
        ("BMFish.png\nsize: 8, 8\n", Kind::Atlas),
        ("Dear reader,\nsize matters.\n", Kind::Unknown),
    ]);
    for (text, kind) in texts {
        assert!(encodings(text).iter().all(|bytes| recognise(bytes).unwrap() == kind), "{text}");
    }
    let binaries: [(&[u8], Kind); 5] = [
        (&binary_font(), Kind::BitmapFont),
        (&binary_plist(COCOS), Kind::Atlas),
        (&binary_plist(EMITTER), Kind::Emitter),
        (b"\x89PNG\r\n\x1a\n", Kind::Unknown),
        (b"", Kind::Unknown),
    ];
    for (bytes, kind) in binaries {
        assert_eq!(recognise(bytes).unwrap(), kind);
    }
}

#[test]
fn a_scene_is_recognised_however_deep_or_broken() {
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
        assert_eq!(recognise(&bytes).unwrap(), Kind::Scene);
    }
}

#[test]
fn an_atlas_that_is_cut_short_is_left_for_its_parser_to_explain() {
    let bytes = &HASH.as_bytes()[..70];
    assert_eq!(recognise(bytes).unwrap(), Kind::Atlas);
    assert_fault(parse_atlas(bytes), &["line 4"]);
}

#[test]
fn any_amount_of_blank_space_may_come_first() {
    assert_eq!(recognise((" ".repeat(100_000) + HASH).as_bytes()).unwrap(), Kind::Atlas);
}

#[test]
fn an_unsupported_file_is_described_by_its_first_bytes_its_keys_or_its_root() {
    let cases: [(&[u8], &str); 14] = [
        (b"", "it is empty"),
        (b"PVR\x03", r#"starts with "PVR\x03""#),
        (b"CCZ!", "CCZ"),
        (b"\xabKTX 20\xbb", "KTX"),
        (b"DDS |\0\0\0", "DDS"),
        (b"wOF2", "wOF2"),
        (b"DBDT", "DBDT"),
        (b"<GameProjectFile/>", r#"root element "GameProjectFile""#),
        (b"<particleEmitterConfig/>", "particleEmitterConfig"),
        (TEMPLATE.as_bytes(), r#"root element "template""#),
        (b"{}", "JSON with no keys"),
        (br#"{"skeleton": {}, "bones": []}"#, r#"JSON with the keys "skeleton", "bones""#),
        (br#"{"chars": [], "distanceField": {}}"#, "distanceField"),
        (
            b"<plist><dict><key>sounds</key><dict/></dict></plist>",
            r#"plist with the keys "sounds""#,
        ),
    ];
    for (bytes, description) in cases {
        assert_eq!(recognise(bytes).unwrap(), Kind::Unknown, "{description}");
        assert_fault(parse_atlas(bytes), &["not an atlas", description]);
    }
}

#[test]
fn a_format_that_would_be_misread_as_a_supported_one_is_refused_by_name() {
    let font = parse_font(b"info size=8\ndistanceField fieldType=msdf");
    assert_fault(font, &["distance-field", "not supported; "]);
    assert!(parse_font(format!("{TEXT_FONT}\ndistanceField fieldType=none").as_bytes()).is_ok());
    let atlas = parse_atlas(br#"<TextureAtlas><sprite n="a"/></TextureAtlas>"#);
    assert_fault(atlas, &["generic XML", "not supported; "]);
}

#[cfg(not(feature = "maps"))]
#[test]
fn a_map_names_the_feature_that_it_needs() {
    let result = crate::parse_map(LEVEL.as_bytes(), &mut Folder::default());
    assert_fault(result, &["`maps` feature"]);
}
