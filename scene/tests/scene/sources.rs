//! Loading from a user's `Files`, and saving a scene that came from them.

use std::error::Error as _;
use std::io::{self, Cursor, Read};
use std::sync::mpsc;

use hitofude_scene::{
    Atlas, Drawable, Emitter, Error, Files, Font, Image, Material, Node, Picture, SceneFile,
    TileMap, limits,
};

use crate::folder::{
    Folder, assert_mentions, emitter, emitter_embedding, png, showing, texels, with_root,
};

const MAP: &str = r#"<map width="1" height="1" tilewidth="2" tileheight="2">
<tileset firstgid="1" source="..\sets\ground.tsx"/><layer><data encoding="csv">1</data></layer>
<objectgroup><object template="./things/../things/chest.tx"/></objectgroup></map>"#;

const FONT: &str = r"info face=a size=8
page file=..\pages\page.png
char id=65 x=0 y=0 width=1 height=1 xadvance=2";

const SCENE: &str = r#"{"version": 1, "size": [8, 8], "atlases": ["..\\art\\a.json"], "root": {"children": [
    {"sprite": {"frame": "second"}, "material": {"shader": "./flash.wgsl"}},
    {"sprite": {"image": "../art/../pages/page.png"}},
    {"text": {"string": "A", "font": "../art/blocks.fnt"}},
    {"particles": {"file": "../art/dust.plist"}},
    {"tile_map": {"file": "../art/map.tmx"}}]}}"#;

fn json_atlas(frame: &str, image: &str, related: &str) -> String {
    format!(
        r#"{{"frames": {{"{frame}": {{"frame": {{"x": 1, "y": 0, "w": 1, "h": 2}}}}}},
        "meta": {{"image": "{image}", "related_multi_packs": [{related}]}}}}"#
    )
}

fn page() -> Vec<u8> {
    png([2, 2], (1..=4).flat_map(|red| [red, 0, 0, 255]).collect())
}

