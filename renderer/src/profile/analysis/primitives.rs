//! From one drawable's primitives to their footprints, and to the blame for their clear texels.

use glam::{Affine2, Vec2, Vec4};
use hitofude_scene::sync::{
    ImageData, PatternRect, PrimitiveSink, ShapeFlags, ShapePrimitive, TexturedRect, Triangle,
};
use hitofude_scene::{Image, Rect};

use super::analyser::{Analyser, FEW_PIXELS};
use super::flat_tree::TreeIndex;
use super::footprint::Footprint;
use super::transparency;
use crate::profile::causes::Cause;

/// A quad is mostly clear from this share on.
const MOSTLY_CLEAR: f64 = 0.75;

/// An image this clear and this large is worth a finding however it is drawn.
const ALL_BUT_CLEAR: f64 = 0.95;
const LARGE_TEXELS: f32 = 128.0 * 128.0;

/// A pixel of a path that tests this many curves costs about as much as one more layer.
const CURVES_A_LAYER: f64 = 8.0;
const MANY_CURVES: u32 = 64;

pub(super) struct FootprintSink<'a, 'b> {
    pub analyser: &'a mut Analyser<'b>,
    pub place: TreeIndex,
    pub to_target: Affine2,
    /// Whether the drawable's quads cover the clear margins of its images too.
    pub untrimmed_quads: bool,
    /// The most of each channel so far, premultiplied.
    pub color: Vec4,
}

impl FootprintSink<'_, '_> {
    /// Keeps a footprint if it is on screen, and returns its pixels there.
    pub fn keep(&mut self, footprint: Footprint) -> f64 {
        let pixels = footprint.area_in(self.analyser.drawn.viewport);
        if pixels > 0.0 {
            self.analyser.footprints.push((self.place, footprint));
        }
        pixels
    }

    /// `region` would cover `untrimmed` pixels. Its part `drawn` covers `pixels`.
    fn blame_clear_texels(
        &mut self,
        image: &Image,
        [region, drawn]: [Rect; 2],
        [untrimmed, pixels]: [f64; 2],
    ) {
        let [texels, kept] = [region, drawn].map(|area| area.size().element_product());
        if pixels == 0.0 && texels < LARGE_TEXELS {
            return;
        }
        let inside = self.analyser.transparency.share(image, drawn);
        let overall = 1.0 - (1.0 - inside) * f64::from(kept / texels);
        let is_glaring = overall >= ALL_BUT_CLEAR && texels >= LARGE_TEXELS;
        let is_mostly_margins = kept < texels / 4.0;
        let percent = |share: f64| (share * 100.0) as u8;
        let (cause, cost) = if is_glaring && pixels == 0.0 {
            (Cause::ClearUnseen(image.name().to_owned(), percent(overall)), 0.0)
        } else if inside >= MOSTLY_CLEAR
            && !(is_glaring && is_mostly_margins && pixels < FEW_PIXELS)
        {
            (Cause::ClearInside(image.name().to_owned(), percent(inside)), pixels * inside)
        } else if is_glaring {
            (Cause::ClearMargins(image.name().to_owned(), percent(overall)), untrimmed - pixels)
        } else {
            return;
        };
        let weight = if is_glaring { 1.0 } else { self.analyser.weight_of_pixels(cost) };
        self.analyser.add(cause, self.place, cost, weight);
    }
}

impl PrimitiveSink for FootprintSink<'_, '_> {
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let TexturedRect { region, from, to, .. } = rect;
        self.color = self.color.max(rect.color);
        let to_target = self.to_target * rect.transform.unwrap_or(Affine2::IDENTITY);
        let untrimmed = Footprint::of_box(from, to, to_target);
        let Some(image) = rect.image.filter(|_| !self.untrimmed_quads) else {
            self.keep(untrimmed);
            return;
        };
        let drawn = region.intersection(ImageData(image).trimmed());
        if !drawn.is_empty() {
            let [min, max] = [drawn.min, drawn.max]
                .map(|it| from + (to - from) * (it - region.min) / region.size());
            let pixels = self.keep(Footprint::of_box(min, max, to_target));
            let untrimmed = untrimmed.area_in(self.analyser.drawn.viewport);
            self.blame_clear_texels(image, [region, drawn], [untrimmed, pixels]);
        }
    }

    fn pattern(&mut self, PatternRect { rect, .. }: PatternRect<'_>) {
        self.rect(TexturedRect { image: None, ..rect });
    }

    fn shape(&mut self, shape: ShapePrimitive<'_>) {
        let (Rect { min, max }, row) = (shape.bounds(), shape.row);
        let pixels = self.keep(Footprint::of_box(min, max, self.to_target));
        self.color = Vec4::ONE;
        // Each band has a texel, and each of its curves two.
        let curves = (shape.curves.len() as u32).checked_div(2 * shape.bands).unwrap_or(0);
        let inside = (row.half_size - row.half_width).max(Vec2::ZERO) / row.reach();
        let is_hollow =
            row.fill == [0; 4] && shape.stops.is_empty() && !row.flags.contains(ShapeFlags::PATH);
        // One outline around the screen costs no more than a background, so these count only beyond that.
        let (cause, cost) = match f64::from(inside.element_product()) {
            _ if curves >= MANY_CURVES => {
                (Cause::DetailedPath(curves), pixels * f64::from(curves) / CURVES_A_LAYER)
            }
            share if is_hollow && share >= MOSTLY_CLEAR => (Cause::HollowShape, pixels * share),
            _ => return,
        };
        self.analyser.add(
            cause,
            self.place,
            cost,
            cost / (2.0 * self.analyser.drawn.pixels()).max(FEW_PIXELS),
        );
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        let [a, b, c] = triangle.vertices.map(|it| self.to_target.transform_point2(it.position));
        let pixels = self.keep(Footprint([a, b, c, c]));
        self.color = triangle
            .vertices
            .iter()
            .fold(self.color, |most, it| most.max(it.color.premultiplied()));
        let Some(image) = triangle.image.filter(|_| pixels > 0.0 && !self.untrimmed_quads) else {
            return;
        };
        let corners = triangle.vertices.map(|vertex| vertex.uv * image.size().as_vec2());
        let share = transparency::of_triangle(image, corners);
        if share >= MOSTLY_CLEAR {
            let texels = (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]).abs() / 2.0;
            let glare = if share >= ALL_BUT_CLEAR { f64::from(texels / LARGE_TEXELS) } else { 0.0 };
            let weight = self.analyser.weight_of_pixels(pixels * share).max(glare);
            self.analyser.add(
                Cause::ClearMesh(image.name().to_owned()),
                self.place,
                pixels * share,
                weight,
            );
        }
    }
}
