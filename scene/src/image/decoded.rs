//! The pixels of an image file, with alpha of whichever kind the file has.

use glam::UVec2;

use super::picture::Picture;
use crate::color::{premultiply, unpremultiply};

/// An image file's pixels. They are converted only if the other kind of alpha is asked for, since
/// straight alpha cannot hold a texel with more colour than alpha.
pub(crate) struct Decoded {
    /// The values as they were stored, so despite its type their alpha may not be straight.
    pub(super) stored: Picture,
    /// Whether the colours are already multiplied by their alpha.
    pub premultiplied: bool,
}

impl Decoded {
    pub fn size(&self) -> UVec2 {
        self.stored.size()
    }

    /// The values as they were stored, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.stored.rgba().as_chunks().0
    }

    /// The bytes with premultiplied alpha.
    pub(super) fn into_texels(mut self) -> Vec<u8> {
        if !self.premultiplied {
            self.convert(premultiply);
        }
        self.stored.into_rgba()
    }

    /// The pixels with straight alpha.
    pub(super) fn into_picture(mut self) -> Picture {
        if self.premultiplied {
            self.convert(unpremultiply);
        }
        self.stored
    }

    fn convert(&mut self, convert: impl Fn([u8; 4]) -> [u8; 4]) {
        for pixel in self.stored.pixels_mut().iter_mut().filter(|pixel| pixel[3] != 255) {
            *pixel = convert(*pixel);
        }
    }
}
