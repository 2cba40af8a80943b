//! Painting a layout: its glyphs, images and lines, with the reveal and the effects.

use glam::{Vec2, Vec4};
use rustc_hash::FxHashSet;

use super::brush::{
    Brush, LARGEST_RASTER, Layer, RASTER_TEXELS, Resolution, nothing_at, surely_fits,
};
use crate::primitive::{PrimitiveSink, TexturedRect};
use crate::text::effect::GlyphEffect;
use crate::text::font::Stroke;
use crate::text::layout::{Cell, Glyph, Layout, RUBY_SCALE, Style};
use crate::text::raster::GlyphCache;
use crate::text::settings::Settings;
use crate::{Filter, Rect};

struct Painter<'a> {
    text: &'a Settings,
    layout: &'a Layout,
    resolution: Resolution,
    /// The text's top left, in the node's space.
    corner: Vec2,
    /// The largest em that is rasterised, in texels.
    largest: f32,
}

pub(in crate::text) fn paint(
    (text, layout): (&Settings, &Layout),
    cache: &mut GlyphCache,
    resolution: Resolution,
    sink: &mut impl PrimitiveSink,
) {
    layout.missing.iter().for_each(|&character| sink.missing_character(character));
    let largest = largest_raster(text, layout, resolution);
    let painter = Painter { text, layout, resolution, corner: -text.anchor * layout.size, largest };
    for layer in Layer::BACK_TO_FRONT {
        if layout.styles.iter().any(|style| painter.brush(layer, style, 1.0, 1.0).is_some()) {
            painter.strokes(layer, false, sink);
            painter.glyphs(layer, cache, sink);
            painter.strokes(layer, true, sink);
        }
    }
}

/// The largest em at which all the text's different pictures stay within its budget.
fn largest_raster(text: &Settings, layout: &Layout, resolution: Resolution) -> f32 {
    let size = layout.styles.iter().map(|style| style.size).fold(0.0, f32::max) * layout.scale;
    if text.effects.is_empty() && surely_fits(layout.glyphs.len(), size * resolution.scale) {
        return LARGEST_RASTER;
    }
    let (mut seen, mut ems) = (FxHashSet::default(), 0.0);
    for glyph in &layout.glyphs {
        let cell = &layout.cells[glyph.cluster as usize];
        let style = &layout.styles[cell.style as usize];
        let color =
            style.typeface.face(glyph.face).takes_foreground.then_some(style.color.to_array());
        let zoom = text.effects.get(cell.grapheme as usize).map_or(1.0, |it| it.scale.max(1.0));
        let sizes =
            [style.size, style.outline.0, Resolution::step_for(zoom, 1.0)].map(f32::to_bits);
        if seen.insert((style.typeface.id, glyph.face, glyph.id, glyph.is_ruby, sizes, color)) {
            let surrounds = u8::from(style.outline.0 > 0.0) + u8::from(text.shadow.is_some());
            ems += 1.0
                + f32::from(surrounds)
                    * (1.0 + 2.0 * style.outline.0 / style.size).powi(2).min(4.0);
        }
    }
    (RASTER_TEXELS / ems).sqrt().min(LARGEST_RASTER)
}

