//! Limits on the sums over a whole file, since a few bytes of JSON can ask for much memory.

use super::error::ValueError;
use crate::tile_map::CHUNK_CELLS;
use crate::{Drawable, TileLayer, TileMap, limits};

/// What the nodes so far add up to, when loading and when saving.
#[derive(Default)]
pub(super) struct Totals {
    text_bytes: usize,
    particles: usize,
    tiles: usize,
    cells: usize,
    listed_cells: usize,
    skeleton_quads: usize,
    path_segments: usize,
}

impl Totals {
    pub fn add(&mut self, drawable: &Drawable) -> Result<(), ValueError> {
        match drawable {
            Drawable::Text(text) => {
                let ruby = text.spans().iter().map(|span| span.ruby.len());
                self.add_text(text.string().len() + ruby.sum::<usize>())
            }
            Drawable::Particles(particles) => {
                let capacity = particles.emitter().capacity as usize;
                let what = "particles of `capacity`";
                count(&mut self.particles, capacity, limits::FILE_PARTICLES, what)
            }
            Drawable::TileLayer(layer) => self.add_layer(layer),
            Drawable::Skeleton(skeleton) => {
                let (quads, what) = (
                    skeleton.rig().quads.max(skeleton.rig().bone_count),
                    "quads, triangles or bones of skeletons",
                );
                count(&mut self.skeleton_quads, quads, limits::FILE_SKELETON_QUADS, what)
            }
            _ => Ok(()),
        }
    }

    pub fn add_text(&mut self, bytes: usize) -> Result<(), ValueError> {
        count(&mut self.text_bytes, bytes, limits::FILE_TEXT_BYTES, "bytes of text")
    }

    pub fn add_path(&mut self, segments: usize) -> Result<(), ValueError> {
        count(&mut self.path_segments, segments, limits::FILE_PATH_SEGMENTS, "segments of paths")
    }

    /// Adds what the nodes of `map` will show.
    pub fn add_map(&mut self, map: &TileMap) -> Result<(), ValueError> {
        map.layer_tree().try_for_each(|(index, layer, _)| {
            layer.labels.iter().try_for_each(|label| self.add_text(label.string.len()))?;
            map.layer_at(index).map_or(Ok(()), |layer| self.add_layer(&layer))
        })
    }

    fn add_layer(&mut self, layer: &TileLayer) -> Result<(), ValueError> {
        let loose = layer.loose().size_hint().0;
        self.add_tiles((layer.tile_count() - loose).min(limits::LAYER_TILES_COUNTED) + loose)
    }

    /// Adds squares of cells that the file itself lists.
    pub fn add_chunks(&mut self, chunks: usize) -> Result<(), ValueError> {
        count(
            &mut self.cells,
            chunks * CHUNK_CELLS,
            limits::FILE_CELLS,
            "cells in the squares that hold its tiles",
        )
    }

    /// Adds cells that the file itself gives a tile, with `above` more tiles on top of each.
    pub fn add_listed(&mut self, cells: usize, above: usize) -> Result<(), ValueError> {
        count(&mut self.listed_cells, cells, limits::FILE_CELLS, "cells")?;
        self.add_tiles(cells.saturating_mul(above))
    }

    pub fn add_tiles(&mut self, tiles: usize) -> Result<(), ValueError> {
        count(&mut self.tiles, tiles, limits::FILE_TILES, "tiles")
    }
}

fn count(total: &mut usize, more: usize, limit: usize, what: &str) -> Result<(), ValueError> {
    *total += more;
    match *total > limit {
        true => Err(format!("the file has more than {limit} {what} in all").into()),
        false => Ok(()),
    }
}
