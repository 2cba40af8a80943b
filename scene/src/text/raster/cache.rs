//! Rasterised glyphs, within a budget of memory and a budget of work.

use std::fmt;
use std::time::Duration;

use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;
use web_time::Instant;

use super::mask::{Mask, Raster};
use super::request::Request;
use crate::text::font::{BitmapFace, Face, Glyphs};

/// The bytes of texels that may be kept for glyphs which no text shows.
const SPARE_BYTES: usize = 4 << 20;

/// What an entry costs besides its texels, so that tiny and blank glyphs count too.
const ENTRY_BYTES: usize = 1024;

/// Starting on a glyph takes about as long as making this many of its texels.
const TEXELS_PER_GLYPH: usize = 2000;

/// The face and the glyph, and what is wanted of them.
type Key = (u64, Request);

struct Entry {
    /// `None` for a glyph that leaves no mark.
    raster: Option<Raster>,
    /// The generation in which it was last asked for.
    generation: u64,
}

pub(in crate::text) enum Found<'a> {
    Raster(&'a Raster),
    /// The glyph leaves no mark.
    Blank,
    /// It is not made yet, and the work that is allowed for now has been done.
    Postponed,
}

/// Glyphs as images. A renderer holds a clone of each image that it shows, which keeps it here too.
#[derive(Default)]
pub struct GlyphCache {
    entries: FxHashMap<Key, Entry>,
    generation: u64,
    /// Bytes asked for in this generation.
    generation_bytes: usize,
    /// The texels that may still be made for text that can wait.
    allowance: usize,
    /// The pictures that have been made since this was last taken.
    made: u64,
    /// The time that rasterising has taken since this was last taken.
    time: Duration,
    #[cfg(feature = "text")]
    rasterizer: super::opentype::GlyphRasterizer,
}

impl GlyphCache {
    /// Sets how many more texels are made before text that can wait has to. All text counts against it.
    pub fn allow(&mut self, texels: usize) {
        self.allowance = texels;
    }

    /// Whether any of the [allowance](Self::allow) is left.
    pub fn has_allowance(&self) -> bool {
        self.allowance > 0
    }

    /// How many pictures have been made since the last call.
    pub fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.made)
    }

    /// The same count, which goes on.
    #[inline]
    pub fn count(&self) -> u64 {
        self.made
    }

    /// The time that they have taken since the last call.
    pub fn take_time(&mut self) -> Duration {
        std::mem::take(&mut self.time)
    }

    /// Lends a glyph's picture to `take`.
    #[inline(always)]
    pub(in crate::text) fn with(
        &mut self,
        (face, glyph): (&Face, u32),
        request: Request,
        can_wait: bool,
        take: impl FnOnce(Found<'_>),
    ) {
        let key = (u64::from(face.id) << 32 | u64::from(glyph), request);
        let entry = match self.entries.get(&key) {
            Some(entry) if entry.generation == self.generation => Some(entry),
            _ => self.refresh(face, key, can_wait),
        };
        take(
            entry.map_or(Found::Postponed, |it| {
                it.raster.as_ref().map_or(Found::Blank, Found::Raster)
            }),
        );
    }

    /// Brings an entry into this generation, and makes it if there is none.
    #[inline(never)]
    fn refresh(&mut self, face: &Face, key: Key, can_wait: bool) -> Option<&Entry> {
        if !self.entries.contains_key(&key) {
            if can_wait && !self.has_allowance() {
                return None;
            }
            let started = Instant::now();
            let (raster, fill) = self.rasterise(face, key.0 as u32, key.1).unzip();
            self.time += started.elapsed();
            if let Some(fill) = fill.flatten() {
                self.add((key.0, key.1.fill()), Some(fill));
            }
            self.add(key, raster);
        }
        let entry = self.entries.get_mut(&key)?;
        if std::mem::replace(&mut entry.generation, self.generation) != self.generation {
            self.generation_bytes += ENTRY_BYTES + 4 * texels(entry.raster.as_ref());
        }
        Some(entry)
    }

    fn add(&mut self, key: Key, raster: Option<Raster>) {
        // A generation ends when it has used half the budget. Glyphs that it did not use, and that no
        // renderer holds, are then dropped.
        if self.generation_bytes > SPARE_BYTES / 2 {
            let is_held = |it: &Entry| it.raster.as_ref().is_some_and(|it| it.image.is_shared());
            self.entries.retain(|_, entry| entry.generation == self.generation || is_held(entry));
            (self.generation, self.generation_bytes) = (self.generation + 1, 0);
        }
        let texels = texels(raster.as_ref());
        self.made += 1;
        self.allowance = self.allowance.saturating_sub(TEXELS_PER_GLYPH + texels);
        self.generation_bytes += ENTRY_BYTES + 4 * texels;
        self.entries.entry(key).or_insert(Entry { raster, generation: self.generation });
    }

    fn rasterise(
        &mut self,
        face: &Face,
        glyph: u32,
        request: Request,
    ) -> Option<(Raster, Option<Raster>)> {
        match &face.glyphs {
            Glyphs::Bitmap(face) => Some((around_bitmap(face, glyph, request)?, None)),
            #[cfg(feature = "text")]
            Glyphs::OpenType(face) => {
                let draw = || self.rasterizer.rasterise(face, glyph, request);
                // The font's tables are trusted further than loading can check them.
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(draw)).unwrap_or_default()
            }
        }
    }
}

impl fmt::Debug for GlyphCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GlyphCache").field("glyphs", &self.entries.len()).finish_non_exhaustive()
    }
}

fn texels(raster: Option<&Raster>) -> usize {
    raster.map_or(0, |raster| raster.size.element_product() as usize)
}

/// The outline or the silhouette of a bitmap font's glyph. Its offset is from the glyph's own top left.
fn around_bitmap(face: &BitmapFace, glyph: u32, request: Request) -> Option<Raster> {
    let (glyph, page) = face.glyphs.get(glyph as usize)?;
    let ([x, y, width, height], factor) = (glyph.region, request.size() as u32);
    let start = UVec2::new(x, y).min(page.size());
    let own = UVec2::new(width, height).min(page.size() - start).min(UVec2::splat(2048 / factor));
    let (size, inner) = (own * factor + 2, own * factor);
    let places = (0..size.y)
        .flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y).wrapping_sub(UVec2::ONE)));
    let alpha =
        places.map(|at| if at.cmplt(inner).all() { page.texel(start + at / factor)[3] } else { 0 });
    Some(
        Mask { corner: IVec2::NEG_ONE, size, alpha: alpha.collect() }.surround(request).to_raster(),
    )
}
