//! What the readers of a map's layers share.

use std::collections::HashMap;
use std::rc::Rc;

use super::extent::Extent;
use super::gid::GidRanges;
use super::image_layer::ImageLayer;
use super::object_fields::ObjectFields;
use super::tile_table::TileTable;
use crate::map::Layer;
use crate::{Error, limits};

/// The state of one map while its layers are read.
pub struct MapState<'a> {
    pub extent: Extent,
    pub tile_table: TileTable<'a>,
    pub gid_ranges: GidRanges,
    /// By gid, for the small ones: whether its tile has been found.
    pub known_gids: Vec<bool>,
    /// The templates that have been read, by path.
    pub templates: HashMap<String, Rc<ObjectFields>>,
    pub layers: Vec<Layer>,
    /// Image layers are laid out last, because a repeating one needs the map's bounds.
    pub image_layers: Vec<ImageLayer>,
    /// How far the offsets of tile layers reach past the left, top, right and bottom, in pixels.
    pub margins: [f64; 4],
    /// The running totals that are checked against the limits.
    pub cell_count: usize,
    pub placement_count: usize,
    pub object_bytes: usize,
}

impl MapState<'_> {
    /// Adds to the number of placed tiles, and fails if that passes the limit.
    pub fn count_placements(&mut self, more: usize) -> Result<(), Error> {
        self.placement_count = self.placement_count.saturating_add(more);
        limits::check(self.placement_count, limits::PLACEMENTS, "placed tiles outside its cells")
    }
}
