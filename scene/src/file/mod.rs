//! Scene files: JSON to a [`Scene`](crate::Scene) and back.
//!
//! `docs/scene-files.md` describes the format. Each JSON object has a `*Keys` struct, whose `read`
//! builds the scene's value from it and whose `write` does the reverse.
//!
//! Loading runs `prescan`, `parse` and then `load`. Saving runs `save` and then `print`.

#[macro_use]
mod keys;

mod actions;
mod animated_previews;
mod asset_cache;
mod asset_names;
mod camera;
mod checks;
mod clips;
mod drawables;
mod effects;
mod emitter_lists;
mod emitters;
mod enum_names;
mod error;
mod fonts;
mod frames;
mod image_source;
mod lights;
mod load;
mod materials;
mod meshes;
mod node_paths;
mod parameters;
mod parse;
mod prescan;
mod preview;
mod print;
mod ropes;
mod save;
mod scene_file;
mod schema;
mod shapes;
mod skeletons;
mod spans;
mod stack;
mod texts;
mod tile_cells;
mod tile_layers;
mod tilesets;
mod timelines;
mod totals;
mod tracks;
mod values;

pub use scene_file::SceneFile;
