//! The scene crate through its public API.

mod assets;
mod box_fonts;
mod clips;
mod drawn;
mod files;
mod filters;
mod folder;
mod fonts;
mod graph;
mod images;
mod interpolation;
mod layers;
mod looks;
mod marks;
mod motion;
mod particles;
mod picking;
mod premultiplied;
mod refusals;
mod rich_text;
mod skeletons;
mod sources;
mod text;
mod text_layout;
mod tiles;
