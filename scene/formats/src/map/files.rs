//! How the map reader asks its caller for other files.

/// Gives the parser the other files that a map needs. Paths are as [`Sheet::path`](super::Sheet::path), and an error is
/// a message that names the file.
pub trait Files {
    /// The bytes of a tileset or a template.
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String>;

    /// The true size of an image, since the size that a file states may be stale or missing.
    fn image_size(&mut self, path: &str) -> Result<[u32; 2], String>;
}
