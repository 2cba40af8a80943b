//! The reader of LDtk projects. It takes the tiles that the editor's rules have placed, and does not run those rules.

mod background;
mod entities;
mod fields;
mod layers;
mod project;
mod state;
mod tiles;
mod tilesets;

pub use project::read;
