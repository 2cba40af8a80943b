//! The matrix palette: a world transform and tint for each node that moves.
//!
//! Entries form a tree of their own, which skips every baked node. A move is propagated through
//! that tree only, so its cost follows the descendants that move and not the size of the subtree.
//!
//! World transforms here include no parallax shift, so they are the same for every camera.

mod bounds;
mod entries;
mod fast_path;
mod looks;
mod parallax;
mod propagate;
#[cfg(test)]
mod validate;

pub(crate) use bounds::LocalBox;
pub(super) use entries::EntryFlags;
pub(crate) use entries::Palette;
pub(in crate::retained) use entries::PaletteTables;
