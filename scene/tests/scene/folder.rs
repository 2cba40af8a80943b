//! A temporary folder of scene files and images.

use std::path::PathBuf;

use hitofude_scene::{Error, Picture, SceneFile};

const ATLAS: &str = "dot.png
panel\nbounds: 0,0,4,4\nsplit: 1,2,0,1
walk\nbounds: 4,0,2,2\nindex: 10
walk\nbounds: 4,2,2,2\nindex: 1
walk\nbounds: 6,0,2,2\nindex: 2
";

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="4" tileheight="4">
<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="dot.png"/></tileset>
<layer name="ground" width="2" height="1" opacity="0.5"><data encoding="csv">0,2</data></layer>
<objectgroup name="marks" offsetx="10"><object name="spawn" x="1" y="2"/></objectgroup></map>"#;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// Holds `art/dot.png`, which is 8 × 4 and opaque, and an atlas, a map, a font and a shader.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.path("art")).unwrap();
        let dot = Picture::new([8, 4], [200, 100, 50, 255].repeat(32)).unwrap();
        dot.save_png(folder.path("art/dot.png")).unwrap();
        folder.write("art/ui.atlas", ATLAS);
        folder.write("art/map.tmx", MAP);
        folder.write("art/font.otf", hitofude_assets::FONT);
        folder.write("art/flash.wgsl", "fn material(in: Fragment) -> vec4f { return in.color; }");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn load(&self, bytes: impl AsRef<[u8]>) -> Result<SceneFile, Error> {
        SceneFile::load(self.write("scene.json", bytes))
    }

    /// The text that `file` is saved as.
    pub fn saved(&self, file: &SceneFile) -> String {
        file.save(self.path("saved.json")).unwrap();
        std::fs::read_to_string(self.path("saved.json")).unwrap()
    }
}

/// A scene file around one node.
pub fn with_root(root: &str) -> String {
    format!(r#"{{"version": 1, "size": [64, 48], "root": {root}}}"#)
}

#[track_caller]
pub fn assert_mentions(error: &impl ToString, parts: &[&str]) {
    let message = error.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}
