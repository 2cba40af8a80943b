//! Cutting a mesh's triangles so that each reads only one piece of its image.

use glam::{Vec2, Vec4};
use hitofude_scene::Filter;
use hitofude_scene::sync::Triangle;

use super::local_quad::{LocalQuad, filter_bits};
use crate::atlas::Part;
use crate::layout::{FrameId, UvPacking, pack_color, sampling};
use crate::polygon;

#[derive(Clone, Copy)]
struct Corner {
    position: Vec2,
    texel: Vec2,
    /// Premultiplied.
    color: Vec4,
}

/// Appends the parts of `triangle` that lie on each of `parts`, which are those of its image.
pub(super) fn cut(triangle: Triangle<'_>, parts: &[Part], quads: &mut Vec<LocalQuad>) {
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
        return quads.push(local_quad(corners, FrameId::WHITE, UvPacking::FINEST, None));
    }
    for part in parts {
        let mut add = |corners| {
            quads.push(local_quad(corners, part.frame, part.uv_packing, Some(triangle.filter)))
        };
        let inside = |it: &Corner| {
            it.texel.cmpge(part.area.min).all() && it.texel.cmple(part.area.max).all()
        };
        if corners.iter().all(inside) {
            return add(corners);
        }
        let polygon = polygon::within(&corners, part.area);
        (2..polygon.len()).for_each(|last| add([polygon[0], polygon[last - 1], polygon[last]]));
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
