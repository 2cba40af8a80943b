use glam::Vec2;
use hitofude_scene::{
    Atlas, Blend, Color, Culling, Drawable, Filter, Font, Image, Node, Rect, Scene, SceneFile,
    Text, limits,
};

use crate::folder::{Folder, assert_mentions, with_root};

/// Every key of format version 1, as it is saved. Each later release must open this file unchanged.
const VERSION_1: &str = include_str!("version-1.json");

#[test]
fn every_key_of_version_1_loads_and_is_saved_again() {
    let folder = Folder::new();
    let file = folder.load(VERSION_1).unwrap();
    assert_eq!(folder.saved(&file), VERSION_1);

    let camera = &file.camera;
    assert_eq!((camera.center(), camera.zoom()), (Vec2::new(10.0, -20.5), 1.5));
    assert_eq!((camera.rotation(), camera.culling()), (15_f32.to_radians(), Culling::X));
    assert_eq!(camera.background(), Color::rgb(0x20, 0x30, 0x40));
    let node = |path| file.scene.node(file.scene.find(path).unwrap()).unwrap();
    assert_eq!((node("勇者/0").z(), node("勇者/0").blend()), (-1, Blend::Add));
    let Some(Drawable::Sprite(sprite)) = node("勇者/0").drawable() else { panic!("no sprite") };
    assert_eq!((sprite.flip(), sprite.filter()), ([true; 2], Filter::Nearest));
    assert_eq!(sprite.region(), Rect::new(1.0, 0.0, 4.0, 2.0));
    assert_eq!(node("勇者/0").drawable().unwrap().bounds(), Rect::new(0.0, -20.0, 30.0, 20.0));
    assert_eq!((node("1").visible(), node("1").tint()), (false, Color::rgba(255, 128, 0, 192)));
}

#[test]
fn every_content_key_of_version_1_loads_and_is_saved_again() {
    let (folder, text) = (Folder::new(), include_str!("version-1-content.json"));
    assert_eq!(folder.saved(&folder.load(text).unwrap()), text);
}

