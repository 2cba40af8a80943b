//! Reads a TMX file's tree of layers.

use std::collections::HashMap;

use roxmltree::Node;

use super::attributes::Color;
use super::grid::Grid;
use super::image_layer::ImageLayer;
use super::links::LinkedFiles;
use super::state::MapState;
use super::tile_table::TileTable;
use crate::error::Context;
use crate::map::{Files, Layer, Map};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::xml;
use crate::{Error, limits};

/// The values that a layer inherits, accumulated over all the groups around it.
#[derive(Clone, Copy)]
struct Inherited {
    parent: Option<usize>,
    depth: usize,
    offset: [f64; 2],
    parallax: [f64; 2],
}

pub fn read(root: Node, files: &mut dyn Files) -> Result<Map, Error> {
    let place = || format!("{}: <map>", xml::line(root));
    let grid = Grid::read(root).at(place)?;
    let background = root.optional("backgroundcolor").at(place)?.map(|Color(color)| color);
    let origin = root.each_or(["parallaxoriginx", "parallaxoriginy"], 0.0f64).at(place)?;
    let mut tile_table = TileTable::new(LinkedFiles::new(files));
    let mut state = MapState {
        grid,
        gid_ranges: tile_table.gid_ranges(root, "")?,
        tile_table,
        templates: HashMap::new(),
        layers: Vec::new(),
        image_layers: Vec::new(),
        used: None,
        margins: [0.0; 4],
        cell_count: 0,
        placement_count: 0,
        object_bytes: 0,
    };
    state
        .group(root, Inherited { parent: None, depth: 0, offset: [0.0; 2], parallax: [1.0; 2] })?;
    let edges = state.edges();
    state.place_image_layers(edges, origin)?;
    let [left, top, right, bottom] = edges;
    Ok(Map {
        bounds: [left, top, right - left, bottom - top].map(|n| n as f32),
        background,
        parallax_origin: origin.map(|n| n as f32),
        sheets: state.tile_table.sheets,
        tiles: state.tile_table.tiles,
        layers: state.layers,
    })
}

impl MapState<'_> {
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
            "imagelayer" => {
                let (index, Inherited { offset, parallax, .. }) = (self.layers.len(), inner);
                let image = ImageLayer::read(node, index, offset, parallax, &mut self.tile_table)?;
                self.image_layers.extend(image);
            }
            _ => {}
        }
        self.layers.push(layer);
        Ok(inner)
    }

    /// Fills in the placements of the image layers, once the map's `edges` are known.
    fn place_image_layers(&mut self, edges: [f64; 4], origin: [f64; 2]) -> Result<(), Error> {
        for image in std::mem::take(&mut self.image_layers) {
            let copies @ [[_, columns], [_, rows]] = image.copies(edges, origin);
            self.count_placements((columns * rows) as usize)
                .at(|| format!("layer {}", quote(&self.layers[image.layer].name)))?;
            self.layers[image.layer].placements = image.placements(copies);
        }
        Ok(())
    }

    /// Returns the left, top, right and bottom of the picture that Tiled would export.
    fn edges(&self) -> [f64; 4] {
        let mut edges = self.grid.edges(self.used);
        self.image_layers.iter().for_each(|image| image.extend_bounds(&mut edges));
        let [left, top, right, bottom] = self.margins;
        [edges[0] - left, edges[1] - top, edges[2] + right, edges[3] + bottom]
    }
}
