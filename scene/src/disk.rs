//! Bounded reads, and writes that never leave half a file.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Error, limits};

/// Reads a whole file of at most [`limits::FILE_BYTES`].
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        // Checked before opening, since opening a pipe can block for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        if metadata.len() > limits::FILE_BYTES {
            return Err(io::Error::other(format!(
                "the file has {} bytes; the limit is {} MiB",
                metadata.len(),
                limits::FILE_BYTES >> 20
            )));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?.take(limits::FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|cause| Error::Io { path: path.to_owned(), cause })
}

/// Replaces the file at `path`, or leaves it as it was.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            // A device or a pipe must be written to, not replaced.
            return fs::write(path, bytes);
        }
        // Through a link, it is the linked file that gets replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        fs::metadata(folder_of(&target))?;
        let mut file = tempfile::Builder::new()
            .make_in(folder_of(&target), |fresh| fs::File::create_new(fresh))?;
        file.write_all(bytes)?;
        if let Some(metadata) = existing {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::Io { path: path.to_owned(), cause })
}

/// The folder that holds `file`; never the empty path.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder.to_owned(),
        _ => PathBuf::from("."),
    }
}

/// The absolute form of `file`, with the links in its folder resolved but not the file's own.
pub(crate) fn locate(file: &Path) -> io::Result<PathBuf> {
    Ok(fs::canonicalize(folder_of(file))?.join(file.file_name().unwrap_or_default()))
}
