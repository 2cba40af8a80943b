//! Tiled maps, laid out as Tiled draws them, so that a reader need not know the orientation.

mod data;
mod files;
#[cfg(feature = "maps")]
mod tmx;

pub use self::data::{Layer, Map, Object, Placement, Shape, Sheet, Tile};
pub use self::files::Files;
use crate::{Document, Error};

/// Reads a TMX file.
///
/// # Errors
/// If it or a file that it needs is damaged or unsupported, or the `maps` feature is off.
pub fn read(document: &Document, files: &mut dyn Files) -> Result<Map, Error> {
    let root = document.xml_root("map").ok_or_else(|| document.is_not("a Tiled map in TMX"))?;
    #[cfg(feature = "maps")]
    return tmx::read(root, files);
    #[cfg(not(feature = "maps"))]
    {
        let _ = (root, files);
        Err(Error::Unsupported("Tiled maps need the `maps` feature, which is off".to_owned()))
    }
}
