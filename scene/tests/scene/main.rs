//! The scene crate through its public API.

mod assets;
mod drawn;
mod files;
mod filters;
mod folder;
mod graph;
mod images;
mod motion;
mod particles;
mod picking;
mod premultiplied;
mod refusals;
mod sources;
mod text;
