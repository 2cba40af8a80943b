//! The scene crate through its public API.

mod assets;
mod files;
mod folder;
mod graph;
mod images;
mod motion;
mod particles;
mod picking;
mod refusals;
mod sources;
mod text;
