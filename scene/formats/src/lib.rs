//! Readers for other tools' files: bytes in, plain data out.
//!
//! This crate opens no files, decodes no images and knows nothing of the scene graph. It is a part
//! of `hitofude`, not public API. Every float that it returns is finite. Pixels have y down and
//! angles are clockwise radians, whatever the file's convention.
//!
//! ```
//! use hitofude_formats::{Kind, atlas, recognise};
//!
//! let file = b"ui.png\nsize: 64, 64\nbutton\nbounds: 2, 2, 30, 12\n";
//! assert_eq!(recognise(file)?, Kind::Atlas);
//! assert_eq!(atlas::parse(file)?.frames[0].size, [30, 12]);
//! # Ok::<(), hitofude_formats::Error>(())
//! ```

pub mod atlas;
pub mod bmfont;
pub mod emitter;
mod error;
pub mod limits;
pub mod map;
mod signature;
mod syntax;

pub use error::Error;
use signature::Format;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// For [`atlas::parse`].
    Atlas,
    /// For [`bmfont::parse`].
    BitmapFont,
    /// TrueType or OpenType, or a collection of them.
    OutlineFont,
    /// For [`emitter::parse`].
    Emitter,
    /// For [`map::parse`].
    Map,
    /// PNG, JPEG, WebP or TIFF.
    Image,
    /// Anything else, which may be a scene file.
    Unknown,
}

/// Recognises a file by its content.
///
/// # Errors
/// If it is a known format that is not supported, or too damaged to tell its kind.
pub fn recognise(bytes: &[u8]) -> Result<Kind, Error> {
    Ok(match Format::of(bytes)? {
        Format::JsonAtlas | Format::GdxAtlas | Format::SparrowAtlas => Kind::Atlas,
        Format::TextFont | Format::XmlFont | Format::BinaryFont => Kind::BitmapFont,
        Format::Plist => signature::plist_kind(&syntax::plist::parse(bytes)?)?,
        Format::Tmx => Kind::Map,
        Format::OutlineFont => Kind::OutlineFont,
        Format::Image => Kind::Image,
        Format::Scene | Format::OtherJson | Format::Other => Kind::Unknown,
    })
}