/// Files of every kind, which name each other in every way, and some that must fail.
fn pack() -> Vec<(&'static str, Vec<u8>)> {
    let tileset =
        r#"<tileset tilewidth="2" tileheight="2"><image source="../pages/page.png"/></tileset>"#;
    let chest = r#"<template><object name="chest" width="2" height="2"/></template>"#;
    vec![
        ("pages/page.png", page()),
        ("pages/cut.png", page()[..40].into()),
        ("art/Own.webp", page()),
        ("décor/héros.png", page()),
        ("art/a.json", json_atlas("first", "../pages/page.png", r#""more\\b.json""#).into()),
        (
            "art/more/b.json",
            json_atlas("second", "../../pages/./page.png", r#""../a.json", "c""#).into(),
        ),
        ("art/case.json", json_atlas("f", "../pages/PAGE.PNG", "").into()),
        ("art/own.json", json_atlas("f", r"C:\\gone\\old.png", "").into()),
        ("art/lost.json", json_atlas("f", "gone.png", "").into()),
        ("art/cut.json", json_atlas("f", "../pages/cut.png", "").into()),
        ("outside.json", json_atlas("f", "../pages/page.png", "").into()),
        ("old.atlas", b"d\xe9cor/h\xe9ros.png\nf\nbounds: 0,0,1,1\n".into()),
        ("art/blocks.fnt", FONT.into()),
        ("art/font.otf", hitofude_assets::SYMBOLS.into()),
        ("art/dust.plist", emitter("textureFileName", r"..\pages\page.png").into()),
        ("art/map.tmx", MAP.into()),
        ("art/things/chest.tx", chest.into()),
        ("sets/ground.tsx", tileset.into()),
        ("sets/lost.tmx", MAP.into()),
        ("levels/flash.wgsl", b"// \xe9\nfn material() {}".into()),
        ("levels/one.json", SCENE.into()),
        ("levels/lost.json", with_root(r#"{"sprite": {"image": "gone.png"}}"#).into()),
    ]
}

fn embedded() -> Files {
    pack().into_iter().fold(Files::new(), |files, (name, bytes)| files.with_bytes(name, bytes))
}

/// The pack as a Windows tool might archive it: with backslashes, and with entries for folders.
fn archived() -> Files {
    let pack = pack().into_iter().map(|(name, bytes)| (name.replace('/', "\\"), bytes));
    let pack = Vec::from_iter(pack);
    let names = Vec::from_iter(pack.iter().map(|file| file.0.clone()).chain(["art/".to_owned()]));
    Files::new().with_archive(pack, names, |pack, name| {
        Ok(Box::new(&pack.iter().find(|file| file.0 == name).unwrap().1[..]))
    })
}

/// What each loader makes of one file, by `load` or by `load_from`.
fn outcomes(files: Option<&Files>, path: &str) -> Vec<String> {
    macro_rules! outcome {
        ($load:path, $load_from:path, |$it:ident| $seen:expr) => {{
            let loaded = files.map_or_else(|| $load(path), |files| $load_from(files, path));
            loaded.map_or_else(|error| format!("error: {error}"), |$it| format!("{:?}", $seen))
        }};
    }
    let scene = |it: SceneFile| {
        (it.size, it.scene.node_count(), it.warnings().to_vec(), it.sources().to_vec())
    };
    let frames = |it: &Atlas| Vec::from_iter(it.frames().map(|it| (it.clone(), texels(it))));
    vec![
        outcome!(Image::load, Image::load_from, |it| (&it, texels(&it))),
        outcome!(Picture::load, Picture::load_from, |it| it.rgba()),
        outcome!(Atlas::load, Atlas::load_from, |it| (frames(&it), it.warnings())),
        outcome!(Font::load, Font::load_from, |it| (&it, it.characters(), it.warnings())),
        outcome!(Emitter::load, Emitter::load_from, |it| (&it, it.image.as_ref().map(texels))),
        outcome!(Material::load, Material::load_from, |it| (it.name(), it.wgsl().len())),
        outcome!(TileMap::load, TileMap::load_from, |it| {
            (Vec::from_iter(it.objects()), it.tiles().count(), it.warnings())
        }),
        outcome!(SceneFile::load, SceneFile::load_from, |it| scene(it)),
        outcome!(SceneFile::preview, SceneFile::preview_from, |it| scene(it)),
    ]
}

/// Other systems word their errors differently, and may ignore case.
#[cfg(target_os = "linux")]
#[test]
fn every_loader_gives_the_same_results_warnings_and_errors_as_from_the_disk() {
    let folder = Folder::new();
    for (name, bytes) in pack() {
        let name = format!("top/{name}");
        std::fs::create_dir_all(folder.path(&name).parent().unwrap()).unwrap();
        folder.write(&name, bytes);
    }
    let (top, mut loaded) = (folder.path("top/").display().to_string(), [0; 9]);
    let sources = [embedded(), archived()];
    for name in pack().into_iter().map(|file| file.0).chain(["gone.png", "art"]) {
        let on_disk = outcomes(None, &format!("{top}{name}")).into_iter();
        let on_disk = on_disk.map(|it| it.replace(&top, "").replace(" (os error 2)", ""));
        let on_disk = Vec::from_iter(on_disk);
        for files in &sources {
            assert_eq!(outcomes(Some(files), name), on_disk, "{name}");
        }
        for (count, outcome) in loaded.iter_mut().zip(&on_disk) {
            *count += usize::from(!outcome.starts_with("error"));
        }
    }
    assert_eq!(loaded, [3, 3, 5, 2, 1, pack().len(), 1, 1, 13]);
}

#[test]
fn a_callers_path_may_have_dots_and_backslashes_and_never_reaches_the_disk() {
    let (files, folder) = (embedded(), Folder::new());
    for path in [r"art\a.json", "./art//a.json", "/art/a.json", "levels/../art/a.json"] {
        assert_eq!(Atlas::load_from(&files, path).unwrap().frames().len(), 2, "{path}");
    }
    assert_eq!(Image::load_from(&files, "pages/page.png").unwrap().path(), None);

    let on_disk = folder.path("art/dot.png");
    let atlas = format!("{}\nf\nbounds: 0,0,1,1\n", on_disk.display());
    let files = files.with_bytes("a.atlas", atlas);
    assert_mentions(&Atlas::load_from(&files, "a.atlas").unwrap_err(), &["dot.png", "not found"]);
    let Err(Error::Io { cause, .. }) = Image::load_from(&files, on_disk) else { panic!("found") };
    assert_eq!(cause.kind(), io::ErrorKind::NotFound);
}

#[test]
fn a_later_file_replaces_an_earlier_one_and_leaves_clones_alone() {
    let base = archived();
    let white = Cursor::new(png([2, 2], vec![255; 16]));
    let patched = base.clone().with_reader("./pages/page.png", white).unwrap();
    let red = |files| {
        texels(&Atlas::load_from(files, "art/a.json").unwrap().frame("first").unwrap())[0][0]
    };
    assert_eq!([red(&base), red(&patched)], [2, 255]);
}

#[test]
fn an_archive_is_asked_only_for_the_files_that_are_needed() {
    let (asked, log) = mpsc::channel();
    let files = Files::new().with_archive(page(), ["a.png", "b.png"], move |page, name| {
        asked.send(name.to_owned()).unwrap();
        Ok(Box::new(&page[..]))
    });
    Image::load_from(&files, "b.png").unwrap();
    assert_eq!(Vec::from_iter(log.try_iter()), ["b.png"]);
}

struct Unplugged;

impl Read for Unplugged {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(io::ErrorKind::BrokenPipe, "unplugged"))
    }
}

#[test]
fn a_reader_that_fails_is_named_with_its_cause() {
    let error = Files::new().with_reader("a.png", Unplugged).unwrap_err();
    assert_mentions(&error, &["a.png: unplugged"]);
    for name in ["pages/page.png", "art/more/b.json", "sets/ground.tsx", "levels/flash.wgsl"] {
        let last_part = name.rsplit('/').next().unwrap();
        let unopened = embedded().with_archive((), [name], |(), _| {
            Err(io::Error::new(io::ErrorKind::BrokenPipe, "unplugged"))
        });
        let cut_off =
            embedded().with_archive((), [name], |(), _| Ok(Box::new(b"some".chain(Unplugged))));
        for files in [unopened, cut_off] {
            let error = SceneFile::load_from(&files, "levels/one.json").unwrap_err();
            assert_mentions(&error, &["levels/one.json", &format!("{last_part}: unplugged")]);
            let cause = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
            assert_eq!(cause.kind(), io::ErrorKind::BrokenPipe);
        }
    }
}

#[test]
fn a_file_over_the_limit_is_refused_even_if_it_never_ends() {
    let error = Files::new().with_reader("stream", io::repeat(0)).unwrap_err();
    assert_mentions(&error, &["stream", "the limit is 512 MiB"]);
    let name = "pages/page.png";
    for files in [
        embedded().with_archive((), [name], |(), _| Ok(Box::new(io::repeat(0)))),
        embedded().with_bytes(name, vec![0; limits::FILE_BYTES as usize + 1]),
    ] {
        let error = Atlas::load_from(&files, "art/a.json").unwrap_err();
        assert_mentions(&error, &["art/a.json", name, "the limit is 512 MiB"]);
    }
    assert!(Files::new().with_reader("most", io::repeat(0).take(limits::FILE_BYTES)).is_ok());
}

#[test]
fn images_with_too_many_pixels_in_all_are_refused_from_their_headers() {
    let mut header = Vec::new();
    let mut writer = png::Encoder::new(&mut header, 8192, 8192).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
    drop(writer);
    let names = Vec::from_iter((0..9).map(|number| format!("{number}.png")));
    let nodes = names.iter().map(|name| format!(r#"{{"sprite": {{"image": "{name}"}}}}"#));
    let scene = with_root(&format!(r#"{{"children": [{}]}}"#, Vec::from_iter(nodes).join(",")));
    let files = Files::new().with_archive(header, names, |header, _| Ok(Box::new(&header[..])));
    let error = SceneFile::load_from(&files.with_bytes("a.json", scene), "a.json").unwrap_err();
    assert_mentions(&error, &["a.json", "pixels in all"]);
}

fn encoded(file: &SceneFile, files: &Files, path: &str) -> String {
    String::from_utf8(file.encode(files, path).unwrap()).unwrap()
}

#[test]
fn a_scene_is_encoded_with_names_that_load_from_any_folder_of_its_files() {
    let files = archived();
    let file = SceneFile::load_from(&files, "levels/one.json").unwrap();
    let first = encoded(&file, &files, "levels/one.json");
    let names = [r#""../art/a.json""#, r#""flash.wgsl""#, r#""../pages/page.png""#];
    assert_mentions(&first, &names);
    for path in ["top.json", r"new\deep\two.json", "art/three.json"] {
        // Other `Files` with the same names stand for a later run of the program.
        let later = embedded().with_bytes(path, encoded(&file, &files, path));
        let loaded = SceneFile::load_from(&later, path).unwrap();
        assert_eq!(encoded(&loaded, &later, "levels/one.json"), first, "{path}");
    }
    assert_mentions(&file.encode(&files, "../up.json").unwrap_err(), &["../up.json", "above"]);
}

#[test]
fn an_emitter_with_an_embedded_texture_is_encoded_by_its_files_name() {
    let files = Files::new().with_bytes("art/dust.plist", emitter_embedding(&page()));
    let mut emitter = Emitter::load_from(&files, "art/dust.plist").unwrap();
    emitter.rate = 3.0;
    let text = encoded(&showing(Node::new(emitter)), &files, "a");
    assert_mentions(&text, &[r#"{"file": "art/dust.plist", "rate": 3}"#]);
    let scene = SceneFile::load_from(&files.with_bytes("a", text), "a").unwrap().scene;
    let drawable = scene.node(scene.find("0").unwrap()).unwrap().drawable();
    assert!(matches!(drawable, Some(Drawable::Particles(it)) if it.emitter().image.is_some()));
}

#[test]
fn an_asset_is_never_saved_as_the_name_of_another_file() {
    let (files, folder, name) = (embedded(), Folder::new(), "pages/page.png");
    let showing = |image| showing(Node::sprite(image));
    let file = showing(Image::load_from(&files, name).unwrap());
    let error = file.save(folder.path("out.json")).unwrap_err();
    assert_mentions(&error, &["out.json", name, "SceneFile::encode"]);
    assert!(!folder.path("out.json").exists());
    for other in [Files::new(), embedded(), files.clone().with_bytes(name, "changed")] {
        assert_mentions(&file.encode(&other, "a.json").unwrap_err(), &[name, "other `Files`"]);
    }
    let from_disk = showing(Image::load(folder.path("art/dot.png")).unwrap());
    assert_mentions(&from_disk.encode(&files, "a.json").unwrap_err(), &["dot.png", "the disk"]);
}
