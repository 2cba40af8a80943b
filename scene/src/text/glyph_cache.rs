//! Rasterised glyphs, within a budget.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use swash::scale::image::Content;
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::{Join, Stroke, Vector};

use super::face::Face;
use crate::Image;

/// The bytes of texels that may be kept for glyphs which no text shows.
const SPARE_BYTES: usize = 4 << 20;

/// What an entry costs besides its texels, so that tiny and blank glyphs count too.
const ENTRY_BYTES: usize = 1024;

/// Sizes are rounded to this many steps a pixel.
const STEPS: f32 = 64.0;

/// The face, the glyph, and in [`STEPS`] its size, its shift along x and its spread; and whether it is hollow.
type Key = (u64, u16, [u32; 3], bool);

#[derive(Clone, Debug)]
pub(super) struct Raster {
    pub image: Image,
    /// From the pen to its top left.
    pub offset: Vec2,
    /// It has colours of its own, as an emoji does.
    pub colored: bool,
}

/// Glyphs as images. A renderer holds a clone of each image that it shows, which keeps it here too.
#[derive(Default)]
pub struct GlyphCache {
    /// `None` for a glyph that leaves no mark. Each has the generation in which it was last asked for.
    rasters: FxHashMap<Key, (Option<Raster>, u64)>,
    generation: u64,
    /// Bytes asked for in this generation.
    generation_bytes: usize,
    context: ScaleContext,
}

impl GlyphCache {
    pub(super) fn get(
        &mut self,
        face: &Face,
        glyph: u16,
        size: f32,
        shift: f32,
        (spread, hollow): (f32, bool),
    ) -> Option<&Raster> {
        // A generation ends when it has used half the budget. Glyphs that it did not use, and that no
        // renderer holds, are then dropped.
        if self.generation_bytes > SPARE_BYTES / 2 {
            let generation = self.generation;
            self.rasters.retain(|_, (raster, used)| {
                *used == generation
                    || raster.as_ref().is_some_and(|raster| raster.image.is_shared())
            });
            (self.generation, self.generation_bytes) = (generation + 1, 0);
        }
        let steps = [size, shift, spread].map(|pixels| (pixels * STEPS).round() as u32);
        let (raster, used) =
            self.rasters.entry((face.key.value(), glyph, steps, hollow)).or_insert_with(|| {
                let [size, shift, spread] = steps.map(|steps| steps as f32 / STEPS);
                let draw =
                    || rasterise(&mut self.context, face, glyph, size, shift, spread, hollow);
                // The scaler trusts a font's tables further than loading can check them.
                (catch_unwind(AssertUnwindSafe(draw)).unwrap_or_default(), u64::MAX)
            });
        if std::mem::replace(used, self.generation) != self.generation {
            let texels = raster.as_ref().map_or(0, |raster| raster.image.size().element_product());
            self.generation_bytes += ENTRY_BYTES + 4 * texels as usize;
        }
        raster.as_ref()
    }
}

fn rasterise(
    context: &mut ScaleContext,
    face: &Face,
    glyph: u16,
    size: f32,
    shift: f32,
    spread: f32,
    hollow: bool,
) -> Option<Raster> {
    let mut scaler = context.builder(face.font()).size(size).build();
    // A damaged font can claim a glyph of any size.
    let outlines = [scaler.scale_outline(glyph), scaler.scale_color_outline(glyph)];
    let mut points = outlines.iter().flatten().flat_map(|outline| outline.points());
    if !points.all(|point| point.x.abs().max(point.y.abs()) <= 4096.0_f32.min(16.0 * size)) {
        return None;
    }
    let offset = Vector::new(shift, 0.0);
    let sources =
        [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
    let fill = Render::new(&sources).offset(offset).render(&mut scaler, glyph)?;
    let stroke = (spread > 0.0).then(|| {
        let pen = *Stroke::new(2.0 * spread).join(Join::Round);
        Render::new(&[Source::Outline]).offset(offset).style(pen).render(&mut scaler, glyph)
    });
    let colored = fill.content == Content::Color && stroke.is_none();
    let layers: Vec<_> = [Some(fill), stroke.flatten()].into_iter().flatten().collect();
    let area = layers.last()?.placement;
    if area.width == 0 || area.height == 0 {
        return None;
    }
    // A clear border lets the edges fade out when the glyph is turned or scaled.
    let corner = IVec2::new(area.left, -area.top) - 1;
    let texel_of = |layer: &swash::scale::image::Image, at: IVec2| {
        let place = layer.placement;
        let at = (corner + at - IVec2::new(place.left, -place.top)).as_uvec2();
        let index =
            (at.x < place.width && at.y < place.height).then(|| at.y * place.width + at.x)?;
        match layer.content {
            Content::Color => layer.data.as_chunks().0.get(index as usize).copied(),
            _ => layer.data.get(index as usize).map(|&alpha| [255, 255, 255, alpha]),
        }
    };
    let image = Image::generated("a glyph", UVec2::new(area.width, area.height) + 2, |at| {
        // A hollow keeps one texel under the glyph's edge, or the background would show between them.
        let is_filled =
            |step: IVec2| texel_of(&layers[0], at.as_ivec2() + step).is_some_and(|it| it[3] > 252);
        if hollow
            && [IVec2::ZERO, IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].into_iter().all(is_filled)
        {
            return [0; 4];
        }
        let texels = layers.iter().filter_map(|layer| texel_of(layer, at.as_ivec2()));
        let texel = texels.max_by_key(|texel| texel[3]).unwrap_or_default();
        if colored { crate::color::premultiply(texel) } else { [texel[3]; 4] }
    });
    Some(Raster { image, offset: corner.as_vec2(), colored })
}
