//! The tiles of a layer, whether its author or its rules placed them.

use std::collections::HashSet;

use super::state::Project;
use crate::error::Context;
use crate::map::{Cells, Grid, Layer, ListedTile, Placement, flips};
use crate::syntax::fields::Fields;
use crate::syntax::tree::Value;
use crate::{Error, limits};

impl Project<'_, '_> {
    /// A tile goes in a cell if it fills one. Any other keeps its exact place in front of the cells, and so must each later
    /// tile that overlaps it.
    pub(super) fn tiles(
        &mut self,
        instance: &Value,
        definition: &Value,
        grid: Grid,
        layer: &mut Layer,
    ) -> Result<(), Error> {
        let Some(uid) = instance.optional("__tilesetDefUid")? else { return Ok(()) };
        let lists = [instance.list("gridTiles")?, instance.list("autoLayerTiles")?];
        let count = lists[0].len() + lists[1].len();
        self.count_tiles(count)?;
        layer.tileset = match self.tilesets.open(uid) {
            Ok(Some(tileset)) => tileset,
            Err(error) if count > 0 => return Err(error),
            _ => return Ok(()),
        };
        let pivot = definition.each_or(["tilePivotX", "tilePivotY"], 0.0f64)?;
        let (cell_size, mut listed, mut covered) =
            (f64::from(grid.cell[0]), Vec::new(), HashSet::new());
        let mut is_even = true;
        for (index, tile) in lists.into_iter().flatten().enumerate() {
            let place = || format!("tile {}", index + 1);
            let (position, source) = (pair(tile, "px").at(place)?, pair(tile, "src").at(place)?);
            let (picture, id, side) = self.tilesets.tile_at(uid, source).at(place)?;
            let (bits, opacity) =
                (tile.or("f", 0u32).at(place)?, tile.or("a", 1.0f32).at(place)?.clamp(0.0, 1.0));
            let corner = [0, 1].map(|axis| position[axis] + pivot[axis] * (cell_size - side));
            let in_cells = corner.map(|n| n / cell_size);
            let cell = in_cells.map(|n| n.floor() as i32);
            is_even &= side == cell_size;
            let is_aligned = in_cells
                .iter()
                .all(|n| n.fract() == 0.0 && n.abs() <= limits::CELL_DISTANCE as f64);
            if let Some(id) = id.filter(|_| is_even && is_aligned && !covered.contains(&cell)) {
                let flips = (bits & 1) * flips::HORIZONTAL + (bits >> 1 & 1) * flips::VERTICAL;
                listed.push(ListedTile { cell, word: (id + 1) | flips, opacity });
                continue;
            }
            let far = in_cells.map(|n| n.ceil() as i32);
            covered.extend([cell, far, [cell[0], far[1]], [far[0], cell[1]]]);
            let signs = [0, 1].map(|axis| if bits >> axis & 1 == 1 { -1.0 } else { 1.0 });
            let corner = [0, 1].map(|axis| corner[axis] + side * (1.0 - signs[axis]) / 2.0);
            let upright = Placement::upright(picture, corner, signs.map(|sign| sign * side));
            layer.placements.push(Placement { opacity, ..upright });
        }
        layer.cells = Some(Cells { grid, blocks: Vec::new(), listed });
        Ok(())
    }
}

/// The list of two numbers at `key`.
pub fn pair(owner: &Value, key: &str) -> Result<[f64; 2], Error> {
    owner
        .scalars(key)?
        .try_into()
        .map_err(|_| Error::Damaged(format!("`{key}` must hold two numbers")))
}
