//! The notations that the formats are written in, read within the crate's limits.

pub mod compression;
pub mod fields;
pub mod json;
pub mod plist;
pub mod text;
pub mod tree;
pub mod xml;
