//! The TMX reader.

mod attributes;
mod gid;
mod grid;
mod image_layer;
mod layers;
mod links;
mod object_fields;
mod object_layer;
mod outline;
mod properties;
mod quad;
mod state;
mod tile_layer;
mod tile_table;
mod tileset;

pub use layers::read;
