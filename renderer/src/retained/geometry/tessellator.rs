//! Cutting a drawable's primitives into quads that each read one frame of the texture store.

use glam::Vec2;
use hitofude_scene::sync::{
    ImageData, NodeIndex, PatternRect, PrimitiveSink, ShapePrimitive, TexturedRect, Triangle,
};
use hitofude_scene::{Filter, Image, Rect};
use rustc_hash::FxHashSet;

use super::local_quad::{LocalQuad, corners_of_box, filter_bits};
use super::{records, triangles};
use crate::atlas::{ImageStore, Part};
use crate::diagnostics::Diagnostics;
use crate::layout::{TRIMMED_SHIFT, TableTexel, UvPacking, sampling};

/// The memory for more quads than this is freed after use.
const SPARE_QUADS: usize = 1 << 17;

/// The result of tessellating one drawable. Its lists keep their capacity for the next.
#[derive(Debug, Default)]
pub(crate) struct Tessellator {
    quads: Vec<LocalQuad>,
    records: Vec<TableTexel>,
    /// An image that there was no room for.
    unpacked: Option<Image>,
    changing_images: FxHashSet<usize>,
    has_met_maps: bool,
}

/// How one drawable's primitives are cut up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CutSettings {
    /// Whether quads cover the clear margins of their images too.
    pub untrimmed: bool,
    /// How far an untrimmed rectangle is grown on each side, in the node's space.
    pub padding: f32,
    /// For the primitives that have none.
    pub filter: Filter,
}

impl CutSettings {
    #[inline]
    pub fn untrimmed(filter: Filter) -> Self {
        Self { untrimmed: true, padding: 0.0, filter }
    }
}

