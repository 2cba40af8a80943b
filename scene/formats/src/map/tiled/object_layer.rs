//! Object layers and templates.

use std::rc::Rc;

use super::attributes::choice;
use super::element::Element;
use super::object_fields::ObjectFields;
use super::outline::Outline;
use super::properties;
use super::state::MapState;
use crate::error::Context;
use crate::map::quad::Quad;
use crate::map::{Label, Layer, MapShape, Object, Orientation, Placement, links};
use crate::syntax::fields::Fields;
use crate::{Error, limits};

impl MapState<'_> {
    pub(super) fn object_layer(&mut self, group: Element, layer: &mut Layer) -> Result<(), Error> {
        let top_down = choice(group, "draworder", &[("topdown", true), ("index", false)])?;
        let mut drawn = Vec::new();
        for node in group.children("object")? {
            let mut read = || -> Result<(), Error> {
                let position = node.each_or(["x", "y"], 0.0)?;
                let placement = self.object(node, self.extent.grid.project(position), layer)?;
                // Tiled sorts by the stated y, even on an isometric map. Adding 0 turns −0 into 0.
                drawn.extend(placement.map(|placement| (position[1] + 0.0, placement)));
                Ok(())
            };
            read().at(|| format!("the object at {}", node.place()))?;
        }
        if top_down {
            drawn.sort_by(|a, b| f64::total_cmp(&a.0, &b.0));
        }
        self.count_placements(drawn.len())?;
        layer.placements = drawn.into_iter().map(|(_, placement)| placement).collect();
        Ok(())
    }

    /// Adds an object to `layer`, and returns its tile if that is shown.
    fn object(
        &mut self,
        node: Element,
        position: [f64; 2],
        layer: &mut Layer,
    ) -> Result<Option<Placement>, Error> {
        let own = ObjectFields::read(node, &self.gid_ranges)?;
        let base = node.word("template").map(|path| self.template(path)).transpose()?;
        let base = base.unwrap_or_default();
        let size = [0, 1].map(|axis| own.size[axis].or(base.size[axis]).unwrap_or(0.0));
        let tile = own.tile.or(base.tile);
        let degrees = own.rotation.or(base.rotation).unwrap_or(0.0);
        let outline = own.outline.as_ref().or(base.outline.as_ref()).unwrap_or(Outline::RECTANGLE);
        let is_visible = own.visible.or(base.visible).unwrap_or(true);
        let opacity = own.opacity.or(base.opacity).unwrap_or(1.0).clamp(0.0, 1.0);
        let (label, grid) = (own.label.as_ref().or(base.label.as_ref()), self.extent.grid);
        let mut placement = None;
        let (shape, points) = if let Some((key, gid)) = tile {
            let index = self.tile_table.resolve(key)?;
            let tile = &self.tile_table.tiles[index as usize];
            let size = [0, 1].map(|i| if size[i] == 0.0 { tile.size[i].into() } else { size[i] });
            let alignment = tile.options.alignment.unwrap_or(match grid.orientation {
                Orientation::Isometric => [0.5, 1.0],
                _ => [0.0, 1.0],
            });
            let corner = [0, 1].map(|axis| -alignment[axis] * size[axis]);
            let mut quad = Quad::new(tile, gid, corner, size, &grid);
            quad.rotate([0.0; 2], degrees);
            let placed = Placement { opacity, ..quad.place(index, position) };
            let Placement { corner, across, down, .. } = placed;
            let at = |[u, v]: [f32; 2]| [0, 1].map(|i| corner[i] + u * across[i] + v * down[i]);
            placement = Some(placed);
            (MapShape::Tile, [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(at).into())
        } else {
            (outline.shape, outline.place(&grid, position, size, degrees))
        };
        let entry = tile.and_then(|(key, _)| self.tile_table.entry(key));
        let name = own.name.as_ref().or(base.name.as_ref());
        let class = own.class.as_ref().or(base.class.as_ref()).or(entry.map(|entry| &entry.class));
        let sources = entry.map(|entry| &entry.properties).into_iter();
        let sources = sources.chain([&base.properties, &own.properties]);
        self.object_bytes += size_of::<Object>()
            + size_of_val(&points[..])
            + name
                .into_iter()
                .chain(class)
                .chain(label.map(|it| &it.string))
                .map(String::len)
                .sum::<usize>()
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
            tile: placement.map(|it| (0, it.tile)),
            text: label.map(|it| it.string.clone()),
            properties: properties::merge(sources),
        };
        let numbers = object.points.iter().chain([&object.position, &object.size]).flatten();
        if !numbers.chain([&object.rotation]).all(|number| number.is_finite()) {
            return Err(Error::Damaged("its position, size or points are too large".to_owned()));
        }
        layer.labels.extend(label.filter(|_| is_visible).map(|label| Label {
            name: object.name.clone(),
            position: object.position,
            size: object.size,
            rotation: object.rotation,
            opacity,
            ..label.clone()
        }));
        layer.objects.push(object);
        Ok(placement.filter(|_| is_visible))
    }

    fn template(&mut self, path: &str) -> Result<Rc<ObjectFields>, Error> {
        let path = links::resolve("", path)?;
        if let Some(known) = self.templates.get(&path) {
            return Ok(Rc::clone(known));
        }
        let bytes = self.tile_table.links.read(&path)?;
        let source = self.tile_table.links.decode(&path, &bytes);
        let template = Rc::new(links::open(&path, &source, |document| {
            let root = Element::root(document, "template")?;
            let gid_ranges = self.tile_table.gid_ranges(root, &path)?;
            let object = root.child("object");
            let object = object.ok_or_else(|| Error::Damaged("it has no object".to_owned()))?;
            ObjectFields::read(object, &gid_ranges).at(|| object.place())
        })?);
        self.templates.insert(path, Rc::clone(&template));
        Ok(template)
    }
}
