//! A version 1 scene that uses every key.

use std::path::Path;

use hitofude::{Picture, Renderer, SceneFile, Vec2};

/// Plays a second of it, and gives the share of pixels that differ from the release's picture.
fn difference_after_a_second(mut file: SceneFile, expected: &Picture) -> f32 {
    (0..60).for_each(|_| file.advance(1.0 / 60.0));
    let position = |path| Some(file.scene.node(file.scene.find(path)?)?.position().round());
    assert_eq!(position("motion/actor"), Some(Vec2::new(30.0, 0.0)));
    assert_eq!(position("motion/keyed"), Some(Vec2::new(120.0, 0.0)));
    assert_eq!(position("motion/gone"), None);

    let mut renderer = Renderer::headless().unwrap();
    let (picture, _) = renderer.capture(&mut file.scene, &file.camera, file.size).unwrap();
    assert_eq!((picture.size(), file.scene.take_warnings()), (expected.size(), vec![]));
    let pixels = picture.rgba().chunks(4).zip(expected.rgba().chunks(4));
    let differ = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 24);
    pixels.filter(differ).count() as f32 / picture.size().element_product() as f32
}

#[test]
fn every_key_opens_and_gives_the_same_picture_before_and_after_saving() {
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/scene");
    for entry in source.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    std::fs::write(folder.path().join("font.otf"), hitofude_assets::FONT).unwrap();
    let [released, saved] = ["version-1.json", "saved.json"].map(|name| folder.path().join(name));
    SceneFile::load(&released).unwrap().save(&saved).unwrap();

    let expected = Picture::load(source.join("version-1.png")).unwrap();
    for path in [released, saved] {
        let share = difference_after_a_second(SceneFile::load(&path).unwrap(), &expected);
        // Adapters differ along edges, and a later rasteriser may in glyphs.
        assert!(share < 0.003, "{share} of the pixels of {} differ", path.display());
    }
}
