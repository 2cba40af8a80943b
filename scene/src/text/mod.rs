//! Labels and paragraphs.

mod bitmap;
#[cfg(feature = "text")]
mod face;
mod font;
#[cfg(feature = "text")]
mod glyph_cache;
mod label;
mod layout;
mod run;
#[cfg(feature = "text")]
mod vector;

pub use font::Font;
#[cfg(feature = "text")]
pub use glyph_cache::GlyphCache;
pub use label::Text;
pub use layout::Align;
pub(crate) use layout::is_blank;
#[cfg(not(feature = "text"))]
pub use run::GlyphCache;
