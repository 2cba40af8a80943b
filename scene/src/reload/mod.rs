//! Bringing a scene up to date with the files that its images, atlases, maps and shaders came from.
//!
//! Images are repainted in place, so every clone follows, wherever the application keeps it. Layers and materials
//! are replaced in their nodes.

mod images;
mod layers;
mod materials;
mod watched;
mod watcher;

pub use watcher::FileWatcher;
