//! Loading a Tiled map.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{UVec2, Vec2};
use hitofude_formats::{Document, Error as FormatError, map as format};

use super::contents::{Contents, summarise};
use super::layer::TileLayer;
use crate::reader::{self, Reader, needed_by};
use crate::{Color, Error, Files, Filter, Image, Rect, image};

/// A Tiled map, in any of its four orientations. Cloning one is cheap.
///
/// ```
/// # use hitofude_scene as hitofude;
/// # std::env::set_current_dir("../assets/art").unwrap();
/// use hitofude::{Scene, TileMap};
///
/// let map = TileMap::load("meadow/meadow.tmx")?;
/// let mut scene = Scene::new();
/// let level = scene.add_tile_map(scene.root(), &map);
/// assert!(scene.node(level).unwrap().find("ground").is_some());
/// assert_eq!(map.tiles().filter(|tile| tile.layer == "ground").count(), 48 * 28);
/// # Ok::<(), hitofude::Error>(())
/// ```
#[derive(Clone)]
pub struct TileMap {
    pub(super) contents: Arc<Contents>,
    filter: Option<Filter>,
    warnings: Vec<String>,
}

impl TileMap {
    /// Loads a TMX file with its tilesets, templates and images.
    ///
    /// # Errors
    /// If any of them is missing, damaged, unsupported or over the [limits](crate::limits).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let map = Self::read(&path, &mut reader)?;
        Ok(Self { warnings: reader.warnings, ..map })
    }

    /// Sets how tiles are sampled. Pixel art wants [`Filter::Nearest`].
    #[must_use]
    pub fn with_filter(mut self, filter: Filter) -> Self {
        self.filter = Some(filter);
        self
    }

    /// The area of its grid, in pixels.
    pub fn bounds(&self) -> Rect {
        let [x, y, width, height] = self.contents.map.bounds;
        Rect::new(x, y, width, height)
    }

    /// The background that the file states, for a camera to use.
    pub fn background(&self) -> Option<Color> {
        self.contents.map.background.map(Color::from_array)
    }

    /// What had to be guessed, such as an image whose stated name is stale.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The layer at `index`, counting groups too.
    pub(crate) fn layer(&self, index: usize) -> Option<TileLayer> {
        let (contents, filter) = (Arc::clone(&self.contents), self.filter);
        (index < contents.layers.len()).then_some(TileLayer {
            contents,
            index,
            filter,
            seconds: 0.0,
        })
    }

    /// The file's layers and groups, parents first, and the origin of their parallax.
    pub(crate) fn layer_tree(&self) -> (&[format::Layer], Vec2) {
        (&self.contents.map.layers, self.contents.map.parallax_origin.into())
    }

    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        reader.read_document(path, Self::from_document)
    }

    pub(crate) fn from_document(
        path: &Path,
        document: &Document,
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        let mut files = LinkedFiles { path, reader };
        let map = format::read(document, &mut files).map_err(|error| Error::format(path, error))?;
        let sheets: Result<Vec<_>, _> =
            map.sheets.iter().map(|sheet| files.image(&sheet.path)).collect();
        let sheets = sheets.map_err(needed_by(path))?;
        let mut images = Vec::new();
        for tile in &map.tiles {
            let (sheet, key) = (&sheets[tile.sheet], map.sheets[tile.sheet].color_key);
            if tile.region.is_none() && key.is_none() {
                images.push(sheet.clone());
                continue;
            }
            let [x, y, width, height] =
                tile.region.unwrap_or([0, 0, sheet.size().x, sheet.size().y]);
            let size = UVec2::new(width, height).max(UVec2::ONE);
            image::check_size("a tile", size).map_err(needed_by(path))?;
            reader.count_pixels(path, size)?;
            images.push(Image::generated(sheet.name(), size, |at| {
                match sheet.texel(at.saturating_add(UVec2::new(x, y))) {
                    [red, green, blue, 255] if key == Some([red, green, blue]) => [0; 4],
                    texel => texel,
                }
            }));
        }
        let layers = map.layers.iter().map(|layer| summarise(layer, &map.tiles)).collect();
        let contents = Arc::new(Contents { file: reader.locate(path), map, images, layers });
        Ok(Self { contents, filter: None, warnings: Vec::new() })
    }
}

struct LinkedFiles<'a> {
    path: &'a Path,
    reader: &'a mut Reader,
}

impl LinkedFiles<'_> {
    fn find(&mut self, written: &str) -> PathBuf {
        // Reading the stated path gives the better error.
        let found = self.reader.find(self.path, written, false);
        found.unwrap_or_else(|_| reader::beside(self.path, written))
    }

    fn image(&mut self, written: &str) -> Result<Image, Error> {
        let path = self.find(written);
        self.reader.image(&path)
    }
}

impl format::Files for LinkedFiles<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, FormatError> {
        let path = self.find(path);
        self.reader.read(&path).map_err(linked_error)
    }

    fn image_size(&mut self, path: &str) -> Result<[u32; 2], FormatError> {
        self.image(path).map(|image| image.size().into()).map_err(linked_error)
    }

    fn warn(&mut self, path: &str, message: &str) {
        let path = self.find(path);
        self.reader.warn(&path, message);
    }
}

fn linked_error(error: Error) -> FormatError {
    let (message, source) = error.into_parts();
    FormatError::Linked(message, source)
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TileMap").field(&self.contents.file.path).finish()
    }
}
