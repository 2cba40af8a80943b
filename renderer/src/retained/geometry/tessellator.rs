//! Cutting a drawable's primitives into quads that each read one frame of the texture store.

use std::ops::Range;

use glam::Vec2;
use hitofude_scene::sync::{ImageData, NodeIndex, PrimitiveSink, TexturedRect, Triangle};
use hitofude_scene::{Filter, Image, Rect};
use rustc_hash::FxHashSet;

use super::local_quad::{LocalQuad, filter_bits};
use super::triangles;
use crate::atlas::{ImageStore, Part};
use crate::diagnostics::Diagnostics;
use crate::layout::{FrameId, TRIMMED_SHIFT, UvPacking, sampling};

/// The memory for more quads than this is freed after use.
const SPARE_QUADS: usize = 1 << 17;

/// The result of tessellating one drawable. Its lists keep their capacity for the next.
#[derive(Debug, Default)]
pub(crate) struct Tessellator {
    quads: Vec<LocalQuad>,
    animated_tiles: Vec<(u32, Range<usize>)>,
    /// An image that there was no room for.
    unpacked: Option<Image>,
    changing_images: FxHashSet<usize>,
}

impl Tessellator {
    /// Starts on a drawable. With `untrimmed`, quads cover the clear margins of their images too.
    #[inline]
    pub fn begin<'a>(
        &'a mut self,
        images: &'a mut ImageStore,
        untrimmed: bool,
    ) -> Tessellation<'a> {
        self.quads.clear();
        self.animated_tiles.clear();
        Tessellation { result: self, images, untrimmed }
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

    /// The addresses of the images whose texels can change, among those that any drawable has shown so far.
    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.changing_images.iter().copied()
    }

    /// Drops the quads if they take a lot of memory.
    #[inline]
    pub(super) fn shrink(&mut self) {
        if self.quads.len() > SPARE_QUADS {
            self.quads = Vec::new();
        }
    }

    /// The frames of a region of `image`; none if there is no room for it.
    #[inline]
    fn parts<'a>(
        &mut self,
        images: &'a mut ImageStore,
        image: &Image,
        region: Rect,
        filter: Filter,
    ) -> &'a [Part] {
        if !ImageData(image).is_fixed() {
            self.changing_images.insert(ImageData(image).address());
        }
        images.parts(image, region, filter).unwrap_or_else(|| {
            self.unpacked = Some(image.clone());
            &[]
        })
    }
}

/// A tessellation that is under way. It takes the drawable's primitives.
pub(crate) struct Tessellation<'a> {
    result: &'a mut Tessellator,
    images: &'a mut ImageStore,
    untrimmed: bool,
}

impl Tessellation<'_> {
    pub fn quad_count(&self) -> usize {
        self.result.quads.len()
    }

    /// The latest quad.
    pub fn last(&self) -> Option<&LocalQuad> {
        self.result.quads.last()
    }

    #[inline]
    pub fn images(&mut self) -> &mut ImageStore {
        self.images
    }

    /// Warns if an image of `node` found no room, and returns the number of quads.
    #[inline]
    pub fn finish(self, node: NodeIndex, diagnostics: &mut Diagnostics) -> usize {
        if let Some(image) = self.result.unpacked.take() {
            let name = image.name();
            diagnostics.warn(node, || {
                format!("the image {name:?} is not drawn: the texture array is full")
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
        let corners = |from: Vec2, to: Vec2| {
            let corners = [from, Vec2::new(to.x, from.y), Vec2::new(from.x, to.y), to];
            transform.map_or(corners, |it| corners.map(|corner| it.transform_point2(corner)))
        };
        let uv =
            |packing: UvPacking, min, max| bytemuck::cast([packing.pack(min), packing.pack(max)]);
        let white = || LocalQuad {
            corners: corners(from, to),
            uv: uv(UvPacking::FINEST, Vec2::ZERO, Vec2::ONE),
            frame: FrameId::WHITE.0,
            is_region: false,
            texel_share: None,
            sampling: 0,
            color,
            triangle: Default::default(),
        };
        let Some(image) = rect.image else { return result.quads.push(white()) };
        let place = |texel: Vec2| {
            // In this form the region's edges land exactly on `from` and `to`.
            let share = (texel - region.min) / region.size();
            from * (1.0 - share) + to * share
        };
        let bits = filter_bits(rect.filter) | if rect.snaps { sampling::SNAPS } else { 0 };
        // An animated tile is not trimmed, so that each of its frames takes as many quads.
        let (first, untrimmed) =
            (result.quads.len(), self.untrimmed || rect.animated_tile.is_some());
        // A quad may grow back to its frame's edge, so that must be the region's edge too.
        let may_regrow =
            |part: &Part| !part.is_region || region.min.fract() + region.max.fract() == Vec2::ZERO;
        let parts = result.parts(self.images, image, region, rect.filter);
        // Only the fullest shader lets a material read across frames, and texels of no size ask for it.
        let reads_across = self.untrimmed && parts.len() > 1;
        for part in parts {
            let area = if untrimmed { part.area } else { part.trimmed }.intersection(region);
            if !area.is_empty() {
                let sides = if !untrimmed && may_regrow(part) { part.trimmed_sides } else { 0 };
                result.quads.push(LocalQuad {
                    corners: corners(place(area.min), place(area.max)),
                    uv: uv(part.uv_packing, area.min - part.origin, area.max - part.origin),
                    frame: part.frame.0 | part.uv_packing.bits | sides << TRIMMED_SHIFT,
                    is_region: part.is_region,
                    texel_share: match reads_across {
                        true => Some(Vec2::ZERO),
                        false => (rect.filter != Filter::Nearest).then(|| area.size().recip()),
                    },
                    sampling: bits,
                    color,
                    triangle: Default::default(),
                });
            }
        }
        if let Some(index) = rect.animated_tile {
            result.animated_tiles.push((index, first..result.quads.len()));
        }
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        let parts = triangle.image.map(|image| {
            let whole = Rect { min: Vec2::ZERO, max: image.size().as_vec2() };
            self.result.parts(self.images, image, whole, triangle.filter)
        });
        triangles::cut(triangle, parts.unwrap_or_default(), &mut self.result.quads);
    }
}
