use hitofude_formats::Source;
use hitofude_formats::atlas::{Atlas, Frame, Tag, Turn};

use crate::samples::*;
use crate::{assert_fault, edit, parse_atlas as parse};

fn read(text: &str) -> Atlas {
    parse(text.as_bytes()).unwrap()
}

/// The trimmed and turned frame that every fixture has.
fn sword(name: &str, turn: Turn, pivot: Option<[f32; 2]>) -> Frame {
    Frame {
        name: name.to_owned(),
        page: 0,
        corner: [2, 4],
        size: [10, 20],
        turn,
        offset: [1.0, 3.0],
        whole: [16, 24],
        pivot,
        insets: None,
        seconds: None,
    }
}

#[test]
fn a_json_hash_gives_frames_borders_links_and_the_animations_that_it_holds_whole() {
    let atlas = read(HASH);
    assert_eq!(atlas.frames[0], sword("sword", Turn::Clockwise, Some([0.25, 0.75])));
    let panel = &atlas.frames[1];
    assert_eq!((panel.corner, panel.whole), ([30, 0], [12, 8]));
    assert_eq!(panel.insets, Some([1.0, 2.0, 3.0, 4.0]));
    assert_eq!(atlas.tags, [Tag { name: "swing".to_owned(), frames: vec![1, 0] }]);
    assert_eq!(
        (&*atlas.pages[0].image, &*atlas.related[0], atlas.scale),
        ("items.png", "items-1.json", 0.5)
    );
}

#[test]
fn phaser_textures_are_pages() {
    let atlas = read(PHASER);
    assert_eq!(Vec::from_iter(atlas.pages.iter().map(|page| &page.image)), ["a.png", "b.png"]);
    assert_eq!((atlas.scale, atlas.frames[0].pivot), (2.0, Some([0.0, 1.0])));
    assert_eq!((atlas.frames[1].page, atlas.frames[1].insets), (1, Some([1.0, 2.0, 3.0, 4.0])));
}

#[test]
fn aseprite_tags_count_frames_in_file_order_in_each_direction() {
    let atlas = read(ASEPRITE);
    assert_eq!((&*atlas.frames[1].name, atlas.frames[1].seconds), ("run 10", Some(0.25)));
    let cycles: Vec<&[usize]> = atlas.tags.iter().map(|tag| &*tag.frames).collect();
    assert_eq!(cycles, [&[0, 1][..], &[3, 2, 1], &[0, 1, 2, 3, 2, 1], &[3, 2, 1, 0, 1, 2], &[2]]);
}

#[test]
fn an_aseprite_slice_key_holds_until_the_next() {
    let found: Vec<_> = read(ASEPRITE).frames.iter().map(|f| (f.pivot, f.insets)).collect();
    let keyed = (Some([0.25, 0.5]), Some([2.0, 3.0, 3.0, 5.0]));
    assert_eq!(found, [(None, None), keyed, keyed, (Some([0.5, 1.0]), None)]);
}

#[test]
fn every_cocos_format_measures_offsets_from_the_centre_with_y_up() {
    let atlas = read(COCOS);
    let expected = [
        sword("zero", Turn::Upright, None),
        Frame { offset: [0.5, 1.5], whole: [11, 23], ..sword("one", Turn::Upright, None) },
        sword("two", Turn::Clockwise, None),
        sword("three", Turn::Clockwise, Some([0.25, 0.75])),
        sword("twin", Turn::Clockwise, Some([0.25, 0.75])),
    ];
    assert_eq!(atlas.frames, expected);
    assert_eq!((&*atlas.pages[0].image, atlas.scale), ("items.pvr.ccz", 1.0));
    assert_eq!(parse(&binary_plist(COCOS)).unwrap(), atlas);
}

#[test]
fn both_gdx_syntaxes_measure_offsets_from_the_bottom_left() {
    let atlas = read(OLD_GDX);
    assert_eq!(
        Vec::from_iter(atlas.pages.iter().map(|page| &page.image)),
        ["a.png", r"C:\art\b.png"]
    );
    assert_eq!(atlas.frames[0], sword("sword", Turn::CounterClockwise, None));
    let panel = &atlas.frames[1];
    assert_eq!((&*panel.name, panel.page, panel.offset), ("ui:panel_7", 1, [1.0, 4.0]));
    assert_eq!(panel.insets, Some([2.0, 6.0, 5.0, 7.0]));
    assert_eq!(read(NEW_GDX), atlas);
    assert_eq!(read(&NEW_GDX.replace('\n', "\n\n")), atlas);
}

