//! The files that a map names.

use roxmltree::Node;

use crate::error::Context;
use crate::map::Files;
use crate::{Document, Error, Source, limits};

pub struct LinkedFiles<'a> {
    files: &'a mut dyn Files,
    count: usize,
    bytes: usize,
}

impl<'a> LinkedFiles<'a> {
    pub fn new(files: &'a mut dyn Files) -> Self {
        Self { files, count: 0, bytes: 0 }
    }

    /// Returns an image's width and height, which are both above 0.
    pub fn image_size(&mut self, path: &str) -> Result<[u32; 2], Error> {
        match self.files.image_size(path)? {
            [0, _] | [_, 0] => Err(Error::Damaged(format!("{path}: the image is empty"))),
            size => Ok(size),
        }
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        self.count += 1;
        limits::check(self.count, limits::LINKED_FILES, "tileset and template files")?;
        let bytes = self.files.read(path)?;
        self.bytes = self.bytes.saturating_add(bytes.len());
        limits::check(self.bytes, limits::FILE_BYTES, "bytes of tilesets and templates")?;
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
}

/// Parses a linked file and calls `read` with its root element, which must be named `root`.
pub fn open<T>(
    path: &str,
    source: &Source,
    root: &str,
    read: impl FnOnce(Node) -> Result<T, Error>,
) -> Result<T, Error> {
    let read_root = |document: Document| match document.xml_root(root) {
        Some(node) => read(node),
        None => Err(document.is_not(&format!("a Tiled <{root}> in XML"))),
    };
    source.parse().and_then(read_root).at(|| path.to_owned())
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
