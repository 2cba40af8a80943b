//! Text objects.

use super::attributes::choice;
use super::element::Element;
use crate::Error;
use crate::map::Label;
use crate::map::color::Color;
use crate::syntax::fields::Fields;
use crate::syntax::xml;

/// Reads what an `<object>` says and how, if it is a text. The caller gives it a place.
pub fn read(object: Element) -> Result<Option<Label>, Error> {
    let Some(text) = object.child("text") else { return Ok(None) };
    Ok(Some(Label {
        string: match text {
            Element::Xml(node) => xml::content(node).into_owned(),
            Element::Json(_) => text.or("text", String::new())?,
        },
        font_size: text.or("pixelsize", 16.0f32)?.max(0.0),
        color: text.or("color", Color([0, 0, 0, 255]))?.0,
        align: [
            choice(text, "halign", &[("left", 0), ("center", 1), ("right", 2), ("justify", 0)])?,
            choice(text, "valign", &[("top", 0), ("center", 1), ("bottom", 2)])?,
        ],
        wraps: text.or("wrap", false)?,
        styles: text.each_or(["bold", "italic", "underline", "strikeout"], false)?,
        ..Label::default()
    }))
}
