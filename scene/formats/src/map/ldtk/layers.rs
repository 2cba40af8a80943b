//! A level's layers: their places, their parallax and their integer grids.

use super::state::Project;
use crate::map::{CellBlock, Cells, Grid, Layer, Orientation};
use crate::syntax::fields::Fields;
use crate::syntax::tree::Value;
use crate::{Error, limits};

/// The name of the child that holds the numbers of an integer grid.
const VALUES: &str = "values";

/// A larger number in an integer grid is refused.
const LARGEST_VALUE: usize = 1 << 16;

impl Project<'_, '_> {
    /// Completes `layer` from its `instance` in a level of `size`, and adds it.
    pub(super) fn layer(
        &mut self,
        instance: &Value,
        mut layer: Layer,
        size: [f64; 2],
    ) -> Result<(), Error> {
        let uid = instance.or("layerDefUid", -1)?;
        let definition = self.layer_definitions.get(&uid).copied().unwrap_or(&Value::Null);
        let cell: u32 = instance.required("__gridSize")?;
        if cell == 0 {
            return Err(Error::Damaged("`__gridSize` must be above 0".to_owned()));
        }
        let grid = Grid::new(Orientation::Orthogonal, [cell; 2]);
        layer.offset = instance.each_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?;
        layer.visible = instance.or("visible", true)?;
        layer.opacity = instance.or("__opacity", 1.0f32)?.clamp(0.0, 1.0);
        let factors = definition.each_or(["parallaxFactorX", "parallaxFactorY"], 0.0f32)?;
        layer.parallax = factors.map(|factor| 1.0 - factor);
        match definition.or("parallaxScaling", true)? {
            true => layer.parallax_scale = layer.parallax[0].max(0.01),
            false => layer.parallax_origin = size.map(|side| side as f32 / 2.0),
        }
        self.tiles(instance, definition, grid, &mut layer)?;
        self.entities(instance, &mut layer)?;
        let has_tiles = layer.cells.is_some();
        let parent = Some(self.add(layer)?);
        if instance.or("__type", String::new())? == "IntGrid" {
            let block = values(instance)?;
            let tileset = self.tilesets.of_values((uid, definition), &block.words, !has_tiles)?;
            let cells = Some(Cells { grid, blocks: vec![block], listed: Vec::new() });
            self.add(Layer { tileset, cells, ..Layer::new(VALUES.to_owned(), parent) })?;
        }
        Ok(())
    }
}

/// The numbers of an integer grid, each as the tile with that id. 0 is an empty cell.
fn values(instance: &Value) -> Result<CellBlock, Error> {
    let mut words: Vec<u32> = instance.scalars("intGridCsv")?;
    let [width, height] =
        instance.required_each::<u32, 2>(["__cWid", "__cHei"])?.map(|it| it as usize);
    limits::check(width.max(height), limits::CELL_DISTANCE, "cells along a side")?;
    if !words.is_empty() && Some(words.len()) != width.checked_mul(height) {
        let found = words.len();
        return Err(Error::Damaged(format!(
            "`intGridCsv` holds {found} cells, and not {width} × {height}"
        )));
    }
    for word in words.iter_mut().filter(|word| **word != 0) {
        limits::check(*word as usize, LARGEST_VALUE, "for a number in an integer grid")?;
        *word += 1;
    }
    Ok(CellBlock { origin: [0; 2], width: width.max(1), words })
}
