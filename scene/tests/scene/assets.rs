//! Atlases, maps and previews from files. The formats' own details are tested with their parsers.

use glam::{UVec2, Vec2};
use hitofude_scene::{
    Atlas, Drawable, Emitter, Font, Image, MapShape, Material, NineSlice, Picture, Rect, Scene,
    SceneFile, TileMap,
};

use crate::folder::{Folder, assert_mentions, texels, with_root};

fn reds(image: &Image) -> Vec<u8> {
    texels(image).iter().map(|texel| texel[0]).collect()
}

/// A page of 2 × 3 texels whose reds count from 1.
fn write_page(folder: &Folder, name: &str, alpha: u8) {
    let texels = (1..=6).flat_map(|red| [red, 0, 0, alpha]).collect();
    Picture::new([2, 3], texels).unwrap().save_png(folder.path(name)).unwrap();
}

fn json_atlas(frame: &str, image: &str, related: &str) -> String {
    format!(
        r#"{{"frames": {{"{frame}": {{"frame": {{"x": 0, "y": 0, "w": 3, "h": 2}}, "rotated": true, "trimmed": true,
        "spriteSourceSize": {{"x": 1, "y": 0, "w": 3, "h": 2}}, "sourceSize": {{"w": 4, "h": 3}}, "pivot": {{"x": 0, "y": 1}}}}}},
        "meta": {{"image": "{image}", "scale": "0.5", "related_multi_packs": [{related}]}}}}"#
    )
}

#[test]
fn a_turned_and_trimmed_frame_is_upright_and_whole() {
    let folder = Folder::new();
    write_page(&folder, "page.png", 255);
    let clockwise = Atlas::load(folder.write("a.json", json_atlas("f", "page.png", ""))).unwrap();
    let frame = clockwise.frame("f").unwrap();
    assert_eq!(reds(&frame), [0, 2, 4, 6, 0, 1, 3, 5, 0, 0, 0, 0]);
    assert_eq!((NineSlice::new(&frame, [9.0, 9.0]).anchor(), clockwise.scale()), (Vec2::Y, 0.5));
    let counter = folder.write("b.atlas", "page.png\nf\nbounds: 0,0,3,2\nrotate: 90\n");
    assert_eq!(reds(&Atlas::load(counter).unwrap().frame("f").unwrap()), [5, 3, 1, 6, 4, 2]);
}

#[test]
fn a_premultiplied_page_is_not_multiplied_again() {
    let folder = Folder::new();
    write_page(&folder, "page.png", 128);
    for (stated, expected) in [(true, [5, 6]), (false, [3, 3])] {
        let path =
            folder.write("a.atlas", format!("page.png\npma: {stated}\nf\nbounds: 0,2,2,1\n"));
        assert_eq!(reds(&Atlas::load(path).unwrap().frame("f").unwrap()), expected);
    }
}

#[test]
fn a_stale_page_name_is_guessed_with_a_warning_and_a_missing_page_is_named() {
    let folder = Folder::new();
    write_page(&folder, "page.png", 255);
    write_page(&folder, "own.png", 255);
    for (stated, found) in
        [("PAGE.PNG", "page.png"), (r"C:\\art\\page.png", "page.png"), ("old.png", "own.png")]
    {
        let atlas = Atlas::load(folder.write("own.json", json_atlas("f", stated, ""))).unwrap();
        // Some file systems ignore case themselves.
        if !folder.path(stated).exists() {
            assert_mentions(&atlas.warnings()[0], &["own.json", found]);
        }
    }
    let error = Atlas::load(folder.write("lone.json", json_atlas("f", "old.png", ""))).unwrap_err();
    assert_mentions(&error, &["lone.json", "old.png"]);
}

