//! What a scene file holds once it is loaded.

use std::path::PathBuf;

use glam::UVec2;

use crate::motion::AnimationClip;
use crate::reader::Reader;
use crate::{Camera, NodeId, Scene};

/// What a scene file holds.
///
/// ```no_run
/// # use hitofude_scene as hitofude;
/// use hitofude::SceneFile;
///
/// let mut file = SceneFile::load("level.json")?;
/// if let Some(hero) = file.scene.find("hero") {
///     file.scene.node_mut(hero).translate([10.0, 0.0]);
/// }
/// file.save("level.json")?;
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct SceneFile {
    /// The nodes.
    pub scene: Scene,
    /// The picture's width and height, in pixels.
    pub size: UVec2,
    /// The view, which also holds the background colour.
    pub camera: Camera,
    pub(super) animations: Vec<(NodeId, AnimationClip)>,
    sources: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl SceneFile {
    /// A file for `scene`, with a default camera on a picture of `size` pixels.
    pub fn new(scene: Scene, size: impl Into<UVec2>) -> Self {
        let size = size.into();
        Self {
            scene,
            size,
            camera: Camera::new(size.as_vec2()),
            animations: Vec::new(),
            sources: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Advances the scene, and then the camera.
    pub fn advance(&mut self, seconds: f32) {
        self.scene.advance(seconds);
        self.camera.advance(&self.scene, seconds);
    }

    /// For the [preview](Self::preview) of a skeleton or an atlas: its animations. Each comes after the child of the root that can play
    /// it, which may be hidden.
    pub fn previewed_clips(&self) -> &[(NodeId, AnimationClip)] {
        &self.animations
    }

    /// Every file that loading read or looked for, to watch for changes.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// What loading had to guess, such as an atlas page whose stated name is stale.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Records the files that `reader` read, and its warnings.
    pub(super) fn loaded_by(self, reader: Reader) -> Self {
        Self { sources: reader.files.into_iter().collect(), warnings: reader.warnings, ..self }
    }
}
