//! The filter that an atlas names, as the default of whatever shows its frames.

use hitofude_scene::Filter::{self, Linear, Nearest};
use hitofude_scene::motion::{Animation, animate};
use hitofude_scene::{Atlas, Color, Emitter, Image, Mesh, NineSlice, Node, SceneFile, Sprite};

use crate::drawn::textures;
use crate::folder::{Folder, showing};

const ATLAS: &str = "dot.png\nfilter: Nearest, Nearest\nsharp\nbounds: 0,0,4,4\n
dot.png\nfilter: Linear, Linear\nsmooth\nbounds: 0,0,4,4\n";

fn sharp_and_smooth(folder: &Folder) -> [Image; 2] {
    let atlas = Atlas::load(folder.write("art/two.atlas", ATLAS)).unwrap();
    ["sharp", "smooth"].map(|name| atlas.frame(name).unwrap())
}

fn triangle() -> Mesh {
    Mesh::polygon([[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]], Color::WHITE).unwrap()
}

/// A node of each kind that has a filter of its own.
fn nodes(image: &Image, filter: Option<Filter>) -> [Node; 3] {
    let filter = || filter.into_iter();
    [
        Node::new(filter().fold(Sprite::new(image), Sprite::with_filter)),
        Node::new(filter().fold(NineSlice::new(image, [9.0, 9.0]), NineSlice::with_filter)),
        Node::new(filter().fold(triangle().with_image(image), Mesh::with_filter)),
    ]
}

/// The one filter that the scene is drawn with.
fn drawn(file: &SceneFile) -> Filter {
    let textures = textures(&file.scene);
    assert!(textures.iter().all(|it| it.1 == textures[0].1));
    textures[0].1
}

#[test]
fn a_frames_filter_holds_unless_one_is_set_and_both_survive_saving() {
    let folder = Folder::new();
    let [sharp, smooth] = sharp_and_smooth(&folder);
    for (image, default) in [(&sharp, Nearest), (&smooth, Linear)] {
        for set in [None, Some(Linear), Some(Nearest)] {
            for file in nodes(image, set).map(showing) {
                let text = folder.saved(&file);
                assert_eq!(text.contains("filter"), set.is_some(), "{text}");
                let filters = [file, folder.load(&text).unwrap()].map(|file| drawn(&file));
                assert_eq!(filters, [set.unwrap_or(default); 2], "{text}");
            }
        }
    }
}

#[test]
fn a_new_image_brings_its_filter_unless_one_is_set() {
    let folder = Folder::new();
    let [sharp, smooth] = sharp_and_smooth(&folder);
    for (from, to, default) in [(&sharp, &smooth, Linear), (&smooth, &sharp, Nearest)] {
        for set in [None, Some(Linear), Some(Nearest)] {
            for mut file in nodes(from, set).map(showing) {
                let node = file.scene.find("0").unwrap();
                file.scene.node_mut(node).set_image(to);
                assert_eq!(drawn(&file), set.unwrap_or(default));
            }
        }
    }
}

#[test]
fn an_animation_is_drawn_the_same_before_and_after_saving() {
    let folder = Folder::new();
    let [sharp, smooth] = sharp_and_smooth(&folder);
    let unset = nodes(&smooth, None).into_iter().chain([Node::group(), Node::new(triangle())]);
    let set = nodes(&smooth, Some(Linear)).into_iter();
    let set = set.chain([Node::new(triangle().with_filter(Linear))]);
    for (node, second) in unset.map(|it| (it, Nearest)).chain(set.map(|it| (it, Linear))) {
        let mut file = showing(node);
        let node = file.scene.find("0").unwrap();
        file.scene.run(node, animate(&Animation::new([&smooth, &sharp, &smooth], 1.0)));
        for mut file in [folder.load(folder.saved(&file)).unwrap(), file] {
            let filters = [0.5, 1.0, 1.0].map(|seconds| {
                file.advance(seconds);
                drawn(&file)
            });
            assert_eq!(filters, [Linear, second, Linear]);
        }
    }
}

#[test]
fn particles_take_their_frames_filter() {
    let filters = sharp_and_smooth(&Folder::new()).map(|image| {
        let mut emitter = Emitter::default();
        emitter.image = Some(image);
        let mut file = showing(Node::new(emitter));
        file.advance(0.5);
        drawn(&file)
    });
    assert_eq!(filters, [Nearest, Linear]);
}
