//! Texture atlases.

mod aseprite;
mod cocos;
mod data;
mod gdx;
mod json;
mod polygons;
mod sparrow;

pub use self::data::{Atlas, Frame, Tag, Turn};
use crate::signature::Format;
use crate::{Error, syntax};

/// Reads an atlas of any supported format.
///
/// # Errors
/// If it is damaged, unsupported or not an atlas.
pub fn parse(bytes: &[u8]) -> Result<Atlas, Error> {
    match Format::of(bytes)? {
        Format::JsonAtlas | Format::OtherJson => json::read(&syntax::tree::json(bytes)?),
        Format::Plist => cocos::read(&syntax::plist::parse(bytes)?),
        Format::GdxAtlas => gdx::read(&syntax::text::decode(bytes)?),
        Format::SparrowAtlas => sparrow::read(bytes),
        other => Err(other.is_not("an atlas")),
    }
}