impl Tessellator {
    /// Starts on a drawable.
    #[inline]
    pub fn begin<'a>(
        &'a mut self,
        images: &'a mut ImageStore,
        settings: CutSettings,
    ) -> Tessellation<'a> {
        self.quads.clear();
        self.records.clear();
        Tessellation { result: self, images, settings }
    }

    /// Back to front.
    #[inline]
    pub fn quads(&self) -> &[LocalQuad] {
        &self.quads
    }

    /// The records of its shapes and patterns, one after another.
    #[inline]
    pub fn records(&self) -> &[TableTexel] {
        &self.records
    }

    /// The addresses of the images whose texels can change, among those that any drawable has shown so far.
    pub fn changing_images(&self) -> impl Iterator<Item = usize> {
        self.changing_images.iter().copied()
    }

    /// Whether any of them had a normal map or an emissive map.
    pub fn has_met_maps(&self) -> bool {
        self.has_met_maps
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
        self.has_met_maps |= ImageData(image).maps() != [None; 2];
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
    settings: CutSettings,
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

    /// The filter that a primitive is drawn with.
    #[inline]
    pub fn filter(&self, own: Option<Filter>) -> Filter {
        own.unwrap_or(self.settings.filter)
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
        let (TexturedRect { region, from, to, transform, color, .. }, filter) =
            (rect, self.filter(rect.filter));
        let (result, settings) = (&mut *self.result, self.settings);
        if settings.padding > 0.0 {
            return self.padded_rect(rect);
        }
        let corners = |from: Vec2, to: Vec2| {
            let corners = corners_of_box(from, to);
            transform.map_or(corners, |it| corners.map(|corner| it.transform_point2(corner)))
        };
        let uv =
            |packing: UvPacking, min, max| bytemuck::cast([packing.pack(min), packing.pack(max)]);
        let Some(image) = rect.image else {
            return result.quads.push(LocalQuad { color, ..LocalQuad::white(corners(from, to)) });
        };
        let place = |texel: Vec2| {
            // In this form the region's edges land exactly on `from` and `to`.
            let share = (texel - region.min) / region.size();
            from * (1.0 - share) + to * share
        };
        let bits = filter_bits(filter) | if rect.snaps { sampling::SNAPS } else { 0 };
        let untrimmed = settings.untrimmed;
        // A quad may grow back to its frame's edge, so that must be the region's edge too.
        let may_regrow =
            |part: &Part| !part.is_region || region.min.fract() + region.max.fract() == Vec2::ZERO;
        let parts = result.parts(self.images, image, region, filter);
        let reads_across = settings.untrimmed && parts.len() > 1;
        for part in parts {
            let area = if untrimmed { part.area } else { part.trimmed }.intersection(region);
            if !area.is_empty() {
                let sides = if !untrimmed && may_regrow(part) { part.trimmed_sides } else { 0 };
                result.quads.push(LocalQuad {
                    corners: corners(place(area.min), place(area.max)),
                    uv: uv(part.uv_packing, area.min - part.origin, area.max - part.origin),
                    frame: part.frame.0 | part.uv_packing.bits | sides << TRIMMED_SHIFT,
                    is_region: part.is_region,
                    texel_share: texel_share(area.size(), filter, reads_across),
                    sampling: bits,
                    color,
                    record: 0,
                    triangle: Default::default(),
                });
            }
        }
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        let filter = self.filter(triangle.filter);
        let parts = triangle.image.map(|image| {
            let whole = Rect { min: Vec2::ZERO, max: image.size().as_vec2() };
            self.result.parts(self.images, image, whole, filter)
        });
        triangles::cut(triangle, filter, parts.unwrap_or_default(), &mut self.result.quads);
    }

    /// It is one quad, which reads across all the frames of its region.
    #[inline(never)]
    fn pattern(&mut self, pattern: PatternRect<'_>) {
        let (rect, filter) = (pattern.rect, self.filter(pattern.rect.filter));
        let parts =
            rect.image.map(|image| self.result.parts(self.images, image, rect.region, filter));
        let Some([part, others @ ..]) = parts else { return };
        let texels = pattern.texels[1] - pattern.texels[0];
        self.result.quads.push(LocalQuad {
            frame: part.frame.0,
            is_region: part.is_region,
            texel_share: texel_share(texels, filter, !others.is_empty()),
            sampling: filter_bits(filter) | sampling::SHAPED,
            record: self.result.records.len() as u32,
            ..LocalQuad::white(corners_of_box(rect.from, rect.to))
        });
        records::push_pattern(&pattern, &mut self.result.records);
    }

    #[inline(never)]
    fn shape(&mut self, shape: ShapePrimitive<'_>) {
        let Rect { min, max } = shape.bounds();
        let (sampling, record) = (sampling::SHAPED, self.result.records.len() as u32);
        self.result.quads.push(LocalQuad {
            sampling,
            record,
            ..LocalQuad::white(corners_of_box(min, max))
        });
        records::push_shape(&shape, &mut self.result.records);
    }
}

impl Tessellation<'_> {
    /// Cuts up a rectangle as usual, and then moves the outer sides of its quads outwards.
    #[cold]
    fn padded_rect(&mut self, rect: TexturedRect<'_>) {
        let (first, padding) = (self.quad_count(), std::mem::take(&mut self.settings.padding));
        self.rect(rect);
        self.settings.padding = padding;
        let region = rect.image.map_or(rect.region, |image| {
            rect.region.intersection(Rect { min: Vec2::ZERO, max: image.size().as_vec2() })
        });
        for quad in &mut self.result.quads[first..] {
            quad.pad(padding, region.size());
        }
    }
}

/// See [`LocalQuad::texel_share`]. Only the shader for squeezed images can read across frames, so an image
/// in several frames reports texels of no size, which selects that shader.
#[inline]
fn texel_share(texels: Vec2, filter: Filter, reads_across: bool) -> Option<Vec2> {
    if reads_across {
        Some(Vec2::ZERO)
    } else {
        (filter != Filter::Nearest).then(|| texels.recip())
    }
}
