//! A bad scene file gets an error with its name, the place and the cause.

use std::error::Error;
use std::io;

use hitofude_scene::{Node, Scene, SceneFile, TileMap, limits};

use crate::folder::{Folder, assert_mentions, with_root};

#[test]
fn a_bad_node_is_named_with_its_fault() {
    let folder = Folder::new();
    folder.write("art/text.png", "hello");
    for (root, parts) in [
        (r#"{"positon": [1, 2]}"#, &["line 1", "`positon`", "`position`"][..]),
        (r#"{"children": [{}, {"position": [1]}]}"#, &["children[1].position", "2 values"]),
        (r#"{"rotation": 1e39}"#, &["rotation", "1e39"]),
        (r#"{"z": 1.5}"#, &["1.5", "whole"]),
        (r#"{"tint": "red"}"#, &["\"red\"", "#rrggbb"]),
        (r#"{"blend": "overlay"}"#, &["`overlay`", "`add`"]),
        (r#"{"name": "a", "name": "b"}"#, &["duplicate field `name`"]),
        (r#"{"name": "a", "opacity": 255}"#, &["/a", "255"]),
        (r#"{"rect": {"size": [-1, 4]}}"#, &["negative"]),
        (
            r#"{"rect": {"size": [1, 1]}, "sprite": {"image": "art/dot.png"}}"#,
            &["`sprite`", "`rect`"],
        ),
        (r#"{"sprite": {}}"#, &["`image`"]),
        (r#"{"sprite": {"image": "gone.png"}}"#, &["gone.png"]),
        (r#"{"sprite": {"image": "art"}}"#, &["not a regular file"]),
        (r#"{"sprite": {"image": "art/text.png"}}"#, &["text.png", "PNG"]),
        (r#"{"sprite": {"image": "art\dot.png"}}"#, &["sprite.image", "escape", "in a path"]),
        (r#"{"sprite": {"image": "art/dot.png", "region": [4, 0, 5, 1]}}"#, &["region", "8×4"]),
        (r#"{"sprite": {"frame": "hero"}}"#, &["hero", "`atlases`"]),
        (
            r#"{"sprite": {"frame": "pannel", "atlas": "art/ui.atlas"}}"#,
            &["did you mean \"panel\""],
        ),
        (r#"{"mask": {"render_texture": "x"}}"#, &["mask", "\"x\""]),
        (r#"{"clip": [0, 0, -1, 1]}"#, &["clip", "negative"]),
        (r#"{"nine_slice": {"image": "art/dot.png", "insets": [5, 0, 5, 0]}}"#, &["insets", "8×4"]),
        (r#"{"text": {"string": "a"}}"#, &["font_size"]),
        (
            r#"{"text": {"string": "a", "font_size": 9, "font": "art/dot.png"}}"#,
            &["dot.png", "font"],
        ),
        (r#"{"polygon": {"points": [[0, 0], [9, 0], [1, 1], [0, 9]]}}"#, &["convex"]),
        (r#"{"mesh": {"points": [[0, 0]], "triangles": [[0, 0, 1]]}}"#, &["vertex 1"]),
        (r#"{"particles": {"life": [1, 2, 3]}}"#, &["life", "[mean, variance]"]),
        (r#"{"particles": {"rate": -5}}"#, &["`rate` -5"]),
        (r#"{"particles": {"start_color": [255, 128, 0, 1]}}"#, &["255", "from 0 to 1"]),
        (r#"{"particles": {"capacity": 1e9}}"#, &["capacity", "100000"]),
        (r#"{"tile_layer": {"file": "art/map.tmx", "layer": 7}}"#, &["no layer 7"]),
        (
            r#"{"tile_map": {"file": "art/map.tmx"}, "tile_shadows": 1}"#,
            &["`tile_shadows`", "`tile_layer`"],
        ),
        (r#"{"actions": [{"fade_to": 0, "ease": "backout"}]}"#, &["\"back_out\""]),
        (r#"{"actions": [{"fade_to": 0, "delay": 1}]}"#, &["`fade_to`", "`delay`"]),
        (r#"{"actions": [{"delay": -1}]}"#, &["negative"]),
        (r#"{"rect": {"size": [1e30, 1], "anchor": [1e30, 0]}}"#, &["too large"]),
        (r#"{"light": {}}"#, &["`range`"]),
        (r#"{"light": {"range": -1}}"#, &["light", "`range` -1"]),
        (r#"{"light": {"range": 9, "samples": 5000}}"#, &["`samples` 5000", "4096"]),
        (r#"{"light": {"range": 9, "shape": {"points": []}}}"#, &["`points`", "not 0"]),
        (
            r#"{"light": {"range": 9, "shape": {"disc": 1, "points": [[0, 0]]}}}"#,
            &["`points`", "`disc`"],
        ),
        (r#"{"occluder": {"points": [[0, 0], [1, 1]]}}"#, &["occluder", "not 2"]),
        ("[]", &["an object"]),
    ] {
        let error = folder.load(with_root(root)).unwrap_err();
        assert_mentions(&error, &["scene.json"]);
        assert_mentions(&error, parts);
    }
}

#[test]
fn a_bad_top_level_is_named_with_its_fault() {
    let folder = Folder::new();
    for (text, parts) in [
        ("", &["empty"][..]),
        (r#"{"version": 1, "size": [1, 1]"#, &["ends too early"]),
        (r#"{"version": 1, "size": [1, 1]}"#, &["`root`"]),
        (r#"{"version": 2, "size": [1, 1], "root": {"novel": 1}}"#, &["version 2"]),
        (r#"{"version": 1, "size": [0, 1], "root": {}}"#, &["size", "[0, 1]"]),
        (r#"{"version": 1, "size": [9000, 1], "root": {}}"#, &["9000", "8192"]),
        (r#"{"version": 1, "size": [1, 1], "camera": {"zoom": 0}, "root": {}}"#, &["zoom"]),
        (r#"{"version": 1, "size": [1, 1], "root": {}} x"#, &["trailing"]),
    ] {
        assert_mentions(&folder.load(text).unwrap_err(), parts);
    }
    assert_mentions(&SceneFile::load(folder.path("gone.json")).unwrap_err(), &["gone.json"]);
}

#[test]
fn a_scene_file_with_broken_encoding_is_refused_with_the_cause() {
    let (folder, text) = (Folder::new(), with_root(r#"{"name": "?"}"#));
    let latin_1 = text.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect();
    let unmarked = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(unit));
    let cases: [(Vec<u8>, &[&str]); 7] = [
        (b"{\xef\xbf\xbd\n\n\xe9".into(), &["line 3", "UTF-8"]),
        (b"{\n\"\xe9\"".into(), &["line 2", "UTF-8"]),
        (latin_1, &["line 1, column 52", "not valid UTF-8"]),
        (unmarked(u16::to_le_bytes), &["NUL", "UTF-16 without a byte order mark"]),
        (unmarked(u16::to_be_bytes), &["NUL", "UTF-16 without a byte order mark"]),
        ([&b"\xff\xfe"[..], &unmarked(u16::to_le_bytes), b"\n"].concat(), &["not valid", "UTF-16"]),
        (b"\xff\xfe{\0\0\xd8}\0".into(), &["column 2", "not valid", "UTF-16"]),
    ];
    for (bytes, parts) in cases {
        assert_mentions(&folder.load(bytes).unwrap_err(), parts);
        assert_mentions(&SceneFile::preview(folder.path("scene.json")).unwrap_err(), parts);
    }
    let file = folder.load(text.replace('?', "\u{fffd}")).unwrap();
    assert_eq!(file.scene.node(file.scene.root()).unwrap().name(), Some("\u{fffd}"));
}

#[test]
fn a_missing_file_is_the_source_of_the_error_whichever_file_named_it() {
    let folder = Folder::new();
    let map = std::fs::read_to_string(folder.path("art/map.tmx")).unwrap();
    let map = folder.write("art/gone.tmx", map.replace("dot.png", "gone.png"));
    let errors = [
        SceneFile::load(folder.path("gone.json")).unwrap_err(),
        SceneFile::new(Scene::new(), [8, 8]).save(folder.path("gone/out.json")).unwrap_err(),
        folder.load(with_root(r#"{"sprite": {"image": "gone.png"}}"#)).unwrap_err(),
        TileMap::load(map).unwrap_err(),
        folder.load(with_root(r#"{"tile_map": {"file": "art/gone.tmx"}}"#)).unwrap_err(),
    ];
    for error in errors {
        let source = error.source().and_then(|source| source.downcast_ref::<io::Error>()).unwrap();
        assert_eq!(source.kind(), io::ErrorKind::NotFound);
        assert_eq!(error.to_string().matches(&source.to_string()).count(), 1, "{error}");
    }
    assert!(folder.load("{").unwrap_err().source().is_none());
}

#[test]
fn deep_nesting_is_refused_under_any_key_and_after_any_fault() {
    let folder = Folder::new();
    let lists = "[".repeat(100_000);
    let repeats = r#"{"repeat": "#.repeat(100_000);
    for (root, cause) in [
        (format!(r#"{{"particles": {{"life": {lists}"#), "256 deep"),
        (format!(r#"{{"material": {{"parameters": {{"a": {lists}"#), "256 deep"),
        (format!(r#"{{"actions": [{repeats}"#), "256 deep"),
        // These faults end the pass that checks the depth, so they must end the parsing too.
        (format!(r#"{{"z": 1e999, "actions": [{repeats}"#), "out of range"),
        (format!(r#"{{"scale": [1, 1, 1e999], "actions": [{repeats}"#), "2 values"),
        (format!(r#"{{"name": "\ud800", "actions": [{repeats}"#), "escape"),
    ] {
        assert_mentions(&folder.load(with_root(&root)).unwrap_err(), &["scene.json", cause]);
    }
}

#[test]
fn files_over_the_limits_are_refused_before_they_are_parsed() {
    let folder = Folder::new();
    let crowd = format!(r#"{{"children": [{}{{}}]}}"#, "{},".repeat(limits::FILE_NODES));
    assert_mentions(&folder.load(with_root(&crowd)).unwrap_err(), &["2000000 nodes"]);
    let sparse = std::fs::File::create(folder.path("huge.json")).unwrap();
    sparse.set_len(limits::FILE_BYTES + 1).unwrap();
    assert_mentions(&SceneFile::load(folder.path("huge.json")).unwrap_err(), &["512 MiB"]);
}

#[test]
fn nodes_that_are_each_within_the_limits_are_refused_if_their_sum_is_not() {
    let folder = Folder::new();
    let many = |node: &str, count| {
        with_root(&format!(r#"{{"children": [{}{{}}]}}"#, format!("{node},").repeat(count)))
    };
    let wide = std::fs::read_to_string(folder.path("art/map.tmx")).unwrap();
    let wide = wide.replace(r#"width="2""#, r#"width="8192""#);
    folder.write("art/wide.tmx", wide.replace("0,2", &["2"; 8192].join(",")));
    for (node, most, what) in [
        (r#"{"particles": {"capacity": 100000}}"#, 100, "capacity"),
        (r#"{"tile_map": {"file": "art/wide.tmx"}}"#, 1024, "tiles"),
    ] {
        let mut file = folder.load(many(node, most)).unwrap();
        assert_mentions(&folder.load(many(node, most + 1)).unwrap_err(), &["in all", what]);
        let one = folder.load(many(node, 1)).unwrap().scene;
        file.scene.add_copy(file.scene.root(), one.node(one.root()).unwrap());
        assert_mentions(&file.save(folder.path("out.json")).unwrap_err(), &["in all", what]);
    }
    let long = format!(r#"{{"text": {{"string": "{}", "font_size": 9}}}}"#, "a ".repeat(1 << 19));
    assert_mentions(&folder.load(many(&long, 9)).unwrap_err(), &["line 1, column", "text in all"]);
    let last_too_long = format!("{long},\n{}", long.replacen("a ", "aa ", 1));
    let refusal = folder.load(many(&last_too_long, 1)).unwrap_err();
    assert_mentions(&refusal, &["line 2, column 1048599", "over 1048576 bytes"]);
    // Clones share one layout, which loading as much text would spend a minute on.
    let (mut scene, text) = (Scene::new(), Node::text("a ".repeat(1 << 13), 9.0));
    (0..513).for_each(|_| _ = scene.add(scene.root(), text.clone()));
    let refusal = SceneFile::new(scene, [8, 8]).save(folder.path("out.json")).unwrap_err();
    assert_mentions(&refusal, &["/512", "bytes of text"]);
    let line = format!(r#"{{"line": {{"points": [{}[1,1]]}}}}"#, "[0,0],".repeat(1_000_000));
    assert_mentions(&folder.load(many(&line, 4)).unwrap_err(), &["4000000 points"]);
}

#[test]
fn a_damaged_file_never_panics_and_whatever_loads_can_be_saved() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(2));
    for whole in [&include_bytes!("version-1.json")[..], include_bytes!("version-1-content.json")] {
        for length in 0..whole.len() - 1 {
            assert!(folder.load(&whole[..length]).is_err(), "{length} bytes loaded");
        }
        let mut loaded = 0;
        for _ in 0..1200 {
            let mut bytes = whole.to_vec();
            bytes[rng.usize(..whole.len())] = *rng.choice(b"0199-e.,\"[]{}\\ \0\xff").unwrap();
            match folder.load(bytes) {
                Ok(mut file) => {
                    folder.load(folder.saved(&file)).unwrap();
                    file.advance(3.0);
                    loaded += 1;
                }
                Err(error) => assert_mentions(&error, &["scene.json"]),
            }
        }
        assert!(loaded > 20);
    }
}

#[test]
fn too_many_pixels_are_refused_from_the_images_headers() {
    let folder = Folder::new();
    // A JPEG's header for 8,192² grey pixels, and no picture: decoding would find it cut short.
    let header = [
        &[0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0x20, 0, 0x20, 0, 1, 1, 0x11, 0][..],
        &[0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0],
    ];
    let load = |names: &[&str]| {
        let sprite = |name: &&str| {
            folder.write(name, header.concat());
            format!(r#"{{"sprite": {{"image" : "{name}"}}}}"#)
        };
        let children = names.iter().map(sprite).collect::<Vec<_>>().join(",");
        folder.load(with_root(&format!(r#"{{"children": [{children}]}}"#))).unwrap_err()
    };
    let mut names = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
    assert_mentions(&load(&names), &["scene.json", &limits::FILE_IMAGE_PIXELS.to_string()]);
    names[8] = "art/../a";
    assert_mentions(&load(&names), &["cut short"]);
}

#[test]
fn a_name_from_a_file_cannot_recolour_the_terminal() {
    let folder = Folder::new();
    let error =
        folder.load(with_root(r#"{"name": "\u001b[31m", "sprite": {"image": "\u0007.png"}}"#));
    let mut scene = Scene::new();
    scene.add(scene.root(), Node::group().named("\u{1b}[31m").at(f32::NAN, 0.0));
    for message in [error.unwrap_err().to_string(), scene.take_warnings()[0].to_string()] {
        assert!(
            message.contains(r"\u{1b}[31m") && !message.contains(char::is_control),
            "{message}"
        );
    }
}
