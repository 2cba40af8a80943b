//! The files that a map names.

use std::collections::HashMap;

use super::files::Files;
use super::tileset::Sheet;
use crate::error::Context;
use crate::{Document, Error, Source, limits};

/// An index into [`LinkedFiles::sheets`], and that image's size. Both its sides are above 0.
pub type SizedSheet = (usize, [u32; 2]);

pub struct LinkedFiles<'a> {
    files: &'a mut dyn Files,
    count: usize,
    bytes: usize,
    /// The images so far.
    pub sheets: Vec<Sheet>,
    /// By path and colour key.
    known: HashMap<(String, Option<[u8; 3]>), SizedSheet>,
}

impl<'a> LinkedFiles<'a> {
    pub fn new(files: &'a mut dyn Files) -> Self {
        Self { files, count: 0, bytes: 0, sheets: Vec::new(), known: HashMap::new() }
    }

    /// Opens an image, unless it is among the sheets already.
    pub fn sheet(&mut self, sheet: &Sheet) -> Result<SizedSheet, Error> {
        let key = (sheet.path.clone(), sheet.color_key);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        limits::check(self.sheets.len() + 1, limits::TILESETS, "images")?;
        let found = (self.sheets.len(), self.files.image_size(&sheet.path)?);
        if found.1.contains(&0) {
            return Err(Error::Damaged(format!("{}: the image is empty", sheet.path)));
        }
        self.sheets.push(sheet.clone());
        self.known.insert(key, found);
        Ok(found)
    }

    /// Reads a tileset, a template or a level.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        self.count += 1;
        limits::check(self.count, limits::LINKED_FILES, "tileset, template and level files")?;
        let bytes = self.files.read(path)?;
        self.bytes = self.bytes.saturating_add(bytes.len());
        limits::check(self.bytes, limits::FILE_BYTES, "bytes of tilesets, templates and levels")?;
        Ok(bytes)
    }

    /// Decodes the `bytes` of the file at `path`, and passes on any warning about its encoding.
    pub fn decode<'b>(&mut self, path: &str, bytes: &'b [u8]) -> Source<'b> {
        let source = Source::new(bytes);
        if let Some(warning) = source.warning() {
            self.files.warn(path, warning);
        }
        source
    }

    /// Reports something of the map itself that is left out.
    pub fn warn(&mut self, message: &str) {
        self.files.warn("", message);
    }
}

/// Parses a linked file and calls `read` with it. An error names the file.
pub fn open<T>(
    path: &str,
    source: &Source,
    read: impl FnOnce(&Document) -> Result<T, Error>,
) -> Result<T, Error> {
    source.parse().and_then(|document| read(&document)).at(|| path.to_owned())
}

/// Resolves `target`, as the file at `referrer` names it, to a path from the map. `referrer` is
/// empty for the map itself.
pub fn resolve(referrer: &str, target: &str) -> Result<String, Error> {
    let target = target.replace('\\', "/");
    let is_absolute = target.starts_with('/') || target.get(1..3) == Some(":/");
    let folder = referrer.rfind('/').filter(|_| !is_absolute).map_or("", |end| &referrer[..=end]);
    let joined = format!("{folder}{target}");
    limits::check(joined.len(), limits::NAME_BYTES, "bytes in a path")?;
    let (root, rest) = joined.split_at(joined.len() - joined.trim_start_matches('/').len());
    let mut names = Vec::new();
    for name in rest.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".."
            && names.last().is_some_and(|last: &&str| *last != ".." && !last.ends_with(':'))
        {
            names.pop();
        } else {
            names.push(name);
        }
    }
    Ok(format!("{root}{}", names.join("/")))
}
