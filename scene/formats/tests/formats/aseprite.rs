use hitofude_formats::atlas::Atlas;

use crate::samples::aseprite_file;
use crate::{assert_fault, parse_atlas};

fn pixels(atlas: &Atlas, frame: usize) -> &[u8] {
    &atlas.pages[atlas.frames[frame].page].pixels.as_ref().unwrap().rgba
}

#[test]
fn frames_are_their_visible_layers_with_times_tags_and_slices() {
    let atlas = parse_atlas(&aseprite_file(0)).unwrap();
    assert_eq!(pixels(&atlas, 0), [200, 100, 0, 255, 128, 128, 128, 255]);
    assert_eq!(pixels(&atlas, 1), [200, 100, 0, 255].repeat(2));
    assert_eq!(pixels(&atlas, 2), [0; 8]);
    assert_eq!(Vec::from_iter(atlas.frames.iter().map(|it| it.seconds.unwrap())), [0.05, 0.2, 0.1]);
    assert_eq!(
        (&*atlas.tags[0].name, &atlas.tags[0].frames[..]),
        ("go", &[0, 1, 2, 1, 0, 1, 2][..])
    );
    let slice = &atlas.slices[0];
    assert_eq!((slice.key_at(0), slice.key_at(2).unwrap().area), (None, [1.0, 0.0, 1.0, 1.0]));
    assert_eq!((atlas.frames[0].pivot, atlas.frames[1].pivot), (None, Some([0.5, 1.0])));
}

#[test]
fn a_layer_blends_by_its_mode() {
    let (multiply, screen, darken, lighten, difference, addition, subtract) =
        (1, 2, 4, 5, 10, 16, 17);
    for (mode, expected) in [
        (multiply, [100, 50, 0]),
        (screen, [228, 178, 128]),
        (darken, [128, 100, 0]),
        (lighten, [200, 128, 128]),
        (difference, [72, 28, 128]),
        (addition, [255, 228, 128]),
        (subtract, [72, 0, 0]),
    ] {
        assert_eq!(
            pixels(&parse_atlas(&aseprite_file(mode)).unwrap(), 0)[4..7],
            expected,
            "mode {mode}"
        );
    }
    assert_fault(parse_atlas(&aseprite_file(99)), &["blend mode 99"]);
}

#[test]
fn a_canvas_that_would_fill_the_memory_is_refused() {
    let mut bytes = aseprite_file(0);
    bytes[8..12].fill(255);
    assert_fault(parse_atlas(&bytes), &["limit", "pixels"]);
}

/// A sheet that Aseprite exported. Each frame is 4 × 4, with art of `art` × `art`.
fn export(names: &[&str], art: u32, tags: &str) -> Atlas {
    let frame = |(at, name): (usize, &&str)| {
        format!(
            r#"{{"filename": "{name}", "frame": {{"x": {}, "y": 0, "w": 4, "h": 4}},
            "spriteSourceSize": {{"x": 0, "y": 0, "w": {art}, "h": {art}}}, "sourceSize": {{"w": {art}, "h": {art}}}}}"#,
            4 * at
        )
    };
    let frames = Vec::from_iter(names.iter().enumerate().map(frame)).join(",");
    let meta = format!(
        r#"{{"app": "https://www.aseprite.org/", "image": "a.png", "frameTags": [{tags}]}}"#
    );
    parse_atlas(format!(r#"{{"frames": [{frames}], "meta": {meta}}}"#).as_bytes()).unwrap()
}

fn tags(atlas: &Atlas) -> Vec<(&str, &[usize])> {
    atlas.tags.iter().map(|it| (&*it.name, &it.frames[..])).collect()
}

#[test]
fn an_export_loses_its_inner_padding_and_keeps_its_repeats() {
    let atlas = export(
        &["a 0.aseprite", "a 1.aseprite"],
        2,
        r#"{"name": "go", "from": 0, "to": 1, "repeat": "2"}"#,
    );
    assert_eq!((atlas.frames[1].corner, atlas.frames[1].size), ([5, 1], [2, 2]));
    assert_eq!(tags(&atlas), [("go", &[0, 1, 0, 1][..])]);
}

#[test]
fn the_tags_of_a_sheet_of_several_files_or_layers_count_from_their_own_frames() {
    let both = r#"{"name": "run", "from": 0, "to": 1}, {"name": "fly", "from": 0, "to": 1}"#;
    let files = export(&["a 0.aseprite", "a 1.aseprite", "b 0.aseprite", "b 1.aseprite"], 4, both);
    assert_eq!(tags(&files), [("run", &[0, 1][..]), ("fly", &[2, 3][..])]);
    let names =
        ["a (body) 0.aseprite", "a (body) 1.aseprite", "a (hat) 0.aseprite", "a (hat) 1.aseprite"];
    let layers = export(&names, 4, r#"{"name": "run", "from": 0, "to": 1}"#);
    assert!(tags(&layers).contains(&("run (hat)", &[2, 3])), "{:?}", layers.tags);
}
