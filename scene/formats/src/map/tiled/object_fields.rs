//! The attributes and children of one `<object>`, in a layer or a template.

use super::element::Element;
use super::gid::{GidRanges, TileKey};
use super::label;
use super::outline::Outline;
use super::properties::{self, Properties};
use crate::Error;
use crate::map::{Label, flips};
use crate::syntax::fields::Fields;

/// The values that an `<object>` states. A missing one comes from its template, and then from its
/// tile.
#[derive(Default)]
pub struct ObjectFields {
    pub name: Option<String>,
    pub class: Option<String>,
    pub size: [Option<f64>; 2],
    /// Clockwise degrees about its position.
    pub rotation: Option<f64>,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub label: Option<Label>,
    pub outline: Option<Outline>,
    /// The object's tile, and its gid, which holds the flips.
    pub tile: Option<(TileKey, u32)>,
    pub properties: Properties,
}

impl ObjectFields {
    pub fn read(node: Element, gid_ranges: &GidRanges) -> Result<Self, Error> {
        let gid = node.optional::<u32>("gid")?.filter(|gid| gid & !flips::ALL != 0);
        Ok(Self {
            name: node.optional::<String>("name")?.filter(|name| !name.is_empty()),
            class: properties::class(node),
            size: [node.optional("width")?, node.optional("height")?],
            rotation: node.optional("rotation")?,
            visible: node.optional("visible")?,
            opacity: node.optional("opacity")?,
            label: label::read(node)?,
            outline: Outline::read(node)?,
            tile: gid.map(|gid| gid_ranges.find(gid).map(|key| (key, gid))).transpose()?,
            properties: properties::read(node)?,
        })
    }
}
