//! Image layers.

use super::element::Element;
use super::tile_table::TileTable;
use super::tileset::image;
use crate::Error;
use crate::map::Placement;
use crate::syntax::fields::Fields;

/// How far a repeating image goes on past the map, in pixels: half of a 4K screen.
const MARGIN: f64 = 2048.0;
/// The margin shrinks, for a tiny image, until there are no more copies than this.
const MARGIN_COPIES: f64 = 16_384.0;

pub struct ImageLayer {
    /// The index of its entry in the map's layers.
    pub layer: usize,
    tile: u32,
    size: [f64; 2],
    repeats: [bool; 2],
    /// The offset and the parallax include those of the groups around the layer.
    offset: [f64; 2],
    parallax: [f64; 2],
}

impl ImageLayer {
    /// Reads an `<imagelayer>`. Returns `None` if the layer has no image.
    pub fn read(
        node: Element,
        layer: usize,
        offset: [f64; 2],
        parallax: [f64; 2],
        tile_table: &mut TileTable,
    ) -> Result<Option<Self>, Error> {
        let Some(sheet) = image(node, "")? else { return Ok(None) };
        let (tile, size) = tile_table.whole_image(&sheet)?;
        let repeats = node.each_or(["repeatx", "repeaty"], false)?;
        Ok(Some(Self { layer, tile, size, repeats, offset, parallax }))
    }

    /// Grows the map's left, top, right and bottom to hold the image, on each axis where it does
    /// not repeat.
    pub fn extend_bounds(&self, edges: &mut [f64; 4]) {
        for axis in (0..2).filter(|&axis| !self.repeats[axis]) {
            edges[axis] = edges[axis].min(self.offset[axis].floor());
            edges[axis + 2] = edges[axis + 2].max((self.offset[axis] + self.size[axis]).ceil());
        }
    }

    /// Returns, for each axis, the index of the first copy of the image and the number of copies.
    pub fn copies(&self, edges: [f64; 4], origin: [f64; 2]) -> [[f64; 2]; 2] {
        (0..8)
            .map(|halvings| self.copies_within(edges, origin, 0.5f64.powi(halvings)))
            .find(|[[_, columns], [_, rows]]| columns * rows <= MARGIN_COPIES)
            .unwrap_or_else(|| self.copies_within(edges, origin, 0.0))
    }

    /// Places the image once for each of the [`copies`](Self::copies).
    pub fn placements(&self, [[left, columns], [top, rows]]: [[f64; 2]; 2]) -> Vec<Placement> {
        let mut copies: Vec<[i64; 2]> =
            (0..columns as i64).flat_map(|x| (0..rows as i64).map(move |y| [x, y])).collect();
        // Blocks of 8 × 8 keep consecutive copies close together, for culling.
        copies.sort_by_key(|&[x, y]| (x >> 3, y >> 3, x, y));
        let [width, height] = self.size;
        let place = |[x, y]: [i64; 2]| {
            Placement::upright(
                self.tile,
                [(left + x as f64) * width, (top + y as f64) * height],
                self.size,
            )
        };
        copies.into_iter().map(place).collect()
    }

    /// Returns the copies that cover the map and the fraction `share` of the margin.
    fn copies_within(&self, edges: [f64; 4], origin: [f64; 2], share: f64) -> [[f64; 2]; 2] {
        [0, 1].map(|axis| {
            if !self.repeats[axis] {
                return [0.0, 1.0];
            }
            let (start, end) = (edges[axis], edges[axis + 2]);
            // These are the points of this layer that a camera sees from either edge of the map.
            let [a, b] =
                [start, end].map(|at| origin[axis] + self.parallax[axis] * (at - origin[axis]));
            let start = start - share * (MARGIN + (start - a.min(b)).max(0.0));
            let end = end + share * (MARGIN + (a.max(b) - end).max(0.0));
            let first = ((start - self.offset[axis]) / self.size[axis]).floor();
            [first, (((end - self.offset[axis]) / self.size[axis]).ceil() - first).max(1.0)]
        })
    }
}