impl Painter<'_> {
    /// The brush for glyphs of `share` times the style's size, which an effect will enlarge by `zoom`.
    fn brush(&self, layer: Layer, style: &Style, share: f32, zoom: f32) -> Option<Brush> {
        let size = style.size * self.layout.scale * share;
        let outline = (style.outline.0 * self.layout.scale * share.sqrt(), style.outline.1);
        let ink = layer.ink(style.color, outline, self.text.shadow).filter(|_| size > 0.0)?;
        let resolution = match zoom {
            1.0 => self.resolution,
            _ => Resolution {
                scale: Resolution::step_for(self.resolution.scale * zoom.max(1.0), size),
                is_exact: false,
                ..self.resolution
            },
        };
        Some(Brush::new(ink, (size, style.filter), resolution, self.largest))
    }

    fn is_revealed(&self, cell: &Cell) -> bool {
        self.text.reveal.is_none_or(|count| cell.grapheme < count)
    }

    fn glyphs(&self, layer: Layer, cache: &mut GlyphCache, sink: &mut impl PrimitiveSink) {
        let mut latest = (None, None);
        for glyph in &self.layout.glyphs {
            let cell = &self.layout.cells[glyph.cluster as usize];
            let (style, line) =
                (&self.layout.styles[cell.style as usize], &self.layout.lines[cell.line as usize]);
            let effect = self
                .text
                .effects
                .get(cell.grapheme as usize)
                .filter(|&&it| it != GlyphEffect::NONE);
            let zoom = effect.map_or(1.0, |it| it.scale);
            let key = Some((cell.style, glyph.is_ruby, zoom));
            if latest.0 != key {
                latest = (
                    key,
                    self.brush(layer, style, if glyph.is_ruby { RUBY_SCALE } else { 1.0 }, zoom),
                );
            }
            let is_image = glyph.id == Glyph::IMAGE;
            let Some(brush) = latest.1.as_ref().filter(|_| !is_image || layer == Layer::Fill)
            else {
                continue;
            };
            // A centred line starts on a whole pixel, or the stems of a pixel font would be grey.
            let left = if style.typeface.first().bitmap().is_some() {
                line.left
            } else {
                brush.snapped(line.left)
            };
            let pen = Vec2::new(left + cell.left, line.baseline);
            let middle = || {
                self.corner + pen + Vec2::new(cell.width / 2.0, -style.middle() * self.layout.scale)
            };
            let finish = |rect: &mut TexturedRect<'_>| {
                effect.into_iter().for_each(|effect| apply(effect, layer, middle(), rect));
            };
            if !self.is_revealed(cell) || zoom <= 0.0 {
                sink.rect(nothing_at(self.corner + pen));
            } else if is_image {
                let mut rect = self.image(brush, cell, pen + glyph.offset);
                finish(&mut rect);
                sink.rect(rect);
            } else {
                let face = style.typeface.face(glyph.face);
                brush.paint(
                    (face, glyph.id),
                    (self.corner, pen + glyph.offset),
                    cache,
                    finish,
                    sink,
                );
            }
        }
    }

    fn image(&self, brush: &Brush, cell: &Cell, pen: Vec2) -> TexturedRect<'_> {
        let (style, scale) = (&self.layout.styles[cell.style as usize], self.layout.scale);
        let size = style.image.unwrap_or_default() * scale;
        let corner = pen - Vec2::Y * (style.middle() * scale + size.y / 2.0);
        let from = self.corner + corner.map(|it| brush.snapped(it));
        let image = self.text.spans[cell.style as usize - 1].image.as_ref();
        let filter = image.and_then(Filter::of_atlas);
        TexturedRect {
            color: Vec4::splat(brush.color.w),
            filter,
            snaps: true,
            ..TexturedRect::new(image, from, from + size)
        }
    }

    /// Sends the strike-throughs or else the underlines: one for each run of a style in a line.
    fn strokes(&self, layer: Layer, is_through: bool, sink: &mut impl PrimitiveSink) {
        let has_stroke =
            |it: &Style| if is_through { it.has_strikethrough } else { it.has_underline };
        if !self.layout.styles.iter().any(has_stroke) {
            return;
        }
        let key = |cell: &Cell| (cell.style, cell.line, cell.hangs);
        for run in self.layout.cells.chunk_by(|left, right| key(left) == key(right)) {
            let (style, line) = (
                &self.layout.styles[run[0].style as usize],
                &self.layout.lines[run[0].line as usize],
            );
            let brush = self.brush(layer, style, 1.0, 1.0);
            let Some(brush) = brush.filter(|_| has_stroke(style) && !run[0].hangs) else {
                continue;
            };
            let metrics = &style.typeface.first().metrics;
            let Stroke { top, thickness } =
                if is_through { metrics.strikethrough } else { metrics.underline };
            let size = style.size * self.layout.scale;
            let y = brush.snapped(line.baseline) - brush.snapped(top * size);
            let thickness = brush.visible_thickness(thickness * size);
            let area = |it: &Cell| Rect::new(line.left + it.left, y, it.width, thickness);
            let shown =
                run.iter().filter(|cell| self.is_revealed(cell)).map(area).reduce(Rect::union);
            let (start, spread) = (self.corner + brush.ink.offset, brush.snapped(brush.ink.spread));
            sink.rect(shown.map_or(nothing_at(start), |Rect { min, max }| TexturedRect {
                color: brush.color,
                ..TexturedRect::new(None, start + min - spread, start + max + spread)
            }));
        }
    }
}

fn apply(effect: &GlyphEffect, layer: Layer, middle: Vec2, rect: &mut TexturedRect<'_>) {
    for corner in [&mut rect.from, &mut rect.to] {
        *corner += (*corner - middle) * (effect.scale - 1.0) + effect.offset;
    }
    let tint = effect.color.premultiplied();
    rect.color *= if layer == Layer::Fill { tint } else { Vec4::splat(tint.w) };
}
