//! Layers, effects and the maps of images, without a renderer.

use hitofude_scene::motion::{backdrop_parameter_to, layer_parameter_to, parameter_to};
use hitofude_scene::{Color, EditableImage, Effect, Image, Material, Node, Picture, Scene, limits};

use crate::folder::{Folder, assert_mentions, showing, with_root};

fn blank(name: &str, [width, height]: [u32; 2]) -> Image {
    Image::from_rgba(name, [width, height], vec![255; 4 * (width * height) as usize]).unwrap()
}

#[test]
fn every_layer_key_of_version_1_loads_and_is_saved_again() {
    let (folder, text) = (Folder::new(), include_str!("version-1-layers.json"));
    Picture::new([4, 2], vec![255; 32]).unwrap().save_png(folder.path("art/table.png")).unwrap();
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&folder.saved(&folder.load(text).unwrap())), json(text));
}

#[test]
fn a_named_animation_takes_its_maps_from_a_sheet() {
    let root = r#"{"sprite": {"frame": "walk_1"}, "actions": [{"animation": "walk", "normal_map": "art/dot.png"}]}"#;
    let folder = Folder::new();
    let file = folder.load(format!(
        r#"{{"version": 1, "size": [8, 8], "atlases": ["art/ui.atlas"], "root": {root}}}"#
    ));
    assert_eq!(folder.saved(&file.unwrap()).matches("normal_map").count(), 3);
}

#[test]
fn a_bad_layer_effect_or_map_is_named_with_its_fault() {
    let folder = Folder::new();
    let effects = |list: &str| format!(r#"{{"layer": {{"effects": [{list}]}}}}"#);
    let nested = (0..limits::LAYER_DEPTH).fold(r#"{"layer": {}}"#.to_owned(), |inner, _| {
        format!(r#"{{"layer": {{}}, "children": [{inner}]}}"#)
    });
    let cases = [
        (effects("{}"), &["effect 0", "`blur`"][..]),
        (effects(r#"{"blur": 1}, {"blur": -1}"#), &["effect 1", "negative"]),
        (effects(r#"{"blur": 1, "pixelate": 2}"#), &["`blur`", "`pixelate`"]),
        (effects(r#"{"blurr": 1}"#), &["blurr"]),
        (effects(r#"{"shadow": {"offset": [0, 1e9]}}"#), &["`offset`", "4096"]),
        (effects(r#"{"wipe": {"progress": 2}}"#), &["progress"]),
        (effects(r#"{"lookup": {"image": "art/dot.png"}}"#), &["dot.png", "8 × 4"]),
        (effects(&[r#"{"blur": 1}"#; 17].join(",")), &["17 effects", "16"]),
        (nested, &["layers nest", "16"]),
        (r#"{"backdrop": [{"blur": 1}]}"#.into(), &["`backdrop`", "`rect`"]),
        (r#"{"sprite": {"image": "art/dot.png", "normal_map": "gone.png"}}"#.into(), &["gone.png"]),
        (r#"{"light": {"range": 9, "height": -1}}"#.into(), &["`height`", "negative"]),
    ];
    for (root, words) in cases {
        assert_mentions(&folder.load(with_root(&root)).unwrap_err(), words);
    }
}

#[test]
fn a_number_that_an_ease_carried_out_of_range_is_saved_so_that_it_loads() {
    let folder = Folder::new();
    let saved = folder.saved(&showing(
        Node::group().with_layer([Effect::blur(-0.5), Effect::dissolve(1.2, 1.0)]),
    ));
    assert_eq!(folder.saved(&folder.load(&saved).unwrap()), saved);
}

#[test]
fn actions_change_the_parameters_of_effects_and_materials() {
    let long = "a_name_that_is_longer_than_a_property_keeps";
    let node = Node::rect([4.0, 4.0], Color::TRANSPARENT)
        .with_layer([Effect::outline(1.0, Color::BLACK)])
        .with_backdrop([Effect::blur(0.0)])
        .with_material(Material::new("own", "").with_parameter(long, [0.0, 2.0]));
    let mut scene = Scene::new();
    let id = scene.add(scene.root(), node);
    for action in [
        layer_parameter_to(2.0, 0, "color", Color::rgb(200, 0, 0)),
        backdrop_parameter_to(2.0, 0, "blur", 8.0),
        parameter_to(2.0, long, [4.0, 0.0]),
    ] {
        scene.run(id, action);
    }
    scene.advance(1.0);
    let node = scene.node(id).unwrap();
    assert_eq!(node.layer().unwrap(), [Effect::outline(1.0, Color::rgb(100, 0, 0))]);
    assert_eq!(node.backdrop(), [Effect::blur(4.0)]);
    assert_eq!(Vec::from_iter(node.material().unwrap().parameters()), [(long, [2.0, 1.0].into())]);
}

#[test]
fn a_parameter_that_does_not_exist_gives_a_warning_and_changes_nothing() {
    let (mut scene, material) = (Scene::new(), Material::new("own", "").with_parameter("by", 1.0));
    let id = scene.add(
        scene.root(),
        Node::group().with_layer([Effect::blur(1.0)]).with_material(material.clone()),
    );
    scene
        .node_mut(id)
        .set_parameter("bye", 2.0)
        .set_layer_parameter(0, "blur", Color::WHITE)
        .set_backdrop_parameter(3, "blur", 1.0);
    let warnings = Vec::from_iter(scene.take_warnings().iter().map(ToString::to_string));
    assert!(
        warnings
            .iter()
            .zip(["\"bye\"", "no colour", "effect 3 of its backdrop"])
            .filter(|(it, word)| it.contains(word))
            .count()
            == 3,
        "{warnings:?}"
    );
    let node = scene.node(id).unwrap();
    assert_eq!((node.material(), node.layer()), (Some(&material), Some(&[Effect::blur(1.0)][..])));
}

#[test]
fn a_map_must_have_the_size_of_an_image_that_does_not_change() {
    let wall = blank("wall", [4, 4]);
    assert_mentions(
        &wall.with_normal_map(&blank("bumps", [4, 8])).unwrap_err(),
        &["bumps", "wall", "4 × 8", "4 × 4"],
    );
    let canvas = EditableImage::new("canvas", [4, 4]).unwrap();
    assert_mentions(
        &wall.with_emissive_map(canvas.image()).unwrap_err(),
        &["canvas", "can change"],
    );
    let mapped = wall.with_emissive_map(&wall).unwrap();
    assert_eq!(
        (mapped.normal_map(), mapped.emissive_map(), wall.emissive_map()),
        (None, Some(&wall), None)
    );
}

#[test]
fn long_names_that_start_alike_animate_their_own_parameters() {
    use hitofude_scene::{Material, Parameter};
    let names = ["outline_glow_strength_red", "outline_glow_strength_second"];
    let material =
        names.iter().fold(Material::new("glow", ""), |it, name| it.with_parameter(name, 0.0));
    let mut scene = Scene::new();
    let node =
        scene.add(scene.root(), Node::rect([1.0, 1.0], Color::WHITE).with_material(material));
    scene.run(node, hitofude_scene::motion::parameter_to(1.0, names[1], 2.0));
    scene.advance(0.5);
    let values = Vec::from_iter(scene.node(node).unwrap().material().unwrap().parameters());
    assert_eq!(values, [(names[0], Parameter::Number(0.0)), (names[1], Parameter::Number(1.0))]);
}
