//! The CPU's side of the texture store.

use hitofude_scene::sync::GlyphCache;
use hitofude_scene::{Error, Image, Rect};

use super::packer::{GUTTER, Packer};

/// Where the white image has its one texel, in layer 0.
pub(crate) const WHITE_TEXEL: Rect = Rect::new(GUTTER as f32, GUTTER as f32, 1.0, 1.0);

/// The places of all images, and the rasterised glyphs. The first image is one white texel, so that
/// rectangles and backgrounds can be drawn as sprites.
pub(crate) struct ImageStore {
    pub packer: Packer,
    pub glyphs: GlyphCache,
    /// Held so that its space is never reused.
    _white: Image,
}

impl ImageStore {
    pub fn new(max_layers: u32) -> Result<Self, Error> {
        let white = Image::from_rgba("white", [1, 1], vec![255; 4])?;
        let mut packer = Packer::new(max_layers);
        packer.tiles(&white, false);
        Ok(Self { packer, glyphs: GlyphCache::default(), _white: white })
    }
}
