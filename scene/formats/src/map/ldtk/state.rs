//! What the readers of a project's levels share.

use std::collections::HashMap;

use super::tilesets::Tilesets;
use crate::map::Layer;
use crate::syntax::tree::Value;
use crate::{Error, limits};

pub struct Project<'a, 'f> {
    pub tilesets: Tilesets<'a, 'f>,
    /// The definitions of layers, by their uids.
    pub layer_definitions: HashMap<i64, &'a Value>,
    pub layers: Vec<Layer>,
    /// The number that stands for each entity's iid, from when that was first met.
    pub entity_ids: HashMap<String, u32>,
    /// The tiles that have been placed, which are checked against the limit.
    pub placed: usize,
}

impl Project<'_, '_> {
    /// Adds a layer, and returns its index.
    pub fn add(&mut self, layer: Layer) -> Result<usize, Error> {
        limits::check(self.layers.len() + 1, limits::LAYERS, "layers")?;
        self.layers.push(layer);
        Ok(self.layers.len() - 1)
    }

    pub fn count_tiles(&mut self, more: usize) -> Result<(), Error> {
        self.placed = self.placed.saturating_add(more);
        limits::check(self.placed, limits::PLACEMENTS, "placed tiles")
    }

    pub fn entity_id(&mut self, iid: String) -> u32 {
        let next = self.entity_ids.len() as u32 + 1;
        *self.entity_ids.entry(iid).or_insert(next)
    }
}
