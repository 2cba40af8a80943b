//! Tiled maps, laid out as Tiled draws them, so that a reader need not know the orientation.

mod data;
mod files;
#[cfg(feature = "maps")]
mod tmx;

pub use self::data::{Layer, Map, Object, Placement, Shape, Sheet, Tile};
pub use self::files::Files;
use crate::Error;
use crate::signature::Format;

/// Reads a TMX file.
///
/// # Errors
/// If it or a file that it needs is damaged or unsupported, or the `maps` feature is off.
pub fn parse(bytes: &[u8], files: &mut dyn Files) -> Result<Map, Error> {
    match Format::of(bytes)? {
        #[cfg(feature = "maps")]
        Format::Tmx => tmx::read(bytes, files),
        #[cfg(not(feature = "maps"))]
        Format::Tmx => {
            let _ = files;
            Err(Error::Unsupported("Tiled maps need the `maps` feature, which is off".to_owned()))
        }
        other => Err(other.is_not("a Tiled map")),
    }
}
