//! Reads a map's tree of layers.

use std::collections::HashMap;

use super::element::Element;
use super::extent::Extent;
use super::image_layer::ImageLayer;
use super::properties;
use super::state::MapState;
use super::tile_table::TileTable;
use crate::error::Context;
use crate::map::color::Color;
use crate::map::links::LinkedFiles;
use crate::map::{Blend, Layer, Map, Part};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::{Document, Error, limits};

/// The values that a layer inherits, accumulated over all the groups around it.
#[derive(Clone, Copy)]
struct Inherited {
    parent: Option<usize>,
    depth: usize,
    offset: [f64; 2],
    parallax: [f64; 2],
    /// The map's parallax origin.
    origin: [f64; 2],
}

pub fn read(document: &Document, links: LinkedFiles) -> Result<Map, Error> {
    let root = Element::root(document, "map")?;
    let place = || root.named_place();
    let extent = Extent::read(root).at(place)?;
    let background = root.optional("backgroundcolor").at(place)?.map(|Color(color)| color);
    let origin = root.each_or(["parallaxoriginx", "parallaxoriginy"], 0.0f64).at(place)?;
    let mut tile_table = TileTable::new(links);
    let mut state = MapState {
        extent,
        gid_ranges: tile_table.gid_ranges(root, "")?,
        tile_table,
        known_gids: Vec::new(),
        templates: HashMap::new(),
        layers: Vec::new(),
        image_layers: Vec::new(),
        margins: [0.0; 4],
        cell_count: 0,
        placement_count: 0,
        object_bytes: 0,
    };
    state.group(
        root,
        Inherited { parent: None, depth: 0, offset: [0.0; 2], parallax: [1.0; 2], origin },
    )?;
    let edges = state.edges();
    state.place_image_layers(edges, origin)?;
    let [left, top, right, bottom] = edges;
    let whole = Part {
        layers: 0..state.layers.len(),
        bounds: [left, top, right - left, bottom - top].map(|n| n as f32),
        background,
        properties: properties::read(root).at(place)?,
        ..Part::default()
    };
    Ok(Map {
        parts: vec![whole],
        layers: state.layers,
        ..state.tile_table.finish(&state.gid_ranges)
    })
}

pub fn read_tileset(document: &Document, links: LinkedFiles) -> Result<Map, Error> {
    let mut tile_table = TileTable::new(links);
    let gid_ranges = tile_table.only_tileset(Element::root(document, "tileset")?)?;
    Ok(tile_table.finish(&gid_ranges))
}

impl MapState<'_> {
    fn group(&mut self, group: Element, outer: Inherited) -> Result<(), Error> {
        for node in group.layers()? {
            let inner = self.layer(node, outer).at(|| {
                format!("{}: layer {}", node.place(), quote(node.word("name").unwrap_or_default()))
            })?;
            if node.tag() == "group" {
                self.group(node, inner)?;
            }
        }
        Ok(())
    }

    fn blend(&mut self, layer: Element) -> Blend {
        match layer.word("mode").unwrap_or("normal") {
            "normal" => Blend::Normal,
            "add" => Blend::Add,
            "multiply" => Blend::Multiply,
            "screen" => Blend::Screen,
            other => {
                let (name, mode) = (quote(layer.word("name").unwrap_or_default()), quote(other));
                self.tile_table.links.warn(&format!(
                    "layer {name} is drawn as normal: its blend mode {mode} is not supported, as add, multiply and screen are"
                ));
                Blend::Normal
            }
        }
    }

    /// Adds one layer, without a group's members, and returns what those would inherit.
    fn layer(&mut self, node: Element, outer: Inherited) -> Result<Inherited, Error> {
        limits::check(outer.depth, limits::DEPTH, "nested groups")?;
        limits::check(self.layers.len() + 1, limits::LAYERS, "layers")?;
        let kind = node.tag();
        // Before Tiled 0.15, an image layer had a position in place of an offset.
        let is_old =
            kind == "imagelayer" && node.scalar("offsetx").or(node.scalar("offsety")).is_none();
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
            origin: outer.origin,
        };
        let mut layer = Layer {
            offset: offset.map(|n| n as f32),
            visible: node.or("visible", true)?,
            opacity: node.or("opacity", 1.0f32)?.clamp(0.0, 1.0),
            tint: node.or("tintcolor", Color([255; 4]))?.0,
            parallax: parallax.map(|n| n as f32),
            parallax_origin: [0, 1].map(|axis| (outer.origin[axis] - outer.offset[axis]) as f32),
            blend: self.blend(node),
            properties: properties::read(node)?,
            ..Layer::new(node.or("name", String::new())?, outer.parent)
        };
        match kind {
            "layer" => {
                layer.cells = Some(self.tile_layer(node)?);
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
        let mut edges = self.extent.edges();
        self.image_layers.iter().for_each(|image| image.extend_bounds(&mut edges));
        let [left, top, right, bottom] = self.margins;
        [edges[0] - left, edges[1] - top, edges[2] + right, edges[3] + bottom]
    }
}
