//! The reader of Tiled's files, in XML and in JSON.

mod attributes;
mod element;
mod extent;
mod gid;
mod image_layer;
mod label;
mod layers;
mod object_fields;
mod object_layer;
mod outline;
mod properties;
mod state;
mod terrain;
mod tile_layer;
mod tile_table;
mod tileset;

pub use layers::{read, read_tileset};
