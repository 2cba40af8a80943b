//! Aseprite's own files, and what it adds to the JSON atlases that it exports.

mod blend;
mod export;
mod file;
mod flatten;
mod slices;
mod tags;

pub(super) use self::export::complete_export;
pub(super) use self::file::read;
