//! What the loaders ask of a place that holds files, be it the disk or a user's [`Files`](crate::Files).

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits;

/// A tree of folders and files.
pub(crate) trait Storage {
    /// Reads a whole file of at most [`limits::FILE_BYTES`].
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Tells what lies at `path`, if it is a regular file or a folder.
    fn kind(&self, path: &Path) -> Option<EntryKind>;

    /// The names of what `folder` holds, in any order. The empty path is the current folder.
    fn list(&self, folder: &Path) -> Vec<OsString>;

    /// Returns the one location that every path to the file at `path` shares.
    fn locate(&self, path: &Path) -> Location;

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::File)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Folder,
}

/// Which file an asset came from. An asset keeps it, so that a scene can be saved to any folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    /// On the disk it is absolute, and in a `Files` it starts at the top.
    pub path: PathBuf,
    pub holder: Holder,
}

/// What holds the file of a [`Location`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Disk,
    /// A `Files`. The number tells the file from any other that was given the same name, and is
    /// `None` if there is no such file.
    Files(Option<u64>),
}

/// Reads `reader` to its end, or fails at [`limits::FILE_BYTES`]. If its `length` is known, a file
/// that is too large is refused unread.
pub(crate) fn read_within_limit(reader: impl Read, length: Option<u64>) -> io::Result<Vec<u8>> {
    let too_large = |count: String| {
        let limit = limits::FILE_BYTES >> 20;
        io::Error::other(format!("the file has {count} bytes; the limit is {limit} MiB"))
    };
    if let Some(length) = length.filter(|&length| length > limits::FILE_BYTES) {
        return Err(too_large(length.to_string()));
    }
    let mut bytes = Vec::with_capacity(length.unwrap_or(0) as usize);
    let mut limited = reader.take(limits::FILE_BYTES);
    limited.read_to_end(&mut bytes)?;
    // The byte beyond the limit is read apart, since it would double the buffer.
    if limited.limit() == 0 && io::copy(&mut limited.into_inner().take(1), &mut io::sink())? > 0 {
        return Err(too_large(format!("over {}", limits::FILE_BYTES)));
    }
    Ok(bytes)
}

/// The error for reading a folder, a device or a pipe.
pub(crate) fn not_a_file() -> io::Error {
    io::Error::other("not a regular file")
}

/// Returns the folder that holds `file`, which is `.` for a bare name.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder.to_owned(),
        _ => PathBuf::from("."),
    }
}