#[test]
fn each_format_says_of_each_page_whether_it_is_premultiplied() {
    let flags = |text: &str| Vec::from_iter(read(text).pages.iter().map(|page| page.premultiplied));
    let gdx = "a.png\nsize: 1,1\n\nb.png\npma: true\n\nc.png\npma: false";
    assert_eq!(flags(gdx), [false, true, false]);
    for (word, expected) in [("true", true), ("false", false)] {
        let zwoptex = format!("<key>premultipliedAlpha</key><{word}/>");
        for metadata in [
            format!("<key>premultiplyAlpha</key><{word}/>"),
            format!("<key>target</key><dict>{zwoptex}</dict>"),
            zwoptex,
        ] {
            let keys =
                format!("<key>frames</key><dict/><key>metadata</key><dict>{metadata}</dict>");
            assert_eq!(flags(&format!("<plist><dict>{keys}</dict></plist>")), [expected], "{keys}");
        }
        let json = format!(r#"{{"frames": [], "meta": {{"premultiplyAlpha": {word}}}}}"#);
        assert_eq!(flags(&json), [expected]);
    }
    let phaser = r#"{"textures": [{"frames": []}, {"frames": [], "premultipliedAlpha": true}]}"#;
    assert_eq!(flags(phaser), [false, true]);
}

#[test]
fn a_gdx_page_is_nearest_if_its_filter_for_magnifying_is() {
    for (line, expected) in [
        ("filter: Nearest, Nearest", true),
        ("filter:MipMapLinearLinear,Nearest", true),
        ("filter: Nearest, Linear", false),
        ("filter: MipMapNearestNearest, Linear", false),
        ("repeat: none", false),
    ] {
        let pages = read(&format!("a.png\nsize: 1,1\n{line}\n\nb.png\nsize: 1,1")).pages;
        assert_eq!([pages[0].nearest, pages[1].nearest], [expected, false], "{line}");
    }
}

#[test]
fn sparrow_sizes_are_as_stored_and_a_symbol_shares_its_pivot() {
    let frames = read(SPARROW).frames;
    assert_eq!(frames[0], sword("sword0000", Turn::Clockwise, Some([0.25, 0.75])));
    assert_eq!((frames[1].pivot, frames[2].pivot), (Some([0.5, 0.5]), None));
}

#[test]
fn the_encoding_and_the_line_ends_change_nothing_without_a_warning() {
    for text in ATLASES {
        for bytes in encodings(text) {
            // Only UTF-16 without a byte order mark loses letters, and it gives a warning.
            let is_unmarked_utf16 = bytes[1] == 0;
            assert_eq!(Source::new(&bytes).warning().is_some(), is_unmarked_utf16);
            let letter = if is_unmarked_utf16 { "\u{fffd}" } else { "é" };
            assert_eq!(parse(&bytes).unwrap(), read(&text.replace('é', letter)));
        }
    }
}

#[test]
fn polygon_frames_are_refused_only_where_their_rectangles_overlap() {
    let packed = |second_x: u32| {
        let frame = |x| format!(r#"{{"frame":{{"x":{x},"y":0,"w":8,"h":8}},"vertices":[[0,0]]}}"#);
        let (first, second) = (frame(0), frame(second_x));
        parse(format!(r#"{{"frames":{{"a":{first},"b":{second}}}}}"#).as_bytes())
    };
    assert!(packed(8).is_ok() && packed(0).is_ok());
    assert_fault(packed(7), &["\"a\"", "\"b\"", "polygon"]);
}

#[test]
fn a_fault_names_its_place_and_cause() {
    let cases: [(&str, &str, &str, &[&str]); 11] = [
        (HASH, "\"w\": 10", "\"w\": -10", &["\"sword\"", "`w` is -10"]),
        (HASH, "0.25", "1e300", &["\"sword\"", "`anchor`", "1e300"]),
        (HASH, "true,", "true", &["line 6"]),
        (HASH, "\"items-1.json\"", "", &["\"elsewhere\"", "\"shield\""]),
        (ASEPRITE, "\"to\": 1", "\"to\": 4", &["tag \"on\"", "to 4"]),
        (COCOS, "{{2,4},{10,20}}", "{2,4}", &["\"one\"", "`frame`", "four numbers"]),
        (COCOS, "<true/>", "", &["line 19", "\"rotated\""]),
        (COCOS, "<integer>3", "<integer>4", &["format 4"]),
        (OLD_GDX, "  size: 10, 20\n", "", &["line 7", "\"sword\"", "`size` is missing"]),
        (NEW_GDX, "rotate:90", "rotate:180", &["\"sword\"", "180", "not supported"]),
        (SPARROW, "8.0", "NaN", &["line 6", "\"sword0001\"", "`width`"]),
    ];
    for (text, from, to, words) in cases {
        assert_fault(parse(&edit(text, from, to)), words);
    }
    assert_fault(parse(EMITTER.as_bytes()), &["not an atlas", "emitter"]);
}
