//! A drawable as rectangles and triangles.

use crate::primitive::{PrimitiveSink, TexturedRect};
use crate::text::GlyphCache;
use crate::{Drawable, Rect, Sprite, Text, TileLayer};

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

/// The one primitive of a mask.
pub fn mask_primitive(mask: &Sprite) -> TexturedRect<'_> {
    mask.primitive()
}

/// What the tile at `index` of a layer shows now.
pub fn tile_primitive(layer: &TileLayer, index: u32) -> TexturedRect<'_> {
    layer.primitive(index as usize)
}

/// A box around all the primitives of a text, at any scale.
pub fn ink_bounds(text: &Text) -> Rect {
    text.ink_bounds()
}

/// Whether a sprite has no region.
#[inline]
pub fn shows_whole_image(sprite: &Sprite) -> bool {
    sprite.region.is_none()
}
