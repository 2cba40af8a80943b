//! Reads the files that one scene or asset needs, and collects the warnings about them.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use glam::UVec2;
use hitofude_formats::{Document, Source, encoding};

use crate::error::printable;
use crate::image::{self, Decoded};
use crate::storage::{EntryKind, Location, Storage, folder_of};
use crate::{Error, Files, Image, limits};

/// The most warnings that an error's message repeats.
const WARNINGS_IN_ERROR: usize = 3;

/// The state of one call to a `load` function.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    /// Where every file comes from.
    pub source: Files,
    /// Every path that was read or looked for, as it was given.
    pub files: BTreeSet<PathBuf>,
    /// Problems that did not stop the loading. Each starts with its file's name.
    pub warnings: Vec<String>,
    /// The images that have been loaded, by their files.
    images: HashMap<Location, Image>,
    /// The pixels of all the images so far.
    pixels: u64,
    /// The result of [`list`] for each folder that was searched.
    listings: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

impl Reader {
    /// Returns a reader of `source`, and the caller's `path` as that reader must be given it.
    pub fn start(source: &Files, path: &Path) -> (Self, PathBuf) {
        (Self { source: source.clone(), ..Self::default() }, source.spell(path))
    }

    pub fn locate(&self, path: &Path) -> Location {
        self.source.storage().locate(path)
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        self.files.insert(path.to_owned());
        self.source.read(path)
    }

    /// Reads a text file that has no parser here, such as a shader.
    pub fn read_text(&mut self, path: &Path) -> Result<String, Error> {
        let bytes = self.read(path)?;
        let (text, warning) = encoding::asset_text(&bytes);
        warning.inspect(|warning| self.warn(path, warning));
        Ok(text.into_owned())
    }

