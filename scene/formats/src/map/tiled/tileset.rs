//! Tilesets as their files state them.

use std::collections::HashMap;

use super::attributes::choice;
use super::element::Element;
use super::properties::{self, Properties};
use super::terrain;
use crate::Error;
use crate::error::Context;
use crate::map::color::Color;
use crate::map::{DrawOptions, Sheet, SheetLayout, TerrainSet, links};
use crate::syntax::fields::Fields;

pub struct Tileset {
    pub name: String,
    /// The one image that holds all the tiles, or `None` for a collection of images.
    pub sheet: Option<Sheet>,
    pub layout: SheetLayout,
    pub options: DrawOptions,
    /// The `<tile>` elements, by their ids within the tileset.
    pub entries: HashMap<u32, TileEntry>,
    /// The file that holds the tileset. Its entries' images are named relative to that file.
    pub path: String,
    /// Their ids are those within the tileset.
    pub terrain_sets: Vec<TerrainSet>,
}

pub struct TileEntry {
    pub class: String,
    pub properties: Properties,
    /// The tile's image in a collection, named relative to the tileset's file.
    pub sheet: Option<Sheet>,
    /// The part of that image. A width or a height of 0 goes to the image's edge.
    pub region: [u32; 4],
    /// Each frame's id within this tileset, and its seconds, which are above 0.
    pub animation: Vec<(u32, f32)>,
    /// How often a terrain chooses it.
    pub probability: f32,
}

const ALIGNMENTS: [(&str, Option<[f64; 2]>); 10] = [
    ("unspecified", None),
    ("topleft", Some([0.0, 0.0])),
    ("top", Some([0.5, 0.0])),
    ("topright", Some([1.0, 0.0])),
    ("left", Some([0.0, 0.5])),
    ("center", Some([0.5, 0.5])),
    ("right", Some([1.0, 0.5])),
    ("bottomleft", Some([0.0, 1.0])),
    ("bottom", Some([0.5, 1.0])),
    ("bottomright", Some([1.0, 1.0])),
];

impl Tileset {
    /// Reads a `<tileset>` element of the file at `path`.
    pub fn read(node: Element, path: &str) -> Result<Self, Error> {
        let mut tileset = Self::header(node, path).at(|| node.named_place())?;
        for tile in node.children("tile")? {
            let place = || tile.named_place();
            tileset.entries.insert(tile.required("id").at(place)?, entry(tile).at(place)?);
        }
        Ok(tileset)
    }

    fn header(node: Element, path: &str) -> Result<Self, Error> {
        let sheet = image(node, path)?;
        let tile_size = node.each_or(["tilewidth", "tileheight"], 0)?;
        if sheet.is_some() && tile_size.contains(&0) {
            return Err(Error::Damaged("`tilewidth` and `tileheight` must be above 0".to_owned()));
        }
        let offset = node.child("tileoffset").map(|at| at.each_or(["x", "y"], 0.0));
        Ok(Self {
            name: node.or("name", String::new())?,
            sheet,
            layout: SheetLayout {
                tile_size,
                margin: node.or("margin", 0)?,
                spacing: node.or("spacing", 0)?,
            },
            options: DrawOptions {
                offset: offset.transpose()?.unwrap_or_default(),
                fills_cell: choice(node, "tilerendersize", &[("tile", false), ("grid", true)])?,
                keeps_aspect: choice(
                    node,
                    "fillmode",
                    &[("stretch", false), ("preserve-aspect-fit", true)],
                )?,
                alignment: choice(node, "objectalignment", &ALIGNMENTS)?,
            },
            entries: HashMap::new(),
            path: path.to_owned(),
            terrain_sets: terrain::read(node)?,
        })
    }
}

fn entry(tile: Element) -> Result<TileEntry, Error> {
    let mut animation = Vec::new();
    for frame in tile.children("frame")? {
        let [id, milliseconds] = frame.required_each(["tileid", "duration"])?;
        if milliseconds > 0 {
            animation.push((id, milliseconds as f32 / 1000.0));
        }
    }
    Ok(TileEntry {
        class: properties::class(tile).unwrap_or_default(),
        properties: properties::read(tile)?,
        sheet: image(tile, "")?,
        region: tile.each_or(["x", "y", "width", "height"], 0)?,
        animation,
        probability: tile.or("probability", 1.0f32)?.max(0.0),
    })
}

/// Reads the `<image>` of a tileset, a tile or a layer in the file at `path`.
pub fn image(owner: Element, path: &str) -> Result<Option<Sheet>, Error> {
    let Some(image) = owner.child("image") else { return Ok(None) };
    match image.word("source") {
        Some(source) => Ok(Some(Sheet {
            path: links::resolve(path, source)?,
            color_key: image
                .optional("trans")?
                .map(|Color([red, green, blue, _])| [red, green, blue]),
        })),
        None if matches!(image, Element::Xml(_)) && image.child("data").is_some() => {
            Err(Error::Unsupported(
                "images embedded in a map or a tileset are not supported; link an image file"
                    .to_owned(),
            ))
        }
        None => Ok(None),
    }
}
