//! A project's worlds, and where their levels lie.

use std::collections::HashMap;

use super::state::Project;
use super::tilesets::Tilesets;
use crate::Error;
use crate::error::Context;
use crate::map::color::Color;
use crate::map::links::{self, LinkedFiles};
use crate::map::{Layer, Map, Part};
use crate::syntax::fields::{Fields, missing};
use crate::syntax::text::quote;
use crate::syntax::tree::Value;

/// The pixels between the levels of a world that lists them in a row or a column, and gives them no places.
const GAP: f64 = 32.0;

pub fn read(root: &Value, links: LinkedFiles) -> Result<Map, Error> {
    let definitions = root.get("defs").ok_or_else(|| missing("defs"))?;
    let by_uid = |key| -> Result<HashMap<i64, &Value>, Error> {
        definitions.list(key)?.iter().map(|it| Ok((it.required("uid")?, it))).collect()
    };
    let mut project = Project {
        tilesets: Tilesets::new(by_uid("tilesets").at(|| "`defs.tilesets`".to_owned())?, links),
        layer_definitions: by_uid("layers").at(|| "`defs.layers`".to_owned())?,
        layers: Vec::new(),
        entity_ids: HashMap::new(),
        placed: 0,
    };
    let (background, mut parts) = (root.optional("bgColor")?.map(|Color(rgba)| rgba), Vec::new());
    let worlds = Some(root.list("worlds")?).filter(|all| !all.is_empty());
    for world in worlds.unwrap_or(std::slice::from_ref(root)) {
        let (first_layer, levels) = (project.layers.len(), project.levels(world)?);
        let corners = levels
            .iter()
            .flat_map(|it| [it.position, [0, 1].map(|i| it.position[i] + it.bounds[i + 2])]);
        let [left, top] =
            corners.clone().reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or_default();
        let [right, bottom] =
            corners.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]).unwrap_or_default();
        parts.push(Part {
            name: world.or("identifier", "World".to_owned())?,
            layers: first_layer..project.layers.len(),
            levels: parts.len() + 1..parts.len() + 1 + levels.len(),
            bounds: [left, top, right - left, bottom - top],
            background,
            ..Part::default()
        });
        parts.extend(levels);
    }
    Ok(Map { parts, layers: project.layers, ..project.tilesets.finish() })
}

impl Project<'_, '_> {
    /// Adds a group for each level of `world`, with the deepest first.
    fn levels(&mut self, world: &Value) -> Result<Vec<Part>, Error> {
        let axis = match &*world.or("worldLayout", String::new())? {
            "LinearHorizontal" => Some(0),
            "LinearVertical" => Some(1),
            _ => None,
        };
        let (mut levels, mut parts, mut next) =
            (Vec::from_iter(world.list("levels")?), Vec::new(), [0.0; 2]);
        if axis.is_none() {
            levels.sort_by_key(|level| level.or("worldDepth", 0i64).unwrap_or(0));
        }
        for level in levels {
            let name = level.or("identifier", String::new())?;
            let place = || format!("level {}", quote(&name));
            let position = if axis.is_some() {
                next
            } else {
                level.each_or(["worldX", "worldY"], 0.0).at(place)?
            };
            let group = self.add(Layer {
                offset: position.map(|n| n as f32),
                ..Layer::new(name.clone(), None)
            })?;
            let part = self.level_or_its_file(level, group).at(place)?;
            axis.into_iter().for_each(|axis| next[axis] += f64::from(part.bounds[axis + 2]) + GAP);
            parts.push(Part { name, position: self.layers[group].offset, ..part });
        }
        Ok(parts)
    }

    fn level_or_its_file(&mut self, level: &Value, group: usize) -> Result<Part, Error> {
        let written = level.optional::<String>("externalRelPath")?;
        let Some(written) = written.filter(|_| level.get("layerInstances").is_none()) else {
            return self.level(level, group);
        };
        let path = links::resolve("", &written)?;
        let bytes = self.tilesets.links.read(&path)?;
        let source = self.tilesets.links.decode(&path, &bytes);
        links::open(&path, &source, |document| {
            let level = document.json()?.filter(|it| it.get("layerInstances").is_some());
            self.level(level.ok_or_else(|| document.is_not("an LDtk level"))?, group)
        })
    }

    fn level(&mut self, level: &Value, group: usize) -> Result<Part, Error> {
        let size = level.required_each::<u32, 2>(["pxWid", "pxHei"])?.map(f64::from);
        let background = level.optional("__bgColor")?.map(|Color(rgba)| rgba);
        self.background(level, group, size, background).at(|| "its background".to_owned())?;
        for layer in level.list("layerInstances")?.iter().rev() {
            let name = layer.or("__identifier", String::new())?;
            self.layer(layer, Layer::new(name.clone(), Some(group)), size)
                .at(|| format!("layer {}", quote(&name)))?;
        }
        // Seen from afar, a layer with a parallax would drift over the other levels.
        let drifts = self.layers[group..].iter().any(|layer| layer.parallax != [1.0; 2]);
        self.layers[group].clip = drifts.then_some(size.map(|n| n as f32));
        Ok(Part {
            layers: group + 1..self.layers.len(),
            bounds: [0.0, 0.0, size[0] as f32, size[1] as f32],
            background,
            properties: self.fields(level)?,
            ..Part::default()
        })
    }
}
