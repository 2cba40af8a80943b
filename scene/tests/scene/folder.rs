//! A temporary folder of scene files and images.

use std::io::Cursor;
use std::path::PathBuf;

use base64::Engine;
use glam::UVec2;
use hitofude_scene::sync::ImageData;
use hitofude_scene::{Drawable, Error, Image, Node, Picture, Scene, SceneFile, Text};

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

    /// Also holds the skeleton `art/puppet_ske.json`, its atlas, and `art/animations.plist`.
    pub fn with_puppet() -> Self {
        let folder = Self::new();
        for name in ["puppet_ske.json", "puppet_tex.json", "puppet_tex.png", "animations.plist"] {
            folder.write(
                &format!("art/{name}"),
                std::fs::read(format!("formats/tests/formats/fixtures/{name}")).unwrap(),
            );
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    /// `text` after it has been saved in a scene file and loaded again.
    pub fn reloaded(&self, text: &Text) -> Text {
        let file = self.load(self.saved(&showing(Node::new(text.clone())))).unwrap();
        let mut nodes = [file.scene.root()].into_iter().chain(file.scene.find("0"));
        match nodes.find_map(|it| file.scene.node(it)?.drawable()) {
            Some(Drawable::Text(text)) => text.clone(),
            other => panic!("{other:?} is no text"),
        }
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

/// A scene whose root has one child.
pub fn showing(node: Node) -> SceneFile {
    let mut scene = Scene::new();
    scene.add(scene.root(), node);
    SceneFile::new(scene, [8, 8])
}

/// A Particle Designer file with one more key, which gives its texture.
pub fn emitter(key: &str, value: &str) -> String {
    format!(
        "<plist><dict><key>maxParticles</key><real>9</real><key>particleLifespan</key><real>1</real>
        <key>{key}</key><string>{value}</string></dict></plist>"
    )
}

/// A Particle Designer file that holds the image file `texture`.
pub fn emitter_embedding(texture: &[u8]) -> String {
    emitter("textureImageData", &base64::prelude::BASE64_STANDARD.encode(texture))
}

/// The bytes of a PNG file.
pub fn png([width, height]: [u32; 2], rgba: Vec<u8>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_raw(width, height, rgba).unwrap();
    pixels.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// An image's premultiplied texels, in rows from the top.
pub fn texels(image: &Image) -> Vec<[u8; 4]> {
    let size = image.size();
    let places = (0..size.element_product()).map(|at| UVec2::new(at % size.x, at / size.x));
    places.map(|at| ImageData(image).texel(at)).collect()
}

#[track_caller]
pub fn assert_mentions(error: &impl ToString, parts: &[&str]) {
    let message = error.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}
