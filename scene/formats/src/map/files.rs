//! How the map reader asks its caller for other files.

use crate::Error;

/// Gives the map reader the other files that a map needs.
///
/// Paths have the form of [`Sheet::path`](super::Sheet::path). An error is an [`Error::Linked`]
/// whose message names the file.
pub trait Files {
    /// Returns the bytes of a tileset, a template or a level.
    fn read(&mut self, path: &str) -> Result<Vec<u8>, Error>;

    /// Returns an image's real size, since the size that a map states may be stale or missing.
    fn image_size(&mut self, path: &str) -> Result<[u32; 2], Error>;

    /// Reports a problem that does not stop a file from loading. The empty path is the map itself.
    fn warn(&mut self, path: &str, message: &str);
}
