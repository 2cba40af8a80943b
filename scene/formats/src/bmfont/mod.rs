//! AngelCode bitmap fonts.

mod binary;
mod builder;
mod data;
mod text;

use self::builder::FontBuilder;
pub use self::data::{Font, Glyph};
use crate::error::Context;
use crate::signature::Format;
use crate::syntax::xml;
use crate::{Error, syntax};

/// Reads a text, XML or binary font.
///
/// # Errors
/// If it is damaged, a distance field, or not a bitmap font.
pub fn parse(bytes: &[u8]) -> Result<Font, Error> {
    let mut builder = FontBuilder::default();
    match Format::of(bytes)? {
        Format::TextFont => text::read(&syntax::text::decode(bytes)?, &mut builder)?,
        Format::BinaryFont => binary::read(bytes, &mut builder)?,
        Format::XmlFont => {
            let text = xml::decode(bytes)?;
            for node in xml::parse(&text)?.descendants() {
                builder.record(node.tag_name().name(), &node).at(|| xml::line(node))?;
            }
        }
        other => return Err(other.is_not("a bitmap font")),
    }
    builder.finish()
}
