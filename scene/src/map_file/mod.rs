//! The maps that Tiled and LDtk make: their layers, levels and objects.

mod labels;
mod loading;
mod map;
mod queries;

pub(crate) use labels::label_node;
pub use map::TileMap;
pub use queries::{MapObject, MapShape, MapTile};
