//! Tiled maps, and their layers as drawables.

mod contents;
mod layer;
mod map;
mod queries;

pub use layer::TileLayer;
pub use map::TileMap;
pub use queries::{MapObject, MapShape, MapTile};
