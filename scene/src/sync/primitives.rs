//! A drawable as rectangles, triangles and shapes.

use crate::primitive::{PrimitiveSink, TexturedRect};
use crate::text::{GlyphCache, Resolution};
use crate::{Drawable, Filter, Rect, Sprite, Text};

/// Sends the primitives of `drawable` to `sink`, back to front. Text is rasterised for `scale`
/// pixels in each unit of the node's space.
#[inline]
pub fn primitives(
    drawable: &Drawable,
    glyphs: &mut GlyphCache,
    scale: f32,
    sink: &mut impl PrimitiveSink,
) {
    drawable.primitives(glyphs, scale, sink);
}

/// The smallest box that holds `area` after `transform`.
#[inline]
pub fn enclose(transform: glam::Affine2, area: Rect) -> Rect {
    area.enclosed(transform)
}

/// The one primitive of a mask.
pub fn mask_primitive(mask: &Sprite) -> TexturedRect<'_> {
    mask.primitive()
}

/// Sends the rectangles of a text. Their number does not depend on `resolution`.
#[inline]
pub fn text_primitives(
    text: &Text,
    glyphs: &mut GlyphCache,
    resolution: Resolution,
    sink: &mut impl PrimitiveSink,
) {
    text.primitives(glyphs, resolution, sink);
}

/// A box around all the primitives of a text, at any scale. It needs no layout, and may be far too large.
#[inline]
pub fn rough_bounds(text: &Text) -> Rect {
    text.rough_bounds()
}

/// A closer box, for which the text is laid out.
pub fn close_bounds(text: &Text) -> Rect {
    text.close_bounds()
}

/// Whether a sprite shows all of its image, once.
#[inline]
pub fn shows_whole_image(sprite: &Sprite) -> bool {
    sprite.region.is_none() && sprite.is_plain()
}

/// The filter of a sprite, unless it leaves that to its scene.
#[inline]
pub fn own_filter(sprite: &Sprite) -> Option<Filter> {
    sprite.own_filter()
}
