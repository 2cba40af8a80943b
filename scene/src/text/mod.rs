//! Labels, paragraphs and rich text.
//!
//! A [`Text`] holds [`settings`]. [`layout`] places its glyphs, which [`shaping`] chooses from a [`font`].
//! [`paint`] turns those into rectangles, whose pictures come from [`raster`].

mod effect;
mod font;
mod label;
mod layout;
mod layout_time;
mod markup;
mod paint;
mod raster;
mod settings;
mod shaping;
mod span;
mod unicode;

pub use effect::GlyphEffect;
pub use font::Font;
pub(crate) use font::{FaceSource, FontOrigin};
pub use label::Text;
pub use layout_time::LayoutTime;
pub use markup::Markup;
pub use paint::Resolution;
pub use raster::{GLYPH_NAME, GlyphCache};
pub(crate) use settings::Fit;
pub use settings::{Align, VerticalAlign};
pub use span::{Span, TextStyle};
pub(crate) use unicode::is_blank;
