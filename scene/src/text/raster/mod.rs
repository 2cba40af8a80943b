//! Making pictures of glyphs, and keeping them.

mod cache;
#[cfg(feature = "text")]
mod colr;
mod mask;
#[cfg(feature = "text")]
mod opentype;
#[cfg(feature = "text")]
mod polygon;
mod request;

pub(super) use self::cache::Found;
pub use self::cache::GlyphCache;
pub(super) use self::request::{Form, Request};
pub use mask::GLYPH_NAME;
