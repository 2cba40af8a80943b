//! What is drawn after the files of images, atlases and maps have changed.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use hitofude::{Atlas, Color, Filter, Image, Material, Node, Picture, Tile, TileMap};
use hitofude_scene::sync::FileWatcher;

use crate::canvas::{BLUE, Canvas, GREEN, RED};

/// A folder of assets, and a canvas of 16 × 8 that follows them.
struct Studio {
    folder: tempfile::TempDir,
    canvas: Canvas,
    watcher: Option<FileWatcher>,
    saves: u64,
}

impl Studio {
    fn new() -> Self {
        let mut canvas = Canvas::new(16, 8);
        canvas.scene.set_default_filter(Filter::Nearest);
        Self { folder: tempfile::tempdir().unwrap(), canvas, watcher: None, saves: 0 }
    }

    /// Each save gets a time of its own, however coarse the file system's clock is.
    fn save(&mut self, name: &str, write: impl FnOnce(&PathBuf)) -> PathBuf {
        let path = self.folder.path().join(name);
        write(&path);
        self.saves += 1;
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 10 * self.saves);
        std::fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        path
    }

    fn save_text(&mut self, name: &str, text: &str) -> PathBuf {
        self.save(name, |path| std::fs::write(path, text).unwrap())
    }

    /// Saves `sheet.png` as a row of squares of 8 × 8.
    fn save_sheet(&mut self, colors: &[Color]) -> PathBuf {
        self.save_squares("sheet.png", colors)
    }

    fn save_squares(&mut self, name: &str, colors: &[Color]) -> PathBuf {
        let row = Vec::from_iter(colors.iter().flat_map(|it| it.to_array().repeat(8)));
        let picture = Picture::new([8 * colors.len() as u32, 8], row.repeat(8)).unwrap();
        self.save(name, |path| picture.save_png(path).unwrap())
    }

    /// Reloads. Returns the colours of the canvas's two halves, and the complaints.
    fn look(&mut self) -> ([Color; 2], String) {
        let outcomes =
            self.watcher.get_or_insert_default().update(&mut self.canvas.scene, true, &|_| Ok(()));
        let picture = self.canvas.draw();
        let complaints = outcomes.into_iter().filter_map(Result::err).map(|it| it.to_string());
        ([4, 12].map(|x| picture.pixel(x, 4).unwrap()), complaints.collect())
    }

    #[track_caller]
    fn assert_shows(&mut self, colors: [Color; 2]) {
        assert_eq!(self.look(), (colors, String::new()));
    }

    #[track_caller]
    fn assert_keeps(&mut self, colors: [Color; 2], cause: &str) {
        let (shown, complaints) = self.look();
        assert!(shown == colors && complaints.contains(cause), "{shown:?}: {complaints}");
        self.assert_shows(colors);
    }
}

#[test]
fn an_image_follows_its_file_even_from_blank_or_to_another_size() {
    let mut studio = Studio::new();
    let image = Image::load(studio.save_sheet(&[Color::TRANSPARENT])).unwrap();
    studio.canvas.add(Node::sprite(&image).at(4.0, 4.0));
    studio.assert_shows([Color::BLACK; 2]);
    for color in [RED, GREEN] {
        studio.save_sheet(&[color]);
        studio.assert_shows([color, Color::BLACK]);
    }
    studio.save_text("sheet.png", "half saved");
    studio.assert_keeps([GREEN, Color::BLACK], "sheet.png");
    studio.save_sheet(&[RED, BLUE, RED]);
    studio.assert_shows([BLUE, RED]);
    studio.save_sheet(&[RED, GREEN, BLUE]);
    studio.assert_shows([GREEN, BLUE]);
}