#[test]
fn a_multipack_that_links_in_a_circle_loads_each_file_once() {
    let folder = Folder::new();
    write_page(&folder, "page.png", 255);
    folder.write("b.json", json_atlas("ui/second.png", "page.png", r#""a.json""#));
    let atlas = Atlas::load(
        folder.write("a.json", json_atlas("first", "page.png", r#""b.json", "a.json""#)),
    )
    .unwrap();
    assert_eq!(atlas.frames().map(Image::name).collect::<Vec<_>>(), ["first", "ui/second.png"]);
    assert_mentions(
        &atlas.frame("second").unwrap_err(),
        &["a.json", "did you mean \"ui/second.png\""],
    );
}

#[test]
fn numbered_frames_are_an_animation_and_a_split_gives_insets() {
    let atlas = Atlas::load(Folder::new().path("art/ui.atlas")).unwrap();
    let walk = atlas.animation("walk").unwrap();
    let names: Vec<_> = walk.frames().iter().map(|(sprite, _)| sprite.image().name()).collect();
    assert_eq!(names, ["walk_1", "walk_2", "walk_10"]);
    assert_eq!(
        NineSlice::new(&atlas.frame("panel").unwrap(), [9.0, 9.0]).insets(),
        [1.0, 0.0, 2.0, 1.0]
    );
}

#[test]
fn a_map_becomes_named_layers_and_lists_its_objects() {
    let map = TileMap::load(Folder::new().path("art/map.tmx")).unwrap();
    let mut scene = Scene::new();
    scene.add_tile_map(scene.root(), &map);
    let ground = scene.node(scene.find("0/ground").unwrap()).unwrap();
    assert_eq!(
        (ground.opacity(), ground.drawable().unwrap().bounds()),
        (0.5, Rect::new(4.0, 0.0, 4.0, 4.0))
    );
    assert_eq!([scene.pick([1.0, 1.0]), scene.pick([5.0, 1.0])], [None, Some(ground.id())]);
    let spawn = map.objects().next().unwrap();
    assert_eq!(
        (&*spawn.name, &*spawn.layer, spawn.position),
        ("spawn", "marks", Vec2::new(11.0, 2.0))
    );
}

#[test]
fn a_map_lists_its_tiles_with_what_their_tileset_says_of_them() {
    let text = r##"<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">
<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="dot.png"/>
<tile id="1" type="ice"><properties><property name="glow" type="color" value="#80102030"/>
<property name="code" value="#80102030"/></properties></tile></tileset>
<group offsetx="100"><layer name="floor" offsety="20" visible="0" width="2" height="1">
<data encoding="csv">1,2147483650</data></layer></group></map>"##;
    let folder = Folder::new();
    let map = TileMap::load(folder.write("art/ice.tmx", text)).unwrap();
    let tiles: Vec<_> = map.tiles().map(|tile| (tile.layer, tile.bounds, tile.class)).collect();
    let at = |x| Rect::new(x, 20.0, 4.0, 4.0);
    assert_eq!(tiles, [("floor", at(100.0), ""), ("floor", at(104.0), "ice")]);
    let ice = map.tiles().last().unwrap();
    let values = ["glow", "code", "grip"].map(|name| ice.property(name));
    assert_eq!(values, [Some("#10203080"), Some("#80102030"), None]);
}

#[test]
fn a_map_s_objects_have_their_outlines() {
    let text = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">
<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="dot.png"/></tileset>
<objectgroup offsetx="100">
<object id="7" x="10" y="20" width="8" height="2" rotation="90"/>
<object x="10" y="20"><polygon points="0,0 6,-3 6,0"/></object>
<object x="10" y="20" gid="1"/><object x="10" y="20"><point/></object></objectgroup></map>"#;
    let folder = Folder::new();
    let objects = |text: &str| {
        let map = TileMap::load(folder.write("art/shapes.tmx", text));
        map.map(|map| map.objects().collect::<Vec<_>>())
    };
    let flat = objects(text).unwrap();
    let expected = [
        (MapShape::Rectangle, 4, Rect::new(108.0, 20.0, 2.0, 8.0)),
        (MapShape::Polygon, 3, Rect::new(110.0, 17.0, 6.0, 3.0)),
        (MapShape::Tile, 4, Rect::new(110.0, 16.0, 4.0, 4.0)),
        (MapShape::Point, 1, Rect::new(110.0, 20.0, 0.0, 0.0)),
    ];
    assert!(
        flat.iter().map(|it| (it.shape, it.points.len(), it.bounds())).eq(expected),
        "{flat:?}"
    );
    assert_eq!((flat[0].id, flat[0].rotation), (7, 90_f32.to_radians()));

    let slope = &objects(&text.replace("orthogonal", "isometric")).unwrap()[1];
    assert_eq!(slope.points[2] - slope.position, Vec2::new(3.0, 3.0));
    let damaged = objects(&text.replace("6,-3", "6;-3")).unwrap_err();
    assert_mentions(&damaged, &["shapes.tmx", "line 5", "6;-3"]);
    assert_eq!(format!("{damaged:?}"), damaged.to_string());
}

#[test]
fn every_kind_of_asset_has_a_preview_that_lists_its_files() {
    let folder = Folder::new();
    for (name, files) in
        [("art/ui.atlas", 2), ("art/map.tmx", 2), ("art/font.otf", 1), ("art/dot.png", 1)]
    {
        let preview = SceneFile::preview(folder.path(name)).unwrap();
        assert_eq!(preview.sources().len(), files, "{name}");
        let size = preview.size;
        let mut points =
            (0..size.element_product()).map(|at| UVec2::new(at % size.x, at / size.x).as_vec2());
        assert!(
            points.any(|at| preview.scene.pick(preview.camera.screen_to_world(at)).is_some()),
            "{name}"
        );
        assert_mentions(&SceneFile::load(folder.path(name)).unwrap_err(), &["not a scene file"]);
    }
    let error = SceneFile::preview(folder.write("sheet.png", b"CCZ!\0\0\0\x02\0\0\0\0\0\0\0\0"))
        .unwrap_err();
    assert_mentions(&error, &["sheet.png", "CCZ"]);
}

#[test]
fn a_file_that_cannot_be_previewed_is_described() {
    let folder = Folder::new();
    let cases: [(&[u8], &[&str]); 5] = [
        (b"", &["empty"]),
        (b"GIF89a....", &["GIF images are not supported"]),
        (b"wOF2\0\x01\0\0", &["starts with \"wOF2"]),
        (br#"{"layers": [], "tilewidth": 8}"#, &["the map", "`tileheight` is missing"]),
        (b"<GameFile/>", &["XML", "GameFile"]),
    ];
    for (bytes, parts) in cases {
        let error = SceneFile::preview(folder.write("odd.file", bytes)).unwrap_err();
        assert_mentions(&error, &["odd.file"]);
        assert_mentions(&error, parts);
    }
}

#[test]
fn an_atlas_that_starts_like_an_image_or_a_font_is_still_an_atlas() {
    let folder = Folder::new();
    for page in ["BMX.png", "P1.png", "true.png", "OTTO.png"] {
        write_page(&folder, page, 255);
        let path = folder.write("a.atlas", format!("{page}\nf\nbounds: 0,0,1,1\n"));
        assert!(SceneFile::preview(path).unwrap().scene.find("f").is_some(), "{page}");
    }
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| u8::try_from(letter).unwrap()).collect()
}

#[test]
fn an_atlas_in_latin_1_finds_its_page_and_answers_to_the_intact_names() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("décor")).unwrap();
    write_page(&folder, "décor/héros.png", 255);
    let text = "décor/héros.png\népée\nbounds: 1,0,1,1\népée_1\nbounds: 0,1,1,1\n";
    let atlas = Atlas::load(folder.write("old.atlas", latin_1(text))).unwrap();
    assert_mentions(&atlas.warnings()[0], &["old.atlas", "not UTF-8"]);
    let frame = atlas.frame("épée").unwrap();
    assert_eq!((frame.name(), reds(&frame)), ("\u{fffd}p\u{fffd}e", vec![2]));
    assert_eq!(reds(atlas.animation("épée").unwrap().frames()[0].0.image()), [3]);
    assert!(atlas.frame("epee").is_err());

    let saved = r#"{"version": 1, "size": [8, 8], "atlases": ["old.atlas"],
        "root": {"sprite": {"frame": "épée"}}}"#;
    let first = folder.load(saved).unwrap();
    for file in [folder.load(folder.saved(&first)).unwrap(), first] {
        let root = file.scene.node(file.scene.root()).unwrap();
        let Some(Drawable::Sprite(sprite)) = root.drawable() else { panic!("no sprite") };
        assert_eq!(reds(sprite.image()), [2]);
        assert_mentions(&file.warnings()[0], &["old.atlas", "not UTF-8"]);
    }
}

#[test]
fn frames_that_differ_only_in_a_lost_letter_give_a_warning() {
    let folder = Folder::new();
    let text = "dot.png\nhé\nbounds: 0,0,1,1\nhè\nbounds: 0,0,2,2\n";
    let atlas = Atlas::load(folder.write("art/old.atlas", latin_1(text))).unwrap();
    assert_mentions(&atlas.warnings()[1], &["old.atlas", "several frames", "h\u{fffd}"]);
}

#[test]
fn every_other_kind_of_asset_loads_from_latin_1_with_a_warning() {
    let folder = Folder::new();
    write_page(&folder, "é.png", 255);
    let font =
        "info face=é size=8\npage file=é.png\nchar id=65 x=0 y=0 width=1 height=1 xadvance=2";
    let font = Font::load(folder.write("old.fnt", latin_1(font))).unwrap();
    assert_eq!(font.characters(), ['A']);
    assert_mentions(&font.warnings()[0], &["old.fnt", "not UTF-8"]);

    let emitter = "<plist><dict><key>maxParticles</key><real>9</real><key>particleLifespan</key>
        <real>1</real><key>textureFileName</key><string>é.png</string></dict></plist>";
    let emitter = Emitter::load(folder.write("old.plist", latin_1(emitter))).unwrap();
    assert_mentions(&emitter.warnings()[0], &["old.plist", "not UTF-8"]);
    assert_eq!(reds(&emitter.image.unwrap()), [1, 2, 3, 4, 5, 6]);

    let tileset = r#"<tileset tilewidth="2" tileheight="3"><image source="é.png"/></tileset>"#;
    folder.write("old.tsx", latin_1(tileset));
    let map = r#"<map width="1" height="1" tilewidth="2" tileheight="3"><tileset source="old.tsx"/>
        <layer name="pré"><data encoding="csv">1</data></layer></map>"#;
    folder.write("old.tmx", latin_1(map));
    let scene = r#"{"version": 1, "size": [8, 8], "camera": {"follow": {"node": "pré"}},
        "root": {"tile_map": {"file": "old.tmx"}}}"#;
    let file = folder.load(scene).unwrap();
    assert_mentions(&folder.saved(&file), &["\"follow\": {\"node\": \"pr\u{fffd}\"}"]);
    assert_mentions(&file.warnings()[0], &["old.tmx", "not UTF-8"]);
    assert_mentions(&file.warnings()[1], &["old.tsx", "not UTF-8"]);
    let scene = r#"{"version": 1, "size": [8, 8], "camera": {"follow": {"node": "décor/pré"}},
        "root": {"children": [{"name": "décor", "tile_map": {"file": "old.tmx"}}]}}"#;
    assert_mentions(&folder.saved(&folder.load(scene).unwrap()), &["décor/pr\u{fffd}"]);

    let shader = Material::load(folder.write("old.wgsl", latin_1("// é\nfn"))).unwrap();
    assert_eq!(shader.wgsl(), "// \u{fffd}\nfn");
    let file = folder.load(with_root(r#"{"material": {"shader": "old.wgsl"}}"#)).unwrap();
    assert_mentions(&file.warnings()[0], &["old.wgsl", "not UTF-8"]);
}

#[test]
fn utf_16_without_a_mark_loads_if_it_is_ascii_and_is_never_misread_in_silence() {
    let folder = Folder::new();
    write_page(&folder, "page.png", 255);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let load = |frame| {
            let text = json_atlas(frame, "page.png", "");
            Atlas::load(
                folder.write("wide.json", Vec::from_iter(text.encode_utf16().flat_map(unit))),
            )
        };
        let ascii = load("f").unwrap();
        assert_eq!(reds(&ascii.frame("f").unwrap()), [0, 2, 4, 6, 0, 1, 3, 5, 0, 0, 0, 0]);
        for atlas in [ascii, load("あ").unwrap()] {
            assert_mentions(&atlas.warnings()[0], &["wide.json", "UTF-16", "misread"]);
        }
        // One byte of this letter is a quotation mark, which breaks the JSON.
        assert_mentions(&load("∀").unwrap_err(), &["wide.json", "JSON is broken", "UTF-16"]);
    }
}
