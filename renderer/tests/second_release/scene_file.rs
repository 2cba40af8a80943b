//! A scene with every key that this release added: its pictures, and the values that no picture shows.

use std::path::Path;

use hitofude::{Drawable, Picture, Renderer, SceneFile, Target};

/// The picture is drawn this many times as large and then averaged, since adapters differ along edges.
const FINE: u32 = 4;

/// Text lies below this row. Its rasteriser may change, so its pixels may differ more.
const TEXT_TOP: u32 = 256;

fn picture(file: &mut SceneFile, renderer: &mut Renderer) -> Picture {
    let texture = renderer.create_texture(file.size * FINE).unwrap();
    let view = texture.create_view(&Default::default());
    let target = Target::new(&view).with_letterbox(file.size.as_vec2());
    renderer.render(&mut file.scene, &file.camera, &target).unwrap();
    assert_eq!(file.scene.take_warnings(), []);
    let (fine, size) = (renderer.read_texture(&texture).unwrap(), file.size);
    let mean = |at: u32| {
        let (x, y, channel) = (at / 4 % size.x * FINE, at / 4 / size.x * FINE, at % 4);
        let part = |part| fine.pixel(x + part % FINE, y + part / FINE).unwrap().to_array();
        let sum: u32 = (0..FINE * FINE).map(|at| u32::from(part(at)[channel as usize])).sum();
        (sum / (FINE * FINE)) as u8
    };
    Picture::new(size, (0..size.element_product() * 4).map(mean).collect()).unwrap()
}

fn assert_alike(found: &Picture, expected: &Path) {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(expected.file_name().unwrap());
    found.save_png(&kept).unwrap();
    let wanted = Picture::load(expected).unwrap();
    let differ = |&(at, (a, b)): &(u32, (&[u8], &[u8]))| {
        let most = if at / found.size().x >= TEXT_TOP { 110 } else { 40 };
        a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > most)
    };
    let pixels = found.rgba().chunks(4).zip(wanted.rgba().chunks(4));
    let count = (0..).zip(pixels).filter(differ).count();
    assert!(count <= 8, "{count} pixels of {} differ from {}", kept.display(), expected.display());
}

fn assert_unseen_values(file: &SceneFile) {
    let node = |name| file.scene.node(file.scene.find(name).unwrap()).unwrap();
    assert!(!node("flashing").pickable() && node("scrolling").pickable());
    assert_eq!(node("cave").tile_shadows(), Some(2.0));
    let Some(Drawable::TileLayer(cave)) = node("cave").drawable() else { panic!("no tiles") };
    assert_eq!([[-2, -1], [-1, -1]].map(|cell| cave.is_solid(cell)), [true, false]);
    assert!(cave.clone().paint([9, 9], "rock").is_ok());
    let Some(Drawable::Text(text)) = node("spans").drawable() else { panic!("no text") };
    assert_eq!((text.spans()[1].link(), text.spans()[1].has_tag("wave")), (Some("dragon"), true));
}

#[test]
fn every_new_key_gives_the_same_values_and_picture_before_and_after_saving() {
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/second_release/scene");
    for entry in source.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    std::fs::write(folder.path().join("font.otf"), hitofude_assets::FONT).unwrap();
    let [released, saved] = ["scene.json", "saved.json"].map(|name| folder.path().join(name));
    SceneFile::load(&released).unwrap().save(&saved).unwrap();

    let mut renderer = Renderer::headless().unwrap();
    for path in [released, saved] {
        let mut file = SceneFile::load(&path).unwrap();
        assert_unseen_values(&file);
        let pictures = [("early.png", 27), ("late.png", 50)].map(|(name, steps)| {
            (0..steps).for_each(|_| file.advance(1.0 / 60.0));
            (picture(&mut file, &mut renderer), source.join(name))
        });
        pictures.iter().for_each(|(found, expected)| assert_alike(found, expected));
    }
}
