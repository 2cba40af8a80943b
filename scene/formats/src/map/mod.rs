//! Tiled maps and LDtk projects, as one kind of plain data.

#[cfg(feature = "maps")]
mod color;
mod data;
mod files;
pub mod flips;
mod grid;
#[cfg(feature = "maps")]
mod ldtk;
#[cfg(feature = "maps")]
mod links;
mod object;
mod quad;
#[cfg(feature = "maps")]
mod tiled;
mod tileset;

pub use self::data::{Blend, CellBlock, Cells, Layer, ListedTile, Map, Part, Placement};
pub use self::files::Files;
pub use self::grid::{Grid, Orientation};
pub use self::object::{Label, MapShape, Object, Property, PropertyKind};
pub use self::tileset::{
    DrawOptions, Picture, Sheet, SheetLayout, TerrainSet, TerrainTile, Tile, Tileset,
};
use crate::{Document, Error, Kind};

/// Reads a Tiled map, in XML or JSON, or an LDtk project.
///
/// # Errors
/// If it or a file that it needs is damaged or unsupported, or the `maps` feature is off.
pub fn read(document: &Document, files: &mut dyn Files) -> Result<Map, Error> {
    match document.kind() {
        Kind::Map => read_any(document, files),
        _ => Err(document.is_not("a Tiled map or an LDtk project")),
    }
}

/// Reads a Tiled tileset, as a map that has no layers.
///
/// # Errors
/// As [`read`].
pub fn read_tileset(document: &Document, files: &mut dyn Files) -> Result<Map, Error> {
    match document.kind() {
        Kind::Tileset => read_any(document, files),
        _ => Err(document.is_not("a Tiled tileset")),
    }
}

#[cfg(feature = "maps")]
fn read_any(document: &Document, files: &mut dyn Files) -> Result<Map, Error> {
    let links = links::LinkedFiles::new(files);
    match document.json()? {
        Some(project) if project.get("defs").is_some() => ldtk::read(project, links),
        _ if document.kind() == Kind::Tileset => tiled::read_tileset(document, links),
        _ => tiled::read(document, links),
    }
}

#[cfg(not(feature = "maps"))]
fn read_any(_: &Document, _: &mut dyn Files) -> Result<Map, Error> {
    Err(Error::Unsupported("map files need the `maps` feature, which is off".to_owned()))
}
