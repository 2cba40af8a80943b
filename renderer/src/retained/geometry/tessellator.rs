//! Cutting a drawable's primitives into quads that each read only one tile of the texture array.

use std::ops::Range;

use glam::Vec2;
use hitofude_scene::sync::{ImageData, NodeIndex, PrimitiveSink, TexturedRect, Triangle};
use hitofude_scene::{Image, Rect};

use super::local_quad::{LocalQuad, filter_bits, frame_of, pack_rect};
use super::triangles;
use crate::atlas::{Packer, Tile, WHITE_TEXEL};
use crate::diagnostics::Diagnostics;
use crate::layout::{UV_STEPS, sampling};

/// The memory for more quads than this is freed after use.
const SPARE_QUADS: usize = 1 << 17;

/// The result of tessellating one drawable. Its lists keep their capacity for the next.
#[derive(Debug, Default)]
pub(crate) struct Tessellator {
    quads: Vec<LocalQuad>,
    animated_tiles: Vec<(u32, Range<usize>)>,
    /// The images of the glyphs, which nothing else keeps alive.
    glyphs: Vec<Image>,
    /// An image that there was no room to pack.
    unpacked: Option<Image>,
    has_shown_render_texture: bool,
}

impl Tessellator {
    /// Starts on a drawable. With `untrimmed`, quads cover the clear margins of their images too, and
    /// their frames are exactly their regions, as a material needs.
    #[inline]
    pub fn begin<'a>(&'a mut self, packer: &'a mut Packer, untrimmed: bool) -> Tessellation<'a> {
        self.quads.clear();
        self.animated_tiles.clear();
        self.glyphs.clear();
        Tessellation { result: self, packer, untrimmed }
    }

    /// Back to front.
    #[inline]
    pub fn quads(&self) -> &[LocalQuad] {
        &self.quads
    }

    /// Each animated tile's index in its layer, and its part of [`Self::quads`].
    pub fn animated_tiles(&self) -> &[(u32, Range<usize>)] {
        &self.animated_tiles
    }

    /// Whether any drawable so far has shown a render texture.
    pub fn has_shown_render_texture(&self) -> bool {
        self.has_shown_render_texture
    }

    pub(super) fn take_glyphs(&mut self, glyphs: &mut Vec<Image>) {
        glyphs.clear();
        glyphs.append(&mut self.glyphs);
    }

    /// Drops the quads if they take a lot of memory.
    #[inline]
    pub(super) fn shrink(&mut self) {
        if self.quads.len() > SPARE_QUADS {
            self.quads = Vec::new();
        }
    }

    /// The tiles of `image`; none if there is no room for it.
    #[inline]
    fn tiles<'a>(&mut self, packer: &'a mut Packer, image: &Image, untrimmed: bool) -> &'a [Tile] {
        self.has_shown_render_texture |= ImageData(image).is_render_texture();
        packer.tiles(image, untrimmed).unwrap_or_else(|| {
            self.unpacked = Some(image.clone());
            &[]
        })
    }
}

/// A tessellation that is under way. It takes the drawable's primitives.
pub(crate) struct Tessellation<'a> {
    result: &'a mut Tessellator,
    packer: &'a mut Packer,
    untrimmed: bool,
}

impl Tessellation<'_> {
    pub fn quad_count(&self) -> usize {
        self.result.quads.len()
    }

    /// Warns if an image of `node` found no room, and returns the number of quads.
    #[inline]
    pub fn finish(self, node: NodeIndex, diagnostics: &mut Diagnostics) -> usize {
        if let Some(image) = self.result.unpacked.take() {
            let (name, layers) = (image.name(), self.packer.max_layers());
            diagnostics.warn(node, || {
                format!("the image {name:?} is not drawn: all {layers} texture layers are full")
            });
        }
        self.quad_count()
    }
}

impl PrimitiveSink for Tessellation<'_> {
    #[inline]
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let (TexturedRect { region, from, to, transform, color, .. }, result) =
            (rect, &mut *self.result);
        let quad = |from: Vec2, to: Vec2, uv, frame, sampling| {
            let corners = [from, Vec2::new(to.x, from.y), Vec2::new(from.x, to.y), to];
            let corners =
                transform.map_or(corners, |it| corners.map(|corner| it.transform_point2(corner)));
            let uv = pack_rect(uv, UV_STEPS);
            LocalQuad { corners, uv, frame, sampling, color, triangle: Default::default() }
        };
        let Some(image) = rect.image else {
            let frame = pack_rect(WHITE_TEXEL, 1.0);
            return result.quads.push(quad(from, to, WHITE_TEXEL, frame, sampling::NEAREST));
        };
        let place = |texel: Vec2| {
            // In this form the region's edges land exactly on `from` and `to`.
            let share = (texel - region.min) / region.size();
            from * (1.0 - share) + to * share
        };
        let bits = filter_bits(rect.filter) | if rect.is_glyph { sampling::SNAPS } else { 0 };
        // An animated tile is not trimmed, so that each of its frames takes as many quads.
        let (first, untrimmed) =
            (result.quads.len(), self.untrimmed || rect.animated_tile.is_some());
        for tile in result.tiles(self.packer, image, untrimmed) {
            let part = tile.area.intersection(region);
            if !part.is_empty() {
                let uv = Rect { min: part.min + tile.shift, max: part.max + tile.shift };
                let frame = frame_of(region, image, tile, self.untrimmed);
                result.quads.push(quad(
                    place(part.min),
                    place(part.max),
                    uv,
                    frame,
                    tile.layer | bits,
                ));
            }
        }
        if rect.is_glyph {
            result.glyphs.push(image.clone());
        }
        if let Some(index) = rect.animated_tile {
            result.animated_tiles.push((index, first..result.quads.len()));
        }
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        let tiles = triangle.image.map(|image| self.result.tiles(self.packer, image, true));
        triangles::cut(triangle, tiles.unwrap_or_default(), self.untrimmed, &mut self.result.quads);
    }
}
