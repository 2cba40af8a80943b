//! Tile layers and their tilesets, and the maps that editors make of them.

mod blocks;
mod chunks;
mod grid;
mod journal;
mod labels;
mod layer;
mod looks;
mod map;
mod map_file;
mod outlines;
mod overview;
mod painting;
mod primitives;
mod queries;
mod terrain;
mod tile;
mod tileset;
mod values;

pub use blocks::{BlockLayout, TilePlace};
pub(crate) use chunks::CHUNK_CELLS;
pub use chunks::CellRange;
pub use grid::TileGrid;
pub use journal::TileStamp;
pub(crate) use labels::label_node;
pub use layer::TileLayer;
pub use looks::PlacedTile;
pub use map::TileMap;
pub use overview::{OverviewPainter, Overviews};
pub use queries::{MapObject, MapShape, MapTile};
pub use tile::Tile;
pub use tileset::Tileset;
pub(crate) use tileset::TilesetSource;
pub use values::MapValue;
