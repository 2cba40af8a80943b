//! What a label's quads show, so that only those that differ are written again.

use glam::Vec2;
use hitofude_scene::sync::{self, NodeIndex, PrimitiveSink, Resolution, TexturedRect, Triangle};
use hitofude_scene::{Image, Text};

use crate::layout::pack_color;
use crate::retained::geometry::tessellator::Tessellation;
use crate::retained::geometry::writer::{Output, QuadSink, QuadWriter, Source};

/// One rectangle of a text.
#[derive(Debug)]
struct Shown {
    /// Holding a glyph's image also keeps it in the glyph cache and the texture store.
    image: Option<Image>,
    look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Look {
    corners: [Vec2; 2],
    /// Only a bitmap font's glyphs have regions, and those lie on whole texels.
    region_start: [u16; 2],
    color: [u8; 4],
}

#[derive(Debug, Default)]
pub(super) struct ShownGlyphs {
    /// Back to front.
    rects: Vec<Shown>,
    /// Whether the node's quads are those rectangles, one for one.
    matches_quads: bool,
}

/// What the latest write found. Its lists keep their capacity.
#[derive(Debug, Default)]
pub(super) struct Findings {
    /// The characters that no font has.
    pub missing: Vec<char>,
    /// Whether some glyph kept its old picture, since its new one could wait.
    pub any_postponed: bool,
    /// The places of the rectangles that differ, in order.
    changed: Vec<u32>,
}

impl ShownGlyphs {
    /// Has the next write replace every quad. The images are held until then.
    pub fn outdate(&mut self) {
        self.matches_quads = false;
    }

    /// Brings the quads of `node` up to date with `text`.
    #[inline]
    pub fn write(
        &mut self,
        (source, node): (Source<'_>, NodeIndex),
        (text, resolution): (&Text, Resolution),
        findings: &mut Findings,
        writer: &mut QuadWriter,
        out: &mut Output<'_, impl QuadSink>,
    ) {
        if out.quads.has_failed() {
            return;
        }
        loop {
            let is_partial = self.matches_quads;
            findings.any_postponed = false;
            findings.missing.clear();
            findings.changed.clear();
            let (tessellation, count) = (writer.begin(source, node, out.images), self.rects.len());
            let rects = &mut self.rects;
            let mut sink =
                Differ { rects, at: 0, is_partial, is_even: true, findings, tessellation };
            let can_wait = resolution.can_wait && is_partial;
            sync::text_primitives(
                text,
                out.glyphs,
                Resolution { can_wait, ..resolution },
                &mut sink,
            );
            let Differ { at, is_even, tessellation, .. } = sink;
            tessellation.finish(node, out.diagnostics);
            self.rects.truncate(at);
            self.matches_quads = is_even && (at == count || !is_partial);
            if !is_partial {
                if writer.write_tessellated(source, node, out) {
                    writer.list_as_reallocated(node);
                }
                return self.rects.shrink_to(2 * at);
            } else if self.matches_quads {
                return writer.overwrite_some(source, node, &findings.changed, out);
            }
        }
    }
}

/// Tessellates the rectangles that differ from those it has, or else all of them.
struct Differ<'a> {
    rects: &'a mut Vec<Shown>,
    at: usize,
    is_partial: bool,
    /// Whether each rectangle that it tessellated made one quad.
    is_even: bool,
    findings: &'a mut Findings,
    tessellation: Tessellation<'a>,
}

impl Differ<'_> {
    #[inline(never)]
    fn replace(&mut self, rect: TexturedRect<'_>, look: Look) {
        let shown = Shown { image: rect.image.cloned(), look };
        match self.rects.get_mut(self.at) {
            Some(known) => *known = shown,
            None => self.rects.push(shown),
        }
        self.tessellation.rect(rect);
        self.findings.changed.push(self.at as u32);
        self.is_even &= self.tessellation.quad_count() == self.findings.changed.len();
    }
}

impl PrimitiveSink for Differ<'_> {
    #[inline]
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let look = Look {
            corners: [rect.from, rect.to],
            region_start: rect.region.min.to_array().map(|texels| texels as u16),
            color: pack_color(rect.color),
        };
        let is_same = |known: &Shown| known.image.as_ref() == rect.image && known.look == look;
        if !(self.is_partial && self.rects.get(self.at).is_some_and(is_same)) {
            self.replace(rect, look);
        }
        self.at += 1;
    }

    fn triangle(&mut self, triangle: Triangle<'_>) {
        self.is_even = false;
        self.tessellation.triangle(triangle);
    }

    fn postponed_glyph(&mut self) {
        (self.at, self.findings.any_postponed) = (self.at + 1, true);
    }

    fn missing_character(&mut self, character: char) {
        self.findings.missing.push(character);
    }
}
