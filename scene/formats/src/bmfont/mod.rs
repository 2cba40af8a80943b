//! AngelCode bitmap fonts.

mod binary;
mod builder;
mod charset;
mod data;
mod text;

use self::builder::FontBuilder;
pub use self::data::{Channel, Font, Glyph};
use crate::document::Content;
use crate::error::Context;
use crate::syntax::xml;
use crate::{Document, Error, Kind};

/// Reads a text, XML or binary font.
///
/// # Errors
/// If the document is damaged, a distance-field font, or not a bitmap font.
pub fn read(document: &Document) -> Result<Font, Error> {
    let mut builder = FontBuilder::default();
    match &document.content {
        Content::TextFont(text) => text::read(text, &mut builder)?,
        Content::BinaryFont => binary::read(document.bytes, &mut builder)?,
        Content::Xml(xml) if document.kind() == Kind::BitmapFont => {
            for node in xml.descendants() {
                builder.record(node.tag_name().name(), &node).at(|| xml::line(node))?;
            }
        }
        _ => return Err(document.is_not("a bitmap font")),
    }
    builder.finish()
}
