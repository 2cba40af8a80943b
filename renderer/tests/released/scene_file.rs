//! A version 1 scene that uses every key: its values over time, and its picture.

use std::path::Path;

use hitofude::{Picture, Rect, Renderer, SceneFile, Target, Vec2};

use crate::values::{agree, describe};

/// The picture is drawn this many times as large and then averaged, since adapters differ along edges.
const FINE: u32 = 4;

/// Where the two emitters are. Which particles a seed gives is not promised, but the same seed and
/// steps must give the same ones.
const EMITTERS: [Rect; 2] =
    [Rect::new(154.0, 100.0, 46.0, 46.0), Rect::new(218.0, 116.0, 22.0, 12.0)];

/// The levels by which a pixel may differ: more in the outline font's label, whose rasteriser may change.
fn tolerance(pixel: Vec2) -> u8 {
    if EMITTERS.iter().any(|area| area.contains(pixel)) {
        return u8::MAX;
    }
    if Rect::new(16.0, 64.0, 42.0, 52.0).contains(pixel) { 110 } else { 40 }
}

/// Plays it, and gives each line of its description when that first appears or goes.
fn values(mut file: SceneFile) -> Vec<String> {
    let (mut all, mut before) = (vec![format!("size {}", file.size)], Vec::new());
    for steps in [0, 5, 11, 11, 14, 19, 215] {
        (0..steps).for_each(|_| file.advance(1.0 / 60.0));
        let mut now = Vec::new();
        describe("main", &file.scene, &file.camera, &mut now);
        all.push(format!("at {:.2} s there are {} lines", file.scene.seconds(), now.len()));
        let is_new = |line: &&String| !before.iter().any(|known: &String| agree(line, known));
        all.extend(now.iter().filter(is_new).cloned());
        before = now;
    }
    all
}

fn picture_after_a_second(mut file: SceneFile, renderer: &mut Renderer) -> Picture {
    (0..60).for_each(|_| file.advance(1.0 / 60.0));
    let texture = renderer.create_texture(file.size * FINE).unwrap();
    let view = texture.create_view(&Default::default());
    let target = Target::new(&view).with_letterbox(file.size.as_vec2());
    renderer.render(&mut file.scene, &file.camera, &target).unwrap();
    assert_eq!(file.scene.take_warnings(), []);
    let fine = renderer.read_texture(&texture).unwrap();
    let mean = |at: u32| {
        let (x, y, channel) = (at / 4 % file.size.x * FINE, at / 4 / file.size.x * FINE, at % 4);
        let part = |part| fine.pixel(x + part % FINE, y + part / FINE).unwrap().to_array();
        let sum: u32 = (0..FINE * FINE).map(|at| u32::from(part(at)[channel as usize])).sum();
        (sum / (FINE * FINE)) as u8
    };
    Picture::new(file.size, (0..file.size.element_product() * 4).map(mean).collect()).unwrap()
}

fn pixels_in(picture: &Picture, area: Rect) -> Vec<[u8; 4]> {
    let (min, max) = (area.min.as_uvec2(), area.max.as_uvec2());
    let places = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y)));
    places.map(|(x, y)| picture.pixel(x, y).unwrap().to_array()).collect()
}

#[test]
fn every_key_gives_the_same_values_and_picture_before_and_after_saving() {
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/scene");
    for entry in source.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    std::fs::write(folder.path().join("font.otf"), hitofude_assets::FONT).unwrap();
    let [released, saved] = ["version-1.json", "saved.json"].map(|name| folder.path().join(name));
    SceneFile::load(&released).unwrap().save(&saved).unwrap();

    let mut renderer = Renderer::headless().unwrap();
    let lines = std::fs::read_to_string(source.join("version-1.txt")).unwrap();
    let expected = Picture::load(source.join("version-1.png")).unwrap();
    let mut particles = Vec::new();
    for path in [released, saved] {
        let found = values(SceneFile::load(&path).unwrap());
        for (found, line) in found.iter().zip(lines.lines()) {
            assert!(agree(found, line), "{} gives\n{found}\nand not\n{line}", path.display());
        }
        assert_eq!(found.len(), lines.lines().count());

        let picture = picture_after_a_second(SceneFile::load(&path).unwrap(), &mut renderer);
        let pixels = picture.rgba().chunks(4).zip(expected.rgba().chunks(4));
        let differ = |&(at, (a, b)): &(u32, (&[u8], &[u8]))| {
            let width = picture.size().x;
            let most = tolerance(Vec2::new((at % width) as f32, (at / width) as f32));
            a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > most)
        };
        let count = (0..).zip(pixels).filter(differ).count();
        assert!(count <= 4, "{count} pixels of {} differ", path.display());
        particles.push(EMITTERS.map(|area| pixels_in(&picture, area)));
    }
    assert!(particles[0] == particles[1], "the same seed and steps gave other particles");
    for pixels in &particles[0] {
        let is_bright = |pixel: &&[u8; 4]| pixel[0].max(pixel[1]) > 100;
        assert!(pixels.iter().filter(is_bright).count() >= 8, "an emitter shows no particles");
    }
}