    /// Reads and parses an asset file, and calls `load` with its document.
    pub fn read_document<T>(
        &mut self,
        path: &Path,
        load: impl FnOnce(&Path, &Document, &mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let bytes = self.read(path)?;
        self.parse(path, &bytes, load)
    }

    /// Parses the `bytes` of the file at `path`, and calls `load` with its document.
    ///
    /// An asset's error repeats the warnings before it, since a wrong encoding may be its cause.
    pub fn parse<T>(
        &mut self,
        path: &Path,
        bytes: &[u8],
        load: impl FnOnce(&Path, &Document, &mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (source, first_warning) = (Source::new(bytes), self.warnings.len());
        source.warning().inspect(|warning| self.warn(path, warning));
        let document = source.parse().map_err(|error| Error::format(path, error));
        let mut result = document.and_then(|document| load(path, &document, self));
        if let Err(Error::Asset { cause, .. }) = &mut result {
            let warnings = self.warnings.drain(first_warning..).take(WARNINGS_IN_ERROR);
            cause.extend(warnings.map(|warning| format!(" (warning: {warning})")));
        }
        result
    }

    pub fn warn(&mut self, path: &Path, message: impl std::fmt::Display) {
        let warning = printable(format_args!("{}: {message}", path.display()));
        if self.warnings.len() < 100 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Adds an image of `size` to the total, and blames `path` if that passes the limit.
    pub fn count_pixels(&mut self, path: &Path, size: UVec2) -> Result<(), Error> {
        self.pixels = self.pixels.saturating_add(u64::from(size.x) * u64::from(size.y));
        match self.pixels > limits::FILE_IMAGE_PIXELS {
            true => Err(Error::asset(path, too_many_pixels())),
            false => Ok(()),
        }
    }

    /// Decodes an image file, for a caller that decides what its pixels mean.
    pub fn decode(&mut self, path: &Path) -> Result<Decoded, Error> {
        let decoded = image::decode(&path.display().to_string(), &self.read(path)?)?;
        self.count_pixels(path, decoded.size())?;
        Ok(decoded)
    }

    /// Loads an image, or returns the same one if its file was already loaded by any path.
    pub fn image(&mut self, path: &Path) -> Result<Image, Error> {
        let file = self.locate(path);
        if let Some(image) = self.images.get(&file) {
            return Ok(image.clone());
        }
        let image = Image::from_file(path, file.clone(), &self.read(path)?)?;
        self.count_pixels(path, image.size())?;
        self.images.insert(file, image.clone());
        Ok(image)
    }

    /// Finds the file that `owner` names as `written`. The name may be stale, absolute or in the
    /// wrong case, and may have lost letters in decoding.
    ///
    /// It tries the path as written, then the path's last part in any case, and then, if `try_stem`
    /// is set, the owner's own name with an image's ending. Any guess gives a warning.
    pub fn find(&mut self, owner: &Path, written: &str, try_stem: bool) -> Result<PathBuf, Error> {
        let stated = beside(owner, written);
        if self.source.storage().is_file(&stated) {
            return Ok(stated);
        }
        self.files.insert(stated.clone());
        let base = written.rsplit(['/', '\\']).next().unwrap_or_default();
        let folders = [self.find_folder(&folder_of(&stated)), folder_of(owner)];
        let by_name = folders.iter().find_map(|folder| self.in_any_case(folder, base));
        let by_stem = || {
            let stem = owner.file_stem().filter(|_| try_stem)?.to_str()?;
            let stems = [stem, stem.strip_suffix(".atlas").unwrap_or(stem)];
            let endings = ["png", "webp", "jpg", "jpeg", "tiff", "tif"];
            let mut names =
                stems.iter().flat_map(|stem| endings.map(|ending| format!("{stem}.{ending}")));
            names.find_map(|name| self.in_any_case(&folders[1], &name))
        };
        let Some(found) = by_name.or_else(by_stem) else {
            return Err(Error::asset(
                owner,
                match written {
                    "" => "it names no image, and no image beside it shares its name".to_owned(),
                    _ => format!("it needs the file {written:?}, which was not found"),
                },
            ));
        };
        if !written.is_empty() {
            self.warn(owner, format!("{written:?} was not found; using {}", found.display()));
        }
        Ok(found)
    }

    /// Replaces each part of `stated` that lost letters in decoding with the real folder's name.
    fn find_folder(&mut self, stated: &Path) -> PathBuf {
        let mut folder = PathBuf::new();
        for part in stated {
            let lossy = part.to_str().filter(|name| name.contains(char::REPLACEMENT_CHARACTER));
            match lossy.and_then(|name| self.look_up(&folder, &format!("{name}/"))) {
                Some(found) => folder = found,
                None => folder.push(part),
            }
        }
        folder
    }

    fn in_any_case(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        Some(folder.join(name))
            .filter(|exact| self.source.storage().is_file(exact))
            .or_else(|| self.look_up(folder, name))
    }

    fn look_up(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let list = || list(self.source.storage(), folder);
        let listing = self.listings.entry(folder.to_owned()).or_insert_with(list);
        listing.get(&name.to_lowercase()).cloned()
    }
}

/// Returns the message for images that together exceed the limit on pixels.
pub(crate) fn too_many_pixels() -> String {
    format!("the images have more than {} pixels in all", limits::FILE_IMAGE_PIXELS)
}

/// Resolves `written`, which may use either kind of slash, against the folder of `owner`.
pub(crate) fn beside(owner: &Path, written: &str) -> PathBuf {
    owner.parent().unwrap_or(owner).join(written.replace('\\', "/"))
}

/// Returns a function that puts the name of `owner` before an error from a file that it needs.
pub(crate) fn needed_by(owner: &Path) -> impl Fn(Error) -> Error {
    move |error| {
        let (cause, source) = error.into_parts();
        Error::Asset { name: owner.display().to_string(), cause, source }
    }
}

/// Lists what `folder` holds, by name and by [lossy name](encoding::lossy_name), in lower case.
///
/// A subfolder's key ends in `/`. Where two entries have one key, the first in sorted order wins.
fn list(storage: &dyn Storage, folder: &Path) -> HashMap<String, PathBuf> {
    let mut listing = HashMap::new();
    for name in BTreeSet::from_iter(storage.list(folder)) {
        let (path, name) = (folder.join(&name), name.to_string_lossy());
        let ending = match storage.kind(&path) {
            Some(EntryKind::File) => "",
            Some(EntryKind::Folder) => "/",
            None => continue,
        };
        for key in encoding::lossy_name(&name).into_iter().chain([name.into_owned()]) {
            listing.entry(key.to_lowercase() + ending).or_insert_with(|| path.clone());
        }
    }
    listing
}
