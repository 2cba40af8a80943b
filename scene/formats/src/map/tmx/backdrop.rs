//! Image layers.

use roxmltree::Node;

use super::grid::block_order;
use super::tileset::image;
use super::{Inherited, Reader};
use crate::map::Placement;
use crate::syntax::fields::Fields;
use crate::syntax::text::quote;
use crate::{At, Error};

/// How far a repeating image goes on past the map, in pixels: half of a 4K screen.
const MARGIN: f64 = 2048.0;
/// The margin shrinks, for a tiny image, until there are no more copies than this.
const MARGIN_COPIES: f64 = 16_384.0;

pub struct Backdrop {
    layer: usize,
    tile: u32,
    size: [f64; 2],
    repeats: [bool; 2],
    /// With those of its groups, as is `parallax`.
    offset: [f64; 2],
    parallax: [f64; 2],
}

impl Backdrop {
    /// Takes it into the map's left, top, right and bottom, on the axes where it ends.
    pub fn widen(&self, edges: &mut [f64; 4]) {
        for axis in (0..2).filter(|&axis| !self.repeats[axis]) {
            edges[axis] = edges[axis].min(self.offset[axis].floor());
            edges[axis + 2] = edges[axis + 2].max((self.offset[axis] + self.size[axis]).ceil());
        }
    }

    /// On each axis, the index of the first copy and the number of copies. `share` of the margin
    /// is covered.
    fn copies(&self, edges: [f64; 4], origin: [f64; 2], share: f64) -> [[f64; 2]; 2] {
        [0, 1].map(|axis| {
            if !self.repeats[axis] {
                return [0.0, 1.0];
            }
            let (start, end) = (edges[axis], edges[axis + 2]);
            // What a camera at either edge of the map sees of this layer.
            let [a, b] =
                [start, end].map(|at| origin[axis] + self.parallax[axis] * (at - origin[axis]));
            let start = start - share * (MARGIN + (start - a.min(b)).max(0.0));
            let end = end + share * (MARGIN + (a.max(b) - end).max(0.0));
            let first = ((start - self.offset[axis]) / self.size[axis]).floor();
            [first, (((end - self.offset[axis]) / self.size[axis]).ceil() - first).max(1.0)]
        })
    }
}

impl Reader<'_> {
    /// Notes the layer that is about to be added.
    pub(super) fn image_layer(&mut self, layer: Node, own: Inherited) -> Result<(), Error> {
        if let Some(sheet) = image(layer, "")? {
            let (tile, size) = self.palette.whole_image(&sheet)?;
            self.backdrops.push(Backdrop {
                layer: self.layers.len(),
                tile,
                size,
                repeats: layer.each_or(["repeatx", "repeaty"], false)?,
                offset: own.offset,
                parallax: own.parallax,
            });
        }
        Ok(())
    }

    pub(super) fn place_backdrops(
        &mut self,
        edges: [f64; 4],
        origin: [f64; 2],
    ) -> Result<(), Error> {
        for backdrop in std::mem::take(&mut self.backdrops) {
            let [[left, columns], [top, rows]] = (0..8)
                .map(|halvings| backdrop.copies(edges, origin, 0.5f64.powi(halvings)))
                .find(|[[_, columns], [_, rows]]| columns * rows <= MARGIN_COPIES)
                .unwrap_or_else(|| backdrop.copies(edges, origin, 0.0));
            self.count_placements((columns * rows) as usize)
                .at(|| format!("layer {}", quote(&self.layers[backdrop.layer].name)))?;
            let mut copies: Vec<[i64; 2]> =
                (0..columns as i64).flat_map(|x| (0..rows as i64).map(move |y| [x, y])).collect();
            copies.sort_by_key(|&copy| block_order(copy));
            let [width, height] = backdrop.size;
            let place = |[x, y]: [i64; 2]| Placement {
                tile: backdrop.tile,
                corner: [((left + x as f64) * width) as f32, ((top + y as f64) * height) as f32],
                across: [width as f32, 0.0],
                down: [0.0, height as f32],
            };
            self.layers[backdrop.layer].placements = copies.into_iter().map(place).collect();
        }
        Ok(())
    }
}
