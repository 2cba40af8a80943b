//! Reads a TMX file's tree of layers.

mod backdrop;
mod cells;
mod grid;
mod links;
mod objects;
mod outline;
mod palette;
mod properties;
mod quad;
mod tileset;

use std::collections::HashMap;
use std::rc::Rc;

use roxmltree::Node;

use super::{Files, Layer, Map};
use crate::syntax::fields::{Fields, FromScalar, Scalar};
use crate::syntax::text::quote;
use crate::syntax::xml;
use crate::{At, Error, limits};
use backdrop::Backdrop;
use grid::Grid;
use links::Links;
use palette::{Catalogue, Palette};

/// The state of one map while its layers are read.
struct Reader<'a> {
    grid: Grid,
    palette: Palette<'a>,
    catalogue: Catalogue,
    /// By path.
    templates: HashMap<String, Rc<objects::Stated>>,
    layers: Vec<Layer>,
    /// Laid out last, since a repeating one needs the bounds.
    backdrops: Vec<Backdrop>,
    /// Left, top, right and bottom of the cells that hold tiles, all inclusive.
    used: Option<[i64; 4]>,
    /// How far the offsets of tile layers reach past the left, top, right and bottom.
    margins: [f64; 4],
    cell_count: usize,
    placement_count: usize,
    object_bytes: usize,
}

/// What a layer takes from the groups around it, compounded.
#[derive(Clone, Copy)]
struct Inherited {
    parent: Option<usize>,
    depth: usize,
    offset: [f64; 2],
    parallax: [f64; 2],
}

pub fn read(bytes: &[u8], files: &mut dyn Files) -> Result<Map, Error> {
    let text = xml::decode(bytes)?;
    let document = xml::parse(&text)?;
    let root = document.root_element();
    let place = || format!("{}: <map>", xml::line(root));
    let grid = Grid::read(root).at(place)?;
    let background = root.maybe("backgroundcolor").at(place)?.map(|Color(color)| color);
    let origin = root.each_or(["parallaxoriginx", "parallaxoriginy"], 0.0f64).at(place)?;
    let mut palette = Palette::new(Links::new(files));
    let mut reader = Reader {
        grid,
        catalogue: palette.catalogue(root, "")?,
        palette,
        templates: HashMap::new(),
        layers: Vec::new(),
        backdrops: Vec::new(),
        used: None,
        margins: [0.0; 4],
        cell_count: 0,
        placement_count: 0,
        object_bytes: 0,
    };
    reader
        .group(root, Inherited { parent: None, depth: 0, offset: [0.0; 2], parallax: [1.0; 2] })?;
    let edges = reader.edges();
    reader.place_backdrops(edges, origin)?;
    let [left, top, right, bottom] = edges;
    Ok(Map {
        bounds: [left, top, right - left, bottom - top].map(|n| n as f32),
        background,
        parallax_origin: origin.map(|n| n as f32),
        sheets: reader.palette.sheets,
        tiles: reader.palette.tiles,
        layers: reader.layers,
    })
}

impl Reader<'_> {
    fn group(&mut self, group: Node, outer: Inherited) -> Result<(), Error> {
        for node in group.children() {
            let kind = node.tag_name().name();
            if !matches!(kind, "layer" | "objectgroup" | "imagelayer" | "group") {
                continue;
            }
            let inner = self.layer(node, outer).at(|| {
                let name = quote(node.attribute("name").unwrap_or_default());
                format!("{}: layer {name}", xml::line(node))
            })?;
            if kind == "group" {
                self.group(node, inner)?;
            }
        }
        Ok(())
    }

    /// Adds one layer, without a group's members, and returns what those would inherit.
    fn layer(&mut self, node: Node, outer: Inherited) -> Result<Inherited, Error> {
        limits::check(outer.depth, limits::DEPTH, "nested groups")?;
        limits::check(self.layers.len() + 1, limits::LAYERS, "layers")?;
        if let Some(mode) = node.attribute("mode").filter(|&mode| mode != "normal") {
            let cause =
                format!("the blend mode {} is not supported; set it to Normal", quote(mode));
            return Err(Error::Unsupported(cause));
        }
        let kind = node.tag_name().name();
        // Before Tiled 0.15, an image layer had a position in place of an offset.
        let is_old = kind == "imagelayer"
            && !node.has_attribute("offsetx")
            && !node.has_attribute("offsety");
        let offset =
            node.each_or(if is_old { ["x", "y"] } else { ["offsetx", "offsety"] }, 0.0f64)?;
        let parallax = node.each_or(["parallaxx", "parallaxy"], 1.0f64)?;
        let inner = Inherited {
            parent: Some(self.layers.len()),
            depth: outer.depth + 1,
            offset: [0, 1].map(|axis| outer.offset[axis] + offset[axis]),
            parallax: [0, 1].map(|axis| {
                (outer.parallax[axis] * parallax[axis]).clamp(-limits::MAGNITUDE, limits::MAGNITUDE)
            }),
        };
        let mut layer = Layer {
            name: node.or("name", String::new())?,
            parent: outer.parent,
            offset: offset.map(|n| n as f32),
            visible: node.or("visible", true)?,
            opacity: node.or("opacity", 1.0f32)?.clamp(0.0, 1.0),
            tint: node.or("tintcolor", Color([255; 4]))?.0,
            parallax: parallax.map(|n| n as f32),
            placements: Vec::new(),
            objects: Vec::new(),
        };
        match kind {
            "layer" => {
                layer.placements = self.tile_layer(node)?;
                let [x, y] = inner.offset;
                for (margin, reach) in self.margins.iter_mut().zip([-x, -y, x, y]) {
                    *margin = margin.max(reach.ceil());
                }
            }
            "objectgroup" => self.object_layer(node, &mut layer)?,
            "imagelayer" => self.image_layer(node, inner)?,
            _ => {}
        }
        self.layers.push(layer);
        Ok(inner)
    }

    /// Left, top, right and bottom of what Tiled exports.
    fn edges(&self) -> [f64; 4] {
        let mut edges = self.grid.edges(self.used);
        self.backdrops.iter().for_each(|backdrop| backdrop.widen(&mut edges));
        let [left, top, right, bottom] = self.margins;
        [edges[0] - left, edges[1] - top, edges[2] + right, edges[3] + bottom]
    }

    fn count_placements(&mut self, more: usize) -> Result<(), Error> {
        self.placement_count = self.placement_count.saturating_add(more);
        limits::check(self.placement_count, limits::PLACEMENTS, "placed tiles in a map")
    }
}

/// Straight RGBA, from `#RRGGBB` or `#AARRGGBB` with or without the `#`.
struct Color([u8; 4]);

impl FromScalar for Color {
    const EXPECTED: &str = "a colour such as #RRGGBB or #AARRGGBB";

    fn from_scalar(scalar: Scalar) -> Option<Self> {
        let Scalar::Text(text) = scalar else { return None };
        let digits = text.trim().trim_start_matches('#');
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        match digits.len() {
            6 => Some(Self([red, green, blue, 255])),
            8 => Some(Self([red, green, blue, alpha])),
            _ => None,
        }
    }
}

/// What an attribute's word stands for. The first choice is the default.
fn choice<T: Copy>(node: Node, key: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let word = node.attribute(key).filter(|word| !word.is_empty()).unwrap_or(choices[0].0);
    choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        Error::Unsupported(format!(
            "`{key}` is {}, but must be one of {}",
            quote(word),
            names.join(", ")
        ))
    })
}
