//! The disk as a place to load from, and writes that never leave half a file.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::Error;
use crate::storage::{self, EntryKind, Holder, Location, Storage, folder_of};

pub(crate) struct Disk;

impl Storage for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // The file's type is checked first, because opening a pipe can block for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(storage::not_a_file());
        }
        storage::read_within_limit(fs::File::open(path)?, Some(metadata.len()))
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        match fs::metadata(path).ok()? {
            metadata if metadata.is_file() => Some(EntryKind::File),
            metadata => metadata.is_dir().then_some(EntryKind::Folder),
        }
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        // Joining makes the empty path mean the current folder.
        let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name()).collect()
    }

    /// Symbolic links are resolved in the file's folder, but not in its own name.
    fn locate(&self, path: &Path) -> Location {
        let path = match fs::canonicalize(folder_of(path)) {
            Ok(folder) => folder.join(path.file_name().unwrap_or_default()),
            Err(_) => path.to_owned(),
        };
        Location { path, holder: Holder::Disk }
    }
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
