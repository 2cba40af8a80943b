//! The scene crate through its public API.

mod files;
mod folder;
mod graph;
mod images;
mod refusals;
