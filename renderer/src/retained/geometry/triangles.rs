//! Cutting a mesh's triangles so that each reads only one tile of its image.

use glam::{Vec2, Vec4};
use hitofude_scene::Rect;
use hitofude_scene::sync::Triangle;

use super::local_quad::{LocalQuad, filter_bits, frame_of, pack_rect};
use crate::atlas::{Tile, WHITE_TEXEL};
use crate::layout::{UV_STEPS, pack_color, sampling};
use crate::polygon;

#[derive(Clone, Copy)]
struct Corner {
    position: Vec2,
    texel: Vec2,
    /// Premultiplied.
    color: Vec4,
}

/// Appends the parts of `triangle` that lie on each of `tiles`, which are those of its image.
pub(super) fn cut(
    triangle: Triangle<'_>,
    tiles: &[Tile],
    exact_frame: bool,
    quads: &mut Vec<LocalQuad>,
) {
    let size = triangle.image.map_or(Vec2::ONE, |image| image.size().as_vec2());
    let corners = triangle.vertices.map(|vertex| Corner {
        position: vertex.position,
        texel: vertex.uv * size,
        color: vertex.color.premultiplied(),
    });
    let Some(image) = triangle.image else {
        // The uvs are kept within the white texel, because a material can read them.
        let corners =
            corners.map(|it| Corner { texel: it.texel.clamp(Vec2::ZERO, Vec2::ONE), ..it });
        let frame = pack_rect(WHITE_TEXEL, 1.0);
        return quads.push(local_quad(corners, WHITE_TEXEL.min, frame, sampling::NEAREST));
    };
    for tile in tiles {
        let frame = frame_of(Rect { min: Vec2::ZERO, max: size }, image, tile, exact_frame);
        let bits = tile.layer | filter_bits(triangle.filter);
        let mut add = |corners| quads.push(local_quad(corners, tile.shift, frame, bits));
        let inside = |it: &Corner| {
            it.texel.cmpge(tile.area.min).all() && it.texel.cmple(tile.area.max).all()
        };
        if corners.iter().all(inside) {
            return add(corners);
        }
        let polygon = polygon::within(&corners, tile.area);
        (2..polygon.len()).for_each(|last| add([polygon[0], polygon[last - 1], polygon[last]]));
    }
}

fn local_quad(corners: [Corner; 3], shift: Vec2, frame: [u16; 4], bits: u32) -> LocalQuad {
    let [a, b, c] = corners;
    let uvs = corners
        .map(|it| ((it.texel + shift) * UV_STEPS + 0.5).to_array().map(|steps| steps as u16));
    LocalQuad {
        corners: [a.position, b.position, c.position, c.position],
        uv: [uvs[0][0], uvs[0][1], uvs[1][0], uvs[1][1]],
        frame,
        sampling: bits | sampling::TRIANGLE,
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
