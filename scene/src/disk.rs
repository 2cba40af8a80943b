//! Bounded reads, and writes that never leave half a file.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{Error, limits};

/// Reads a whole file of at most [`limits::FILE_BYTES`].
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        // The file's type is checked first, because opening a pipe can block for ever.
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
        // If `path` is a symbolic link, replace the file that it points to and keep the link.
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

/// Returns the folder that holds `file`, which is `.` for a bare name.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder.to_owned(),
        _ => PathBuf::from("."),
    }
}

/// Returns the absolute form of `file`, which an asset keeps so that a scene can be saved to any
/// folder. Symbolic links are resolved in its folder, but not in its own name.
pub(crate) fn absolute(file: &Path) -> PathBuf {
    match fs::canonicalize(folder_of(file)) {
        Ok(folder) => folder.join(file.file_name().unwrap_or_default()),
        Err(_) => file.to_owned(),
    }
}
