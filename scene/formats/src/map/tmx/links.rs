//! The files that a map names.

use crate::error::Context;
use crate::map::Files;
use crate::signature::Format;
use crate::syntax::xml;
use crate::{Error, limits};

pub struct LinkedFiles<'a> {
    files: &'a mut dyn Files,
    count: usize,
    bytes: usize,
}

impl<'a> LinkedFiles<'a> {
    pub fn new(files: &'a mut dyn Files) -> Self {
        Self { files, count: 0, bytes: 0 }
    }

    /// Both are above 0.
    pub fn image_size(&mut self, path: &str) -> Result<[u32; 2], Error> {
        match self.files.image_size(path).map_err(Error::Damaged)? {
            [0, _] | [_, 0] => Err(Error::Damaged(format!("{path}: the image is empty"))),
            size => Ok(size),
        }
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, Error> {
        self.count += 1;
        limits::check(self.count, limits::LINKED_FILES, "tileset and template files")?;
        let bytes = self.files.read(path).map_err(Error::Damaged)?;
        self.bytes = self.bytes.saturating_add(bytes.len());
        limits::check(self.bytes, limits::FILE_BYTES, "bytes of tilesets and templates")?;
        Ok(bytes)
    }
}

/// Gives `read` the root element of a linked file, which must be named `root`.
pub fn open<T>(
    path: &str,
    bytes: &[u8],
    root: &str,
    read: impl FnOnce(roxmltree::Node) -> Result<T, Error>,
) -> Result<T, Error> {
    let parse = || {
        let text = xml::decode(bytes)?;
        let document = text.trim_start().starts_with('<').then(|| xml::parse(&text)).transpose()?;
        match document.as_ref().map(|document| document.root_element()) {
            Some(node) if node.has_tag_name(root) => read(node),
            Some(_) => Err(Error::Damaged(format!("its root element is not <{root}>"))),
            None => Err(Format::of(bytes)?.is_not(&format!("a Tiled {root}"))),
        }
    };
    parse().at(|| path.to_owned())
}

/// The path of `target` from the map, where the file at `referrer` names it. The map itself is "".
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