#[test]
fn counts_and_seeds_may_have_a_point_and_keep_every_digit() {
    let (folder, text) = (Folder::new(), include_str!("version-1-content.json"));
    let pointed = text.replace(r#"s": 3,"#, r#"s": 3.0,"#).replace(r#"d": 7,"#, r#"d": 7.0,"#);
    assert_eq!(pointed.len(), text.len() + 4);
    assert_eq!(folder.saved(&folder.load(pointed).unwrap()), text);
    let longest = text.replace(r#"d": 7,"#, &format!(r#"d": {},"#, u64::MAX));
    assert_eq!(folder.saved(&folder.load(&longest).unwrap()), longest);
    let half = folder.load(text.replace(r#"s": 3,"#, r#"s": 0.5,"#));
    assert_mentions(&half.unwrap_err(), &["times", "0.5", "not whole"]);
}

#[test]
fn every_light_key_of_version_1_loads_and_is_saved_again() {
    let (folder, text) = (Folder::new(), include_str!("version-1-lights.json"));
    assert_eq!(folder.saved(&folder.load(text).unwrap()), text);
    let inside = text.replace(r#"4}, "samples": 163"#, r#"4, "samples": 163}"#);
    assert!(inside != text && folder.saved(&folder.load(inside).unwrap()) == text);
}

#[test]
fn saving_refuses_a_file_that_has_gone() {
    let folder = Folder::new();
    let file = folder.load(VERSION_1).unwrap();
    std::fs::remove_file(folder.path("art/dot.png")).unwrap();
    assert_mentions(
        &file.save(folder.path("out.json")).unwrap_err(),
        &["dot.png", "no longer exists"],
    );
}

#[test]
fn a_frame_that_an_earlier_atlas_shadows_is_saved_with_its_own() {
    let (folder, mut scene) = (Folder::new(), Scene::new());
    let other = folder.write("art/other.atlas", "dot.png\npanel\nbounds: 0,0,1,1\n");
    for path in [folder.path("art/ui.atlas"), other] {
        scene.add(scene.root(), Node::sprite(Atlas::load(path).unwrap().frame("panel").unwrap()));
    }
    let scene = folder.load(folder.saved(&SceneFile::new(scene, [8, 8]))).unwrap().scene;
    let width =
        |path| scene.node(scene.find(path).unwrap()).unwrap().drawable().unwrap().bounds().size().x;
    assert_eq!([width("0"), width("1")], [4.0, 1.0]);
}

#[test]
fn files_as_people_save_them_load_the_same() {
    let folder = Folder::new();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(bytes).collect()
    };
    for variant in [
        format!("\u{feff}{VERSION_1}").into_bytes(),
        VERSION_1.replace('\n', "\r\n").into_bytes(),
        VERSION_1.replace("art/", "art\\\\").into_bytes(),
        VERSION_1.replace("art/", "./art/../art/").into_bytes(),
        VERSION_1.replace("#aabbcc", "#AABBCC").into_bytes(),
        VERSION_1.replace("[640, 360]", "[640.0, 3.6e2]").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(folder.saved(&folder.load(variant).unwrap()), VERSION_1);
    }
}

#[test]
fn any_transform_survives_saving_bit_for_bit() {
    let (folder, mut scene, mut rng) = (Folder::new(), Scene::new(), fastrand::Rng::with_seed(1));
    let mut number = || (rng.f32() - 0.5) * 10_f32.powi(rng.i32(-20..20));
    for _ in 0..500 {
        let node = Node::group().at(number(), number()).with_scale([number(), number()]);
        scene.add(scene.root(), node.with_rotation(number()).with_skew([number(), number()]));
    }
    let transforms = |scene: &Scene| -> Vec<_> {
        let nodes = scene.node(scene.root()).unwrap().children().filter_map(|id| scene.node(id));
        nodes.map(|node| (node.position(), node.scale(), node.rotation(), node.skew())).collect()
    };
    let file = SceneFile::new(scene, [8, 8]);
    let loaded = folder.load(folder.saved(&file)).unwrap();
    assert_eq!(transforms(&loaded.scene), transforms(&file.scene));
}

#[test]
fn saving_elsewhere_rewrites_image_paths() {
    let folder = Folder::new();
    let file = folder.load(with_root(r#"{"sprite": {"image": "art/dot.png"}}"#)).unwrap();
    std::fs::create_dir(folder.path("levels")).unwrap();
    file.save(folder.path("levels/one.json")).unwrap();
    let text = std::fs::read_to_string(folder.path("levels/one.json")).unwrap();
    assert_mentions(&text, &["\"../art/dot.png\""]);
    SceneFile::load(folder.path("levels/one.json")).unwrap();
}

#[test]
fn nodes_nest_256_deep_and_no_deeper_both_ways() {
    let folder = Folder::new();
    let nested = |depth| {
        let leaf = r#"{"name": "leaf", "rect": {"size": [1, 1]}}"#;
        with_root(&(r#"{"children": ["#.repeat(depth - 1) + leaf + &"]}".repeat(depth - 1)))
    };
    let mut file = folder.load(nested(limits::FILE_DEPTH)).unwrap();
    let before = folder.saved(&file);
    for depth in [limits::FILE_DEPTH + 1, 100_000] {
        assert_mentions(&folder.load(nested(depth)).unwrap_err(), &["scene.json", "256 deep"]);
    }
    let leaf = file.scene.find(&("0/".repeat(limits::FILE_DEPTH - 2) + "leaf")).unwrap();
    file.scene.add(leaf, Node::group());
    assert_mentions(
        &file.save(folder.path("saved.json")).unwrap_err(),
        &["saved.json", "256 deep"],
    );
    assert_eq!(std::fs::read_to_string(folder.path("saved.json")).unwrap(), before);
}

#[test]
fn an_image_with_no_file_is_not_silently_left_out() {
    let (folder, mut scene) = (Folder::new(), Scene::new());
    let image = Image::from_rgba("generated", [1, 1], vec![255; 4]).unwrap();
    scene.add(scene.root(), Node::sprite(image).named("hero"));
    let error = SceneFile::new(scene, [8, 8]).save(folder.path("out.json")).unwrap_err();
    assert_mentions(&error, &["out.json", "/0/hero", "generated"]);
    assert!(!folder.path("out.json").exists());
}

#[test]
fn only_the_bundled_font_is_saved_without_a_file() {
    let folder = Folder::new();
    let loaded = Font::load(folder.path("art/font.otf")).unwrap();
    let saved = |font: Font| {
        let mut scene = Scene::new();
        scene.add(scene.root(), Node::new(Text::in_font(&font, "a", 9.0)));
        folder.saved(&SceneFile::new(scene, [8, 8]))
    };
    assert_mentions(&saved(loaded.clone()), &[r#""font": "art/font.otf""#]);
    let bundled_first = saved(Font::bundled().with_fallback(&loaded).unwrap());
    assert_mentions(&bundled_first, &[r#""fallbacks": ["art/font.otf"]"#]);
    assert!(!bundled_first.contains(r#""font":"#));
}