#[test]
fn frames_follow_their_page_and_their_atlas() {
    let mut studio = Studio::new();
    studio.save_sheet(&[RED, GREEN]);
    let frames =
        |a: u32, b: u32| format!("sheet.png\na\nbounds: {a}, 0, 8, 8\nb\nbounds: {b}, 0, 8, 8\n");
    let atlas = Atlas::load(studio.save_text("sheet.atlas", &frames(0, 8))).unwrap();
    studio.canvas.add(Node::sprite(atlas.frame("a").unwrap()).at(4.0, 4.0));
    studio.assert_shows([RED, Color::BLACK]);
    studio.save_sheet(&[RED, BLUE]);
    studio.assert_shows([RED, Color::BLACK]);
    studio.canvas.add(Node::sprite(atlas.frame("b").unwrap()).at(12.0, 4.0));
    studio.assert_shows([RED, BLUE]);
    studio.save_text("sheet.atlas", &frames(8, 0));
    studio.assert_shows([BLUE, RED]);
    studio.save_text("sheet.atlas", "sheet.png\na\nbounds: 8, 0, 8, 8\n");
    studio.assert_keeps([BLUE, RED], "\"b\"");
}

#[test]
fn a_layer_follows_its_map_and_its_sheet_until_the_game_edits_it() {
    let mut studio = Studio::new();
    studio.save_sheet(&[RED, GREEN]);
    let map = |data: &str| {
        let tileset = r#"<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="sheet.png" width="16" height="8"/></tileset>"#;
        let layer = format!(
            r#"<layer name="floor" width="2" height="1"><data encoding="csv">{data}</data></layer>"#
        );
        format!(
            r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">{tileset}{layer}</map>"#
        )
    };
    let loaded = TileMap::load(studio.save_text("map.tmx", &map("1,2"))).unwrap();
    let floor = studio.canvas.add(Node::new(loaded.layer("floor").unwrap()));
    studio.assert_shows([RED, GREEN]);
    studio.save_sheet(&[RED, BLUE]);
    studio.assert_shows([RED, BLUE]);
    studio.save_text("map.tmx", &map("2,1"));
    studio.assert_shows([BLUE, RED]);
    studio.save_text("map.tmx", "<map");
    studio.assert_keeps([BLUE, RED], "map.tmx");
    studio.canvas.scene.node_mut(floor).set_tile([0, 0], Tile::new(0));
    studio.save_text("map.tmx", &map("2,2"));
    studio.assert_keeps([RED, RED], "edited");
    studio.save_sheet(&[GREEN, BLUE]);
    studio.assert_shows([GREEN, GREEN]);
}

#[test]
fn an_emissive_map_follows_its_file_and_outlasts_a_change_of_size() {
    let mut studio = Studio::new();
    let [image, glow] =
        [studio.save_sheet(&[Color::BLACK]), studio.save_squares("glow.png", &[RED])]
            .map(|it| Image::load(it).unwrap());
    studio.canvas.add(Node::sprite(image.with_emissive_map(&glow).unwrap()).at(4.0, 4.0));
    studio.assert_shows([RED, Color::BLACK]);
    for color in [GREEN, BLUE] {
        studio.save_squares("glow.png", &[color]);
        studio.assert_shows([color, Color::BLACK]);
    }
    studio.save_sheet(&[Color::BLACK; 3]);
    studio.assert_keeps([BLUE, Color::BLACK], "its maps");
    studio.save_squares("glow.png", &[BLUE, RED, GREEN]);
    studio.assert_shows([RED, GREEN]);
}

#[test]
fn a_game_that_sets_its_old_assets_in_each_update_gets_the_last_good_ones() {
    let mut studio = Studio::new();
    let shader = |body| format!("fn material(in: Fragment) -> vec4f {{ return {body}; }}");
    let image = Image::load(studio.save_sheet(&[RED])).unwrap();
    let material = Material::load(studio.save_text("look.wgsl", &shader("in.color"))).unwrap();
    let node = studio.canvas.add(Node::sprite(&image).with_material(material.clone()).at(4.0, 4.0));
    studio.assert_shows([RED, Color::BLACK]);
    studio.save_sheet(&[RED; 3]);
    for body in ["in.color.grba", "oops"] {
        studio.save_text("look.wgsl", &shader(body));
        let (watcher, scene) = (studio.watcher.as_mut().unwrap(), &mut studio.canvas.scene);
        for looks in [true, false] {
            scene.node_mut(node).set_image(&image).set_material(material.clone());
            watcher.update(scene, looks, &|it| {
                if it.wgsl().contains("oops") { Err(String::new()) } else { Ok(()) }
            });
        }
        assert_eq!(studio.canvas.draw().pixel(12, 4), Some(GREEN));
    }
}
