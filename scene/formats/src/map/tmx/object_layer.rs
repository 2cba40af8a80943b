//! Object layers and templates.

use std::rc::Rc;

use roxmltree::Node;

use super::attributes::choice;
use super::grid::Orientation;
use super::object_fields::ObjectFields;
use super::outline::Outline;
use super::quad::Quad;
use super::state::MapState;
use super::{links, properties};
use crate::error::Context;
use crate::map::{Layer, Object, Placement, Shape};
use crate::syntax::fields::Fields;
use crate::syntax::xml;
use crate::{Error, limits};

impl MapState<'_> {
    pub(super) fn object_layer(&mut self, group: Node, layer: &mut Layer) -> Result<(), Error> {
        let top_down = choice(group, "draworder", &[("topdown", true), ("index", false)])?;
        let mut drawn = Vec::new();
        for node in xml::children(group, "object") {
            let mut read = || -> Result<(), Error> {
                let position = node.each_or(["x", "y"], 0.0)?;
                let (object, placement) = self.object(node, self.grid.project(position))?;
                layer.objects.push(object);
                // Tiled sorts by the stated y, even on an isometric map. Adding 0 turns −0 into 0.
                drawn.extend(placement.map(|placement| (position[1] + 0.0, placement)));
                Ok(())
            };
            read().at(|| format!("the object at {}", xml::line(node)))?;
        }
        if top_down {
            drawn.sort_by(|a, b| f64::total_cmp(&a.0, &b.0));
        }
        self.count_placements(drawn.len())?;
        layer.placements = drawn.into_iter().map(|(_, placement)| placement).collect();
        Ok(())
    }

    fn object(
        &mut self,
        node: Node,
        position: [f64; 2],
    ) -> Result<(Object, Option<Placement>), Error> {
        let own = ObjectFields::read(node, &self.gid_ranges)?;
        let base = node.attribute("template").map(|path| self.template(path)).transpose()?;
        let base = base.unwrap_or_default();
        let size = [0, 1].map(|axis| own.size[axis].or(base.size[axis]).unwrap_or(0.0));
        let tile = own.tile.or(base.tile);
        let degrees = own.rotation.or(base.rotation).unwrap_or(0.0);
        let outline = own.outline.as_ref().or(base.outline.as_ref()).unwrap_or(Outline::RECTANGLE);
        let mut placement = None;
        let (shape, points) = if let Some((key, gid)) = tile {
            let resolved = self.tile_table.resolve(key)?;
            let size = [0, 1].map(|i| if size[i] == 0.0 { resolved.size[i] } else { size[i] });
            let alignment = resolved.options.alignment.unwrap_or(match self.grid.orientation {
                Orientation::Isometric => [0.5, 1.0],
                _ => [0.0, 1.0],
            });
            let corner = [0, 1].map(|axis| -alignment[axis] * size[axis]);
            let hexagonal = self.grid.orientation == Orientation::Hexagonal;
            let mut quad = Quad::new(&resolved, gid, corner, size, hexagonal);
            quad.rotate([0.0; 2], degrees);
            let placed = quad.place(resolved.tile, position);
            let Placement { corner, across, down, .. } = placed;
            let at = |[u, v]: [f32; 2]| [0, 1].map(|i| corner[i] + u * across[i] + v * down[i]);
            placement = own.visible.or(base.visible).unwrap_or(true).then_some(placed);
            (Shape::Tile, [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(at).into())
        } else {
            (outline.shape, outline.place(&self.grid, position, size, degrees))
        };
        let entry = tile.and_then(|(key, _)| self.tile_table.entry(key));
        let name = own.name.as_ref().or(base.name.as_ref());
        let class = own.class.as_ref().or(base.class.as_ref()).or(entry.map(|entry| &entry.class));
        let sources = entry.map(|entry| &entry.properties).into_iter();
        let sources = sources.chain([&base.properties, &own.properties]);
        self.object_bytes += size_of::<Object>()
            + size_of_val(&points[..])
            + name.into_iter().chain(class).map(String::len).sum::<usize>()
            + sources.clone().map(properties::bytes).sum::<usize>();
        limits::check(self.object_bytes, limits::OBJECT_BYTES, "bytes of objects")?;
        let object = Object {
            id: node.or("id", 0)?,
            name: name.cloned().unwrap_or_default(),
            class: class.cloned().unwrap_or_default(),
            position: position.map(|n| n as f32),
            size: size.map(|n| n as f32),
            rotation: degrees.to_radians() as f32,
            shape,
            points,
            properties: properties::merge(sources),
        };
        let numbers = object.points.iter().chain([&object.position, &object.size]).flatten();
        if !numbers.chain([&object.rotation]).all(|number| number.is_finite()) {
            return Err(Error::Damaged("its position, size or points are too large".to_owned()));
        }
        Ok((object, placement))
    }

    fn template(&mut self, path: &str) -> Result<Rc<ObjectFields>, Error> {
        let path = links::resolve("", path)?;
        if let Some(known) = self.templates.get(&path) {
            return Ok(Rc::clone(known));
        }
        let bytes = self.tile_table.links.read(&path)?;
        let source = self.tile_table.links.decode(&path, &bytes);
        let template = Rc::new(links::open(&path, &source, "template", |root| {
            let gid_ranges = self.tile_table.gid_ranges(root, &path)?;
            let object = xml::children(root, "object").next();
            let object = object.ok_or_else(|| Error::Damaged("it has no <object>".to_owned()))?;
            ObjectFields::read(object, &gid_ranges).at(|| xml::line(object))
        })?);
        self.templates.insert(path, Rc::clone(&template));
        Ok(template)
    }
}
