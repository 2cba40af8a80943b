//! Tilesets as their files state them.

use std::collections::HashMap;

use roxmltree::Node;

use super::attributes::{Color, choice};
use super::links;
use super::properties::{self, Properties};
use crate::Error;
use crate::error::Context;
use crate::map::Sheet;
use crate::syntax::fields::Fields;
use crate::syntax::xml;

pub struct Tileset {
    pub name: String,
    /// The one image that holds all the tiles, or `None` for a collection of images.
    pub sheet: Option<Sheet>,
    tile_size: [u32; 2],
    margin: u32,
    spacing: u32,
    pub options: DrawOptions,
    /// The `<tile>` elements, by their ids within the tileset.
    pub entries: HashMap<u32, TileEntry>,
    /// The file that holds the tileset. Its entries' images are named relative to that file.
    pub path: String,
}

/// How a tileset's tiles are placed.
#[derive(Clone, Copy)]
pub struct DrawOptions {
    /// The offset at which tiles are drawn, in the tile's own texels.
    pub offset: [f64; 2],
    /// Whether a tile layer draws each tile at the size of a cell, and not at its own size.
    pub fills_cell: bool,
    pub keeps_aspect: bool,
    /// The fraction of a tile object's size that lies at its position. If `None`, the map's
    /// orientation decides.
    pub alignment: Option<[f64; 2]>,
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
    pub fn read(node: Node, path: &str) -> Result<Self, Error> {
        let mut tileset =
            Self::header(node, path).at(|| format!("{}: <tileset>", xml::line(node)))?;
        for tile in xml::children(node, "tile") {
            let place = || format!("{}: <tile>", xml::line(tile));
            tileset.entries.insert(tile.required("id").at(place)?, entry(tile).at(place)?);
        }
        Ok(tileset)
    }

    fn header(node: Node, path: &str) -> Result<Self, Error> {
        let sheet = image(node, path)?;
        let tile_size = node.each_or(["tilewidth", "tileheight"], 0)?;
        if sheet.is_some() && tile_size.contains(&0) {
            return Err(Error::Damaged("`tilewidth` and `tileheight` must be above 0".to_owned()));
        }
        let offset = xml::children(node, "tileoffset").next().map(|at| at.each_or(["x", "y"], 0.0));
        Ok(Self {
            name: node.or("name", String::new())?,
            sheet,
            tile_size,
            margin: node.or("margin", 0)?,
            spacing: node.or("spacing", 0)?,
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
        })
    }

    /// Returns a tile's region on the tileset's one image, or `None` if it lies outside. Like
    /// Tiled, this counts columns from the image's real size.
    pub fn region_of(&self, id: u32, image: [u32; 2]) -> Option<[u32; 4]> {
        let [id, margin, spacing] = [id, self.margin, self.spacing].map(u64::from);
        let pitch = self.tile_size.map(|side| u64::from(side) + spacing);
        let [columns, rows] = [0, 1]
            .map(|axis| (u64::from(image[axis]) + spacing).saturating_sub(margin) / pitch[axis]);
        (id < columns * rows).then(|| {
            let corner =
                [id % columns * pitch[0], id / columns * pitch[1]].map(|n| (margin + n) as u32);
            [corner[0], corner[1], self.tile_size[0], self.tile_size[1]]
        })
    }
}

fn entry(tile: Node) -> Result<TileEntry, Error> {
    let mut animation = Vec::new();
    for frame in xml::children(tile, "animation").flat_map(|list| xml::children(list, "frame")) {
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
    })
}

/// Reads the `<image>` of a tileset, a tile or a layer in the file at `path`.
pub fn image(owner: Node, path: &str) -> Result<Option<Sheet>, Error> {
    let Some(image) = xml::children(owner, "image").next() else { return Ok(None) };
    match image.attribute("source").filter(|source| !source.is_empty()) {
        Some(source) => Ok(Some(Sheet {
            path: links::resolve(path, source)?,
            color_key: image
                .optional("trans")?
                .map(|Color([red, green, blue, _])| [red, green, blue]),
        })),
        None if xml::children(image, "data").next().is_some() => Err(Error::Unsupported(
            "images embedded in a map or a tileset are not supported; link an image file"
                .to_owned(),
        )),
        None => Ok(None),
    }
}
