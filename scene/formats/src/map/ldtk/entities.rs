//! Entities, as a map's objects.

use super::state::Project;
use super::tiles::pair;
use crate::Error;
use crate::error::Context;
use crate::map::{Layer, MapShape, Object};
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::syntax::tree::Value;

impl Project<'_, '_> {
    pub(super) fn entities(&mut self, instance: &Value, layer: &mut Layer) -> Result<(), Error> {
        for entity in instance.list("entityInstances")? {
            let class = entity.or("__identifier", String::new())?;
            let object = self.entity(entity).at(|| format!("entity {}", quote(&class)))?;
            layer.objects.push(Object { class, ..object });
        }
        Ok(())
    }

    fn entity(&mut self, entity: &Value) -> Result<Object, Error> {
        let (position, size) = (pair(entity, "px")?, entity.each_or(["width", "height"], 0.0f64)?);
        let pivot =
            if entity.get("__pivot").is_some() { pair(entity, "__pivot")? } else { [0.0; 2] };
        let corner = |share: [f64; 2]| {
            [0, 1].map(|i| (position[i] + (share[i] - pivot[i]) * size[i]) as f32)
        };
        let name: String = entity.or("iid", String::new())?;
        Ok(Object {
            id: if name.is_empty() { 0 } else { self.entity_id(name.clone()) },
            name,
            class: String::new(),
            position: position.map(|n| n as f32),
            size: size.map(|n| n as f32),
            rotation: 0.0,
            shape: MapShape::Rectangle,
            points: [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner).into(),
            tile: entity.get("__tile").map(|it| self.tilesets.rectangle(it)).transpose()?.flatten(),
            text: None,
            properties: self.fields(entity)?,
        })
    }
}
