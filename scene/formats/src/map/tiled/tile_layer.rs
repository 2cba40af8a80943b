//! Tile layers, in each of their encodings.

use super::attributes::choice;
use super::element::Element;
use super::state::MapState;
use crate::error::Context;
use crate::map::{CellBlock, Cells, flips};
use crate::syntax::fields::{Fields, Scalar};
use crate::syntax::tree::Value;
use crate::syntax::{compression, xml};
use crate::{Error, limits};

/// Gids below this are looked up once each. A larger one is looked up wherever it stands.
const SMALL_GIDS: usize = 1 << 20;

type Decompress = fn(&[u8], usize) -> Result<Vec<u8>, Error>;

#[derive(Clone, Copy)]
enum Encoding {
    Elements,
    Csv,
    Base64(Option<Decompress>),
}

impl MapState<'_> {
    pub(super) fn tile_layer(&mut self, layer: Element) -> Result<Cells, Error> {
        let mut cells = Cells { grid: self.extent.grid, blocks: Vec::new(), listed: Vec::new() };
        let Some(data) = layer.child("data") else { return Ok(cells) };
        let (encoding, chunks) = (encoding(data)?, data.children("chunk")?);
        let origin = layer.each_or(["x", "y"], 0i64)?;
        for &chunk in &chunks {
            let mut read = || {
                let [x, y] = chunk.required_each::<i64, 2>(["x", "y"])?;
                let size = chunk.required_each(["width", "height"])?;
                self.block(chunk, encoding, [origin[0] + x, origin[1] + y], size)
            };
            cells.blocks.push(read().at(|| format!("the chunk at {}", chunk.place()))?);
        }
        let has_data = match data {
            Element::Xml(node) => {
                node.first_element_child().is_some() || !xml::content(node).trim().is_empty()
            }
            Element::Json(member) => member.value.get("data").is_some(),
        };
        if chunks.is_empty() && has_data {
            let [width, height] = self.extent.size;
            let size = [layer.or("width", width)?, layer.or("height", height)?];
            cells.blocks.push(self.block(data, encoding, origin, size)?);
        }
        Ok(cells)
    }

    /// Reads a rectangle of cells, which `holder` has row by row.
    fn block(
        &mut self,
        holder: Element,
        encoding: Encoding,
        origin: [i64; 2],
        [width, height]: [u32; 2],
    ) -> Result<CellBlock, Error> {
        let expected = (width as usize).saturating_mul(height as usize);
        self.cell_count = self.cell_count.saturating_add(expected);
        limits::check(self.cell_count, limits::CELLS, "cells in a map")?;
        let ends = [origin[0] + i64::from(width) - 1, origin[1] + i64::from(height) - 1];
        let furthest = origin.into_iter().chain(ends).map(i64::unsigned_abs).max().unwrap_or(0);
        limits::check(furthest as usize, limits::CELL_DISTANCE, "cells from the map's origin")?;
        let words = gids(holder, encoding, expected)?;
        if words.len() != expected {
            let found = words.len();
            return Err(Error::Damaged(format!(
                "the data holds {found} cells, but {width} × {height} needs {expected}"
            )));
        }
        let mut block =
            CellBlock { origin: origin.map(|n| n as i32), width: width.max(1) as usize, words };
        for (y, row) in (block.origin[1]..).zip(block.words.chunks_mut(block.width)) {
            for (x, word) in (block.origin[0]..).zip(&mut *row) {
                match *word & !flips::ALL {
                    0 => *word = 0,
                    gid if self.known_gids.get(gid as usize) == Some(&true) => {}
                    gid => self.find_tile(gid).at(|| format!("cell {x}, {y}"))?,
                }
            }
            let ends = [row.iter().position(|&it| it != 0), row.iter().rposition(|&it| it != 0)];
            ends.into_iter()
                .flatten()
                .for_each(|x| self.extent.include([block.origin[0] + x as i32, y]));
        }
        Ok(block)
    }

    fn find_tile(&mut self, gid: u32) -> Result<(), Error> {
        self.tile_table.resolve(self.gid_ranges.find(gid)?)?;
        if let gid @ ..SMALL_GIDS = gid as usize {
            self.known_gids.resize(self.known_gids.len().max(gid + 1), false);
            self.known_gids[gid] = true;
        }
        Ok(())
    }
}

/// Packed data may unpack to no more than the `expected` number.
fn gids(holder: Element, encoding: Encoding, expected: usize) -> Result<Vec<u32>, Error> {
    let at_index =
        |(index, gid): (usize, Result<u32, Error>)| gid.at(|| format!("value {}", index + 1));
    let text = match (holder, encoding) {
        (Element::Xml(node), Encoding::Elements) => {
            return xml::children(node, "tile")
                .map(|it| it.or("gid", 0).at(|| xml::line(it)))
                .collect();
        }
        (Element::Xml(node), _) => xml::content(node),
        (Element::Json(member), _) => match member.value.get("data") {
            Some(Value::Text(text)) => text.into(),
            _ => {
                let numbers =
                    member.value.list("data")?.iter().map(|it| it.as_scalar().read("gid"));
                return numbers.enumerate().map(at_index).collect();
            }
        },
    };
    let Encoding::Base64(decompress) = encoding else {
        let ids =
            text.split(|c: char| c == ',' || c.is_ascii_whitespace()).filter(|id| !id.is_empty());
        let numbers = ids.map(|id| id.parse().or_else(|_| Scalar::Text(id).read("gid")));
        return numbers.enumerate().map(at_index).collect();
    };
    let mut bytes = compression::base64(&text)?;
    if let Some(decompress) = decompress {
        bytes = decompress(&bytes, expected * 4)?;
    }
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}

fn encoding(data: Element) -> Result<Encoding, Error> {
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
