//! Texture atlases.

mod aseprite;
mod cocos;
mod data;
mod gdx;
mod json;
mod polygons;
mod sparrow;

pub use self::data::{Atlas, Frame, Page, Pixels, Slice, SliceKey, Tag, Turn};
use crate::document::Content;
use crate::{Document, Error, Kind};

/// Reads an atlas of any supported format.
///
/// # Errors
/// If the document is damaged, unsupported or not an atlas.
pub fn read(document: &Document) -> Result<Atlas, Error> {
    match (document.kind(), &document.content) {
        (Kind::Atlas, Content::Aseprite) => aseprite::read(document.bytes),
        (Kind::Atlas, Content::Json(object))
            if object.value.keys().any(|key| key == "SubTexture") =>
        {
            sparrow::read_json(object.valid()?)
        }
        (Kind::Atlas, Content::Json(object)) => json::read(object.valid()?),
        (Kind::Atlas, Content::Plist(plist)) => cocos::read(plist),
        (Kind::Atlas, Content::GdxAtlas(text)) => gdx::read(text),
        (Kind::Atlas, Content::Xml(xml)) => sparrow::read(xml.root_element()),
        _ => Err(document.is_not("an atlas")),
    }
}
