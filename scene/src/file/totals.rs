//! Limits on the sums over a whole file, since a few bytes of JSON can ask for much memory.

use super::error::ValueError;
use crate::{Drawable, limits};

/// What the nodes so far add up to, when loading and when saving.
#[derive(Default)]
pub(super) struct Totals {
    text_bytes: usize,
    particles: usize,
    tiles: usize,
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
            Drawable::TileLayer(layer) => self.add_tiles(layer.tile_count()),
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
