//! Cutting a mesh's triangles so that each reads only one piece of its image.

use glam::{Vec2, Vec4};
use hitofude_scene::Filter;
use hitofude_scene::sync::Triangle;

use super::local_quad::{LocalQuad, filter_bits};
use crate::atlas::Part;
use crate::dirty_table::set_bits;
use crate::layout::{FRINGE, FrameId, TRIMMED_SHIFT, UvPacking, pack_color, sampling};
use crate::polygon;

#[derive(Clone, Copy)]
struct Corner {
    position: Vec2,
    texel: Vec2,
    /// Premultiplied.
    color: Vec4,
}

/// Appends the parts of `triangle` that lie on each of `parts`, which are those of its image. One that
/// must be cut loses its smooth edges.
pub(super) fn cut(
    triangle: Triangle<'_>,
    filter: Filter,
    parts: &[Part],
    quads: &mut Vec<LocalQuad>,
) {
    let size = triangle.image.map_or(Vec2::ONE, |image| image.size().as_vec2());
    let corners = triangle.vertices.map(|vertex| Corner {
        position: vertex.position,
        texel: vertex.uv * size,
        color: vertex.color.premultiplied(),
    });
    if triangle.image.is_none() {
        // The uvs are kept within the white texel, because a material can read them.
        let corners =
            corners.map(|it| Corner { texel: it.texel.clamp(Vec2::ZERO, Vec2::ONE), ..it });
        let quad = |corners| local_quad(corners, FrameId::WHITE, UvPacking::FINEST, None);
        return push_whole(corners, triangle.smooth_edges, quad, quads);
    }
    for part in parts {
        let quad = |corners| local_quad(corners, part.frame, part.uv_packing, Some(filter));
        let inside = |it: &Corner| {
            it.texel.cmpge(part.area.min).all() && it.texel.cmple(part.area.max).all()
        };
        if corners.iter().all(inside) {
            return push_whole(corners, triangle.smooth_edges, quad, quads);
        }
        let polygon = polygon::within(&corners, part.area);
        quads.extend(
            (2..polygon.len()).map(|last| quad([polygon[0], polygon[last - 1], polygon[last]])),
        );
    }
}

/// Appends a triangle, and a fringe for each of its smooth edges.
#[inline]
fn push_whole(
    corners: [Corner; 3],
    smooth_edges: u8,
    quad: impl Fn([Corner; 3]) -> LocalQuad,
    quads: &mut Vec<LocalQuad>,
) {
    let with_edges = |quad: LocalQuad, edges: u32| LocalQuad {
        frame: quad.frame | edges << TRIMMED_SHIFT,
        sampling: quad.sampling | if edges == 0 { 0 } else { sampling::SHAPED },
        ..quad
    };
    quads.push(with_edges(quad(corners), smooth_edges.into()));
    for edge in set_bits(smooth_edges.into()) {
        quads.push(with_edges(quad([0, 1, 2].map(|at| corners[(edge + at) % 3])), FRINGE | 1));
    }
}

/// `filter` is `None` for a triangle with no image.
fn local_quad(
    corners: [Corner; 3],
    frame: FrameId,
    packing: UvPacking,
    filter: Option<Filter>,
) -> LocalQuad {
    let [a, b, c] = corners;
    let uvs = corners.map(|it| packing.pack(it.texel));
    LocalQuad {
        corners: [a.position, b.position, c.position, c.position],
        uv: [uvs[0][0], uvs[0][1], uvs[1][0], uvs[1][1]],
        frame: frame.0 | packing.bits,
        is_region: false,
        // A mesh is nearly always squeezed somewhere, so its texels count as having no size.
        texel_share: filter.map(|_| Vec2::ZERO),
        sampling: filter.map_or(0, filter_bits) | sampling::TRIANGLE,
        color: a.color,
        record: 0,
        triangle: (uvs[2], [pack_color(b.color), pack_color(c.color)]),
    }
}

impl polygon::Corner for Corner {
    fn place(self) -> Vec2 {
        self.texel
    }

    fn towards(self, other: Self, share: f32, texel: Vec2) -> Self {
        let position = self.position.lerp(other.position, share);
        Self { position, texel, color: self.color.lerp(other.color, share) }
    }
}
