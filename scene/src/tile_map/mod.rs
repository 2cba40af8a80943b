//! Tile layers and their tilesets.

mod blocks;
mod chunks;
mod grid;
mod journal;
mod layer;
mod looks;
mod outlines;
mod overview;
mod painting;
mod primitives;
mod terrain;
mod tile;
mod tileset;
mod values;

pub use blocks::{BlockLayout, TilePlace};
pub(crate) use chunks::CHUNK_CELLS;
pub use chunks::CellRange;
pub use grid::TileGrid;
pub use journal::TileStamp;
pub(crate) use layer::LayerSource;
pub use layer::TileLayer;
pub use looks::PlacedTile;
pub use overview::{OverviewPainter, Overviews};
pub use tile::Tile;
pub use tileset::Tileset;
pub(crate) use tileset::TilesetSource;
pub use values::MapValue;
pub(crate) use values::{pairs, text_of};
