//! What a label's quads show, so that only those that differ are written again.

use glam::{Vec2, Vec4};
use hitofude_scene::sync::{self, NodeIndex, PrimitiveSink, Resolution, TexturedRect, Triangle};
use hitofude_scene::{Filter, Image, Rect, Text};

use crate::layout::pack_color;
use crate::retained::geometry::context::{Output, QuadSink, Source};
use crate::retained::geometry::local_quad::is_white;
use crate::retained::geometry::swaps::Swaps;
use crate::retained::geometry::tessellator::Tessellation;
use crate::retained::geometry::writer::QuadWriter;

/// A label keeps room for this many rectangles, however few it has.
const KEPT_CAPACITY: usize = 32;

/// One rectangle of a text.
#[derive(Debug)]
struct Shown {
    /// Holding a glyph's image also keeps it in the glyph cache and the texture store.
    image: Option<Image>,
    /// Its region's corners, which lie on whole texels, in 16 bits each.
    region: u64,
    look: Look,
    /// Whether its quad has the rectangle's own corners, with no clear margin trimmed off, and no tint where a
    /// swap would overwrite it.
    can_swap: bool,
}

/// All that a quad takes from its rectangle, but for what it samples.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Look {
    corners: [Vec2; 2],
    color: [u8; 4],
    filter: Option<Filter>,
    snaps: bool,
}

#[derive(Debug, Default)]
pub(super) struct ShownGlyphs {
    /// Back to front.
    rects: Vec<Shown>,
    /// Whether the node's quads are those rectangles, one for one.
    matches_quads: bool,
    /// Whether a tint other than white is baked into them.
    is_tinted: bool,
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
    /// The same for those that only show another region, each with the place of its texel among the swaps.
    swapped: Vec<[u32; 2]>,
}

impl ShownGlyphs {
    /// Has the next write replace every quad, with `tint` baked in. The images are held until then.
    pub fn set_tint(&mut self, tint: Vec4) {
        (self.matches_quads, self.is_tinted) = (false, !is_white(tint));
    }

    /// Lets go of every image, once the node has no quads.
    pub fn clear(&mut self) {
        self.matches_quads = false;
        self.rects.clear();
        self.rects.shrink_to(KEPT_CAPACITY);
    }

    /// Brings the quads of `node` up to date with `text`.
    #[inline]
    pub fn write(
        &mut self,
        (source, node): (Source<'_>, NodeIndex),
        (text, resolution): (&Text, Resolution),
        findings: &mut Findings,
        (writer, swaps): (&mut QuadWriter, &mut Swaps),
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
            findings.swapped.clear();
            let (tessellation, count) = (writer.begin(source, node, out.images), self.rects.len());
            let (rects, is_tinted) = (&mut self.rects, self.is_tinted);
            let mut sink = Differ {
                rects,
                at: 0,
                is_partial,
                is_tinted,
                is_even: true,
                findings,
                swaps,
                tessellation,
            };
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
                return self.rects.shrink_to(KEPT_CAPACITY.max(2 * at));
            } else if self.matches_quads {
                let (mut ids, mut next) = (writer.quads().of_node(node), 0);
                for &[at, place] in &findings.swapped {
                    ids.nth((at - next) as usize)
                        .into_iter()
                        .for_each(|id| swaps.add_glyph(id, place));
                    next = at + 1;
                }
                drop(ids);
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
    is_tinted: bool,
    /// Whether each rectangle that it tessellated made one quad.
    is_even: bool,
    findings: &'a mut Findings,
    swaps: &'a mut Swaps,
    tessellation: Tessellation<'a>,
}

impl Differ<'_> {
    #[inline(never)]
    fn replace(&mut self, rect: TexturedRect<'_>, region: u64, look: Look) {
        self.tessellation.rect(rect);
        self.findings.changed.push(self.at as u32);
        self.is_even &= self.tessellation.quad_count() == self.findings.changed.len();
        let corners = self.tessellation.last().map(|quad| [quad.corners[0], quad.corners[3]]);
        let shown = Shown {
            image: rect.image.cloned(),
            region,
            look,
            can_swap: corners == Some(look.corners) && (!self.is_tinted || is_white(rect.color)),
        };
        match self.rects.get_mut(self.at) {
            Some(known) => *known = shown,
            None => self.rects.push(shown),
        }
    }
}

impl PrimitiveSink for Differ<'_> {
    #[inline(always)]
    fn rect(&mut self, rect: TexturedRect<'_>) {
        let TexturedRect { from, to, filter, snaps, region: Rect { min, max }, .. } = rect;
        let look = Look { corners: [from, to], color: pack_color(rect.color), filter, snaps };
        let region = [min.x, min.y, max.x, max.y]
            .iter()
            .fold(0, |all, &it| all << 16 | u64::from(it as u16));
        match self.rects.get_mut(self.at) {
            Some(known)
                if self.is_partial && known.image.as_ref() == rect.image && known.look == look =>
            {
                if known.region != region {
                    let place = known.can_swap.then(|| {
                        self.swaps.glyph_place(
                            (&rect, self.tessellation.filter(filter)),
                            region,
                            self.tessellation.images(),
                        )
                    });
                    match place.flatten() {
                        Some(place) => {
                            known.region = region;
                            self.findings.swapped.push([self.at as u32, place]);
                        }
                        None => self.replace(rect, region, look),
                    }
                }
            }
            _ => self.replace(rect, region, look),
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
