//! Tile layers: their encodings, and the placing of their cells.

use roxmltree::Node;

use super::attributes::choice;
use super::gid::FLAGS;
use super::grid::{Orientation, block_order};
use super::quad::Quad;
use super::state::MapState;
use crate::error::Context;
use crate::map::Placement;
use crate::syntax::fields::{Fields, Scalar};
use crate::syntax::{compression, xml};
use crate::{Error, limits};

type Decompress = fn(&[u8], usize) -> Result<Vec<u8>, Error>;

#[derive(Clone, Copy)]
enum Encoding {
    Elements,
    Csv,
    Base64(Option<Decompress>),
}

impl MapState<'_> {
    pub(super) fn tile_layer(&mut self, layer: Node) -> Result<Vec<Placement>, Error> {
        let cells = self.cells(layer)?;
        let mut placements = Vec::with_capacity(cells.len());
        // How far the layer's tiles extend on each axis, each from the bottom left of its own cell.
        let mut spans = [[f64::INFINITY, f64::NEG_INFINITY]; 2];
        for (cell, gid) in cells {
            let (tile, quad) =
                self.cell_quad(gid).at(|| format!("cell {}, {}", cell[0], cell[1]))?;
            placements.push((cell, quad.place(tile, self.grid.bottom_left(cell))));
            for (axis, span) in spans.iter_mut().enumerate() {
                let [least, most] = quad.span(axis);
                *span = [span[0].min(least), span[1].max(most)];
            }
            let ([x, y], used) = (cell, self.used.unwrap_or([cell[0], cell[1], cell[0], cell[1]]));
            self.used = Some([used[0].min(x), used[1].min(y), used[2].max(x), used[3].max(y)]);
        }
        let fits = |axis: usize| spans[axis][1] - spans[axis][0] <= self.grid.cell[axis];
        if self.grid.orientation == Orientation::Orthogonal && fits(0) && fits(1) {
            placements.sort_by_key(|&(cell, _)| block_order(cell));
        } else {
            placements.sort_by_key(|&(cell, _)| self.grid.order(cell));
        }
        Ok(placements.iter().map(|&(_, placement)| placement).collect())
    }

    /// Returns the index of a gid's tile, and its quad in a cell whose bottom left is at the
    /// origin.
    fn cell_quad(&mut self, gid: u32) -> Result<(u32, Quad), Error> {
        let resolved = self.tile_table.resolve(self.gid_ranges.find(gid)?)?;
        let size = if resolved.options.fills_cell { self.grid.cell } else { resolved.size };
        let hexagonal = self.grid.orientation == Orientation::Hexagonal;
        Ok((resolved.tile, Quad::new(&resolved, gid, [0.0, -size[1]], size, hexagonal)))
    }

    /// Returns the column, row and gid of each cell that is not empty.
    fn cells(&mut self, layer: Node) -> Result<Vec<([i64; 2], u32)>, Error> {
        let mut cells = Vec::new();
        let Some(data) = xml::children(layer, "data").next() else { return Ok(cells) };
        let encoding = encoding(data)?;
        let origin = layer.each_or(["x", "y"], 0i64)?;
        if xml::children(data, "chunk").next().is_some() {
            for chunk in xml::children(data, "chunk") {
                let mut read = || {
                    let [x, y] = chunk.required_each::<i64, 2>(["x", "y"])?;
                    let size = chunk.required_each(["width", "height"])?;
                    self.block(chunk, encoding, [origin[0] + x, origin[1] + y], size, &mut cells)
                };
                read().at(|| format!("the chunk at {}", xml::line(chunk)))?;
            }
        } else if data.first_element_child().is_some() || !xml::content(data).trim().is_empty() {
            let size =
                [layer.or("width", self.grid.size[0])?, layer.or("height", self.grid.size[1])?];
            self.block(data, encoding, origin, size, &mut cells)?;
        }
        Ok(cells)
    }

    /// Adds a rectangle of cells, which `node` holds row by row.
    fn block(
        &mut self,
        node: Node,
        encoding: Encoding,
        origin: [i64; 2],
        [width, height]: [u32; 2],
        cells: &mut Vec<([i64; 2], u32)>,
    ) -> Result<(), Error> {
        let expected = (width as usize).saturating_mul(height as usize);
        self.cell_count = self.cell_count.saturating_add(expected);
        limits::check(self.cell_count, limits::CELLS, "cells in a map")?;
        let mut found = 0;
        let mut add = |gid: u32| -> Result<(), Error> {
            if gid & !FLAGS != 0 && found < expected {
                self.count_placements(1)?;
                let (index, width) = (found as i64, i64::from(width));
                cells.push(([origin[0] + index % width, origin[1] + index / width], gid));
            }
            found += 1;
            Ok(())
        };
        match encoding {
            Encoding::Elements => xml::children(node, "tile")
                .try_for_each(|tile| add(tile.or("gid", 0).at(|| xml::line(tile))?))?,
            Encoding::Csv => {
                let text = xml::content(node);
                let ids = text.split(|c: char| c == ',' || c.is_ascii_whitespace());
                for (index, id) in ids.filter(|id| !id.is_empty()).enumerate() {
                    let gid = id.parse().or_else(|_| Scalar::Text(id).read("gid"));
                    add(gid.at(|| format!("value {}", index + 1))?)?;
                }
            }
            Encoding::Base64(decompress) => {
                let mut bytes = compression::base64(&xml::content(node))?;
                if let Some(decompress) = decompress {
                    bytes = decompress(&bytes, expected * 4)?;
                }
                bytes.as_chunks().0.iter().try_for_each(|&gid| add(u32::from_le_bytes(gid)))?;
            }
        }
        if found != expected {
            return Err(Error::Damaged(format!(
                "the data holds {found} cells, but {width} × {height} needs {expected}"
            )));
        }
        Ok(())
    }
}

fn encoding(data: Node) -> Result<Encoding, Error> {
    let methods: [(&str, Option<Decompress>); 4] = [
        ("none", None),
        ("gzip", Some(compression::inflate)),
        ("zlib", Some(compression::inflate)),
        ("zstd", Some(compression::unzstd)),
    ];
    let base64 = Encoding::Base64(choice(data, "compression", &methods)?);
    choice(
        data,
        "encoding",
        &[("xml", Encoding::Elements), ("csv", Encoding::Csv), ("base64", base64)],
    )
}
