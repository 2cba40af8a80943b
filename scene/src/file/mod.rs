//! Scene files: JSON to a [`Scene`] and back. `docs/scene-files.md` describes the format.

mod layout;
mod load;
mod save;
mod schema;
mod text;
mod values;

use std::path::Path;

use glam::UVec2;

use crate::{Camera, Error, Scene, disk};

/// The format version that is written, and the newest that is read.
const VERSION: u32 = 1;

/// What a scene file holds.
///
/// ```no_run
/// use hitofude_scene::SceneFile;
///
/// let mut file = SceneFile::load("level.json")?;
/// if let Some(hero) = file.scene.find("hero") {
///     file.scene.node_mut(hero).translate([10.0, 0.0]);
/// }
/// file.save("level.json")?;
/// # Ok::<(), hitofude_scene::Error>(())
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
}

impl SceneFile {
    /// A file for `scene`, with a default camera on a picture of `size` pixels.
    pub fn new(scene: Scene, size: impl Into<UVec2>) -> Self {
        let size = size.into();
        Self { scene, size, camera: Camera::new(size.as_vec2()) }
    }

    /// Loads a scene file and the images it names.
    ///
    /// # Errors
    /// If anything is missing, damaged, unknown or over the [limits](crate::limits). The message
    /// names the file, the place and the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = disk::read(path)?;
        with_deep_stack(path, || load::load(path, &bytes))
    }

    /// Saves the scene, naming its images by paths relative to `path`.
    ///
    /// # Errors
    /// If the file cannot be written, or could not be loaded again: an image has no file, or the
    /// scene is over the [limits](crate::limits). An existing file is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let folder = std::fs::canonicalize(disk::folder_of(path))
            .map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        disk::write(path, &with_deep_stack(path, || save::save(self, &folder))?)
    }
}

/// What is wrong and where, before the file's name is attached.
struct Fault {
    place: String,
    cause: String,
}

impl Fault {
    fn new(place: impl ToString, cause: impl ToString) -> Self {
        Self { place: place.to_string(), cause: cause.to_string() }
    }
}

/// serde recurses once for each level of a file, so it gets a stack that is known to hold the
/// deepest allowed file, whatever is left of the caller's.
fn with_deep_stack<T: Send>(
    path: &Path,
    work: impl FnOnce() -> Result<T, Fault> + Send,
) -> Result<T, Error> {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(32 << 20)
            .spawn_scoped(scope, work)
            .map_err(|cause| Error::Io { path: path.to_owned(), cause })?
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .map_err(|Fault { place, cause }| Error::SceneFile {
                path: path.to_owned(),
                place,
                cause,
            })
    })
}
