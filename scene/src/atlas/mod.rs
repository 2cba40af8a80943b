//! Atlases: sets of named images, and the files that they come from.

mod frames;
mod load;

pub use frames::Atlas;
