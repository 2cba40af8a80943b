//! Loading a map or a tileset, with the files that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use hitofude_formats::{Document, Error as FormatError, Kind, map as format};
use rustc_hash::FxHashMap;

use super::map::{Contents, TileMap};
use crate::reader::{self, Reader, needed_by};
use crate::tile_map::CHUNK_CELLS;
use crate::tile_map::{LayerSource, TileLayer};
use crate::tile_map::{Tileset, TilesetSource};
use crate::{Atlas, Error, Files, Image, image, limits};

impl TileMap {
    /// Loads a Tiled map in XML or JSON, or the first world of an LDtk project, with all the files that it names.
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
        Ok(Self { warnings: reader.warnings.into(), ..map })
    }

    pub(crate) fn read(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        reader.read_document(path, Self::from_document)
    }

    /// The same for a file that may be only a tileset. That gives a map with no layers.
    pub(crate) fn read_for_tilesets(path: &Path, reader: &mut Reader) -> Result<Self, Error> {
        reader.read_document(path, |path, document, reader| match document.kind() {
            Kind::Map => Self::from_document(path, document, reader),
            _ => Self::build(path, reader, |files| format::read_tileset(document, files)),
        })
    }

    pub(crate) fn from_document(
        path: &Path,
        document: &Document,
        reader: &mut Reader,
    ) -> Result<Self, Error> {
        Self::build(path, reader, |files| format::read(document, files))
    }

    fn build(
        path: &Path,
        reader: &mut Reader,
        read: impl FnOnce(&mut LinkedFiles) -> Result<format::Map, FormatError>,
    ) -> Result<Self, Error> {
        let mut files = LinkedFiles { path, reader, flattened: FxHashMap::default() };
        let map = read(&mut files).map_err(|error| Error::format(path, error))?;
        let sheets =
            map.sheets.iter().map(|sheet| Ok((files.image(&sheet.path)?, sheet.color_key)));
        let sheets: Arc<[_]> = sheets.collect::<Result<_, _>>().map_err(needed_by(path))?;
        // Each tile is copied out of its sheet when it is first drawn.
        for tile in map.tilesets.iter().flat_map(|it| &it.tiles) {
            let size = UVec2::from(tile.size);
            if matches!(tile.picture, format::Picture::Sheet(sheet, _) if (size, None) != (sheets[sheet].0.size(), sheets[sheet].1))
            {
                image::check_size("a tile", size).map_err(needed_by(path))?;
                reader.count_pixels(path, size)?;
            }
        }
        let file = reader.locate(path);
        let assemble = |(index, it)| {
            Tileset::assemble(TilesetSource::File(file.clone(), index), Arc::clone(&sheets), it)
        };
        let tilesets = Vec::from_iter(map.tilesets.into_iter().enumerate().map(assemble));
        let (mut layers, mut room) = (Vec::new(), limits::FILE_CELLS / CHUNK_CELLS);
        let mut paths = Vec::<Arc<str>>::new();
        for (index, mut layer) in map.layers.into_iter().enumerate() {
            paths.push(layer_path(layer.parent.and_then(|it| paths.get(it)), &layer.name));
            let (source, tileset) = (
                LayerSource {
                    file: file.clone(),
                    index,
                    path: Arc::clone(&paths[index]),
                    is_edited: false,
                },
                &tilesets[layer.tileset],
            );
            let has_tiles = layer.cells.is_some() || !layer.placements.is_empty();
            let tiles = has_tiles
                .then(|| TileLayer::from_file(&mut layer, tileset, source, &mut room))
                .transpose();
            let tiles = tiles
                .map_err(|cause| Error::asset(path, format!("layer {:?}: {cause}", layer.name)))?;
            if layer.labels.iter().any(|it| it.string.len() > limits::TEXT_BYTES) {
                return Err(Error::asset(
                    path,
                    format!("layer {:?}: a text has over {} bytes", layer.name, limits::TEXT_BYTES),
                ));
            } else if !cfg!(feature = "text") && !layer.labels.is_empty() {
                reader.warn(path, "its texts are left out, since the `text` feature is off");
            }
            layers.push((layer, tiles));
        }
        let contents = Arc::new(Contents { file, parts: map.parts, tilesets, layers });
        Ok(Self { contents, part: 0, filter: None, warnings: Arc::default() })
    }
}

impl Tileset {
    /// Loads a Tiled tileset in XML or JSON, with its images, animations, properties and terrains. Given a Tiled map, it takes all that map's tilesets as one.
    ///
    /// # Errors
    /// As [`TileMap::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_from(&Files::disk(), path)
    }

    /// As [`load`](Self::load), with every file taken from `files` and not from the disk.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_from(files: &Files, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (mut reader, path) = Reader::start(files, path.as_ref());
        let map = TileMap::read_for_tilesets(&path, &mut reader)?;
        match (&map.contents.tilesets[..], map.contents.parts.first()) {
            ([only], part) if part.is_none_or(|it| it.name.is_empty()) => Ok(only.clone()),
            _ => Err(Error::asset(
                &path,
                "an LDtk project has several tilesets; load it as a map, and take the tileset of one of its layers",
            )),
        }
    }
}

/// Only the end of a very long path is kept, since each of a group's layers has a copy.
fn layer_path(group: Option<&Arc<str>>, name: &str) -> Arc<str> {
    let path = group.map_or_else(|| name.to_owned(), |group| format!("{group}/{name}"));
    path[path.ceil_char_boundary(path.len().saturating_sub(512))..].into()
}

struct LinkedFiles<'a> {
    path: &'a Path,
    reader: &'a mut Reader,
    /// The first frames of the Aseprite files so far.
    flattened: FxHashMap<PathBuf, Image>,
}

impl LinkedFiles<'_> {
    fn find(&mut self, written: &str) -> PathBuf {
        // Reading the stated path gives the better error.
        let found = self.reader.find(self.path, written, false);
        found.unwrap_or_else(|_| reader::beside(self.path, written))
    }

    fn image(&mut self, written: &str) -> Result<Image, Error> {
        let path = self.find(written);
        if !path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("aseprite") || it.eq_ignore_ascii_case("ase"))
        {
            return self.reader.image(&path);
        }
        if !self.flattened.contains_key(&path) {
            let first = Atlas::read(&path, &[], self.reader)?.frames().next().cloned();
            self.flattened.insert(
                path.clone(),
                first.ok_or_else(|| Error::asset(&path, "it has no frames"))?,
            );
        }
        Ok(self.flattened[&path].clone())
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
        let path = if path.is_empty() { self.path.to_owned() } else { self.find(path) };
        self.reader.warn(&path, message);
    }
}

fn linked_error(error: Error) -> FormatError {
    let (message, source) = error.into_parts();
    FormatError::Linked(message, source)
}
