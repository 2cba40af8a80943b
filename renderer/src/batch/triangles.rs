//! Cutting a mesh's triangles so that each reads only one tile of its image.

use glam::{Vec2, Vec4};
use hitofude_scene::Rect;
use hitofude_scene::raw::Triangle;

use super::geometry::{Cutter, Piece, WHITE_TEXEL, filter_bits, frame_of, pack_rect};
use super::layout::{UV_STEPS, pack_color, sampling};

#[derive(Clone, Copy)]
struct Corner {
    position: Vec2,
    texel: Vec2,
    /// Premultiplied.
    color: Vec4,
}

impl Cutter<'_> {
    pub(super) fn cut_triangle(&mut self, triangle: Triangle<'_>) {
        let size = triangle.image.map_or(Vec2::ONE, |image| image.size().as_vec2());
        let corners = triangle.vertices.map(|vertex| Corner {
            position: vertex.position,
            texel: vertex.uv * size,
            color: vertex.color.premultiplied(),
        });
        let Some(image) = triangle.image else {
            // A material still gets the uvs.
            let corners =
                corners.map(|it| Corner { texel: it.texel.clamp(Vec2::ZERO, Vec2::ONE), ..it });
            let frame = pack_rect(WHITE_TEXEL, 1.0);
            return self.cuttings.pieces.push(piece(
                corners,
                WHITE_TEXEL.min,
                frame,
                sampling::NEAREST,
            ));
        };
        let tiles = self.cuttings.tiles(self.packer, image, true);
        for tile in tiles {
            let frame = frame_of(Rect { min: Vec2::ZERO, max: size }, image, tile, self.whole);
            let bits = tile.layer | filter_bits(triangle.filter);
            let mut add =
                |corners| self.cuttings.pieces.push(piece(corners, tile.shift, frame, bits));
            let inside = |it: &Corner| {
                it.texel.cmpge(tile.area.min).all() && it.texel.cmple(tile.area.max).all()
            };
            if corners.iter().all(inside) {
                return add(corners);
            }
            let polygon = within(corners, tile.area);
            (2..polygon.len()).for_each(|last| add([polygon[0], polygon[last - 1], polygon[last]]));
        }
    }
}

fn piece(corners: [Corner; 3], shift: Vec2, frame: [u16; 4], bits: u32) -> Piece {
    let [a, b, c] = corners;
    let uvs = corners
        .map(|it| ((it.texel + shift) * UV_STEPS + 0.5).to_array().map(|steps| steps as u16));
    Piece {
        corners: [a.position, b.position, c.position, c.position],
        uv: [uvs[0][0], uvs[0][1], uvs[1][0], uvs[1][1]],
        frame,
        sampling: bits | sampling::TRIANGLE,
        color: a.color,
        rest: (uvs[2], [pack_color(b.color), pack_color(c.color)]),
    }
}

/// The convex part of a triangle whose texels lie in `area`.
fn within(corners: [Corner; 3], area: Rect) -> Vec<Corner> {
    let mut polygon = corners.to_vec();
    for (axis, limit, sign) in
        [(0, area.min.x, 1.0), (0, area.max.x, -1.0), (1, area.min.y, 1.0), (1, area.max.y, -1.0)]
    {
        let depth = |corner: Corner| (corner.texel[axis] - limit) * sign;
        let before = std::mem::take(&mut polygon);
        for (&from, &to) in before.iter().zip(before.iter().cycle().skip(1)) {
            polygon.extend((depth(from) >= 0.0).then_some(from));
            if depth(from) * depth(to) < 0.0 {
                // From the same end each time, so that all who share this edge get the same point.
                let (low, high) =
                    if from.texel[axis] < to.texel[axis] { (from, to) } else { (to, from) };
                let share = (limit - low.texel[axis]) / (high.texel[axis] - low.texel[axis]);
                polygon.push(Corner {
                    position: low.position.lerp(high.position, share),
                    texel: low.texel.lerp(high.texel, share),
                    color: low.color.lerp(high.color, share),
                });
            }
        }
    }
    polygon
}
