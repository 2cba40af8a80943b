//! A quad in its node's space, and how it becomes a row of the GPU's quad table.

use glam::{BVec2, Vec2, Vec4};
use hitofude_scene::{Filter, Image, Rect};

use crate::atlas::{LAYER_SIZE, Tile};
use crate::layout::{CELL_SIZE, GpuQuad, Inherited, pack_color, sampling};
use crate::retained::transforms::{LocalBox, Space};

/// One quad or triangle of a drawable. Its fields are those of a [`GpuQuad`], before the node's
/// space is applied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalQuad {
    /// A triangle repeats its third corner.
    pub corners: [Vec2; 4],
    pub uv: [u16; 4],
    pub frame: [u16; 4],
    pub sampling: u32,
    pub color: Vec4,
    /// Only for a triangle: its third uv, and its second and third colours.
    pub triangle: ([u16; 2], [[u8; 4]; 2]),
}

#[inline]
pub(super) fn filter_bits(filter: Filter) -> u32 {
    if filter == Filter::Nearest { sampling::NEAREST } else { 0 }
}

/// The whole texels of the layer that filtering may read for `region` of an image. With `exact`, the
/// frame ends at the region even where the region ends at the image's edge.
#[inline]
pub(super) fn frame_of(region: Rect, image: &Image, tile: &Tile, exact: bool) -> [u16; 4] {
    // A material measures its uv from the frame's corner, so that corner must lie in this tile.
    let region = if exact { region.intersection(tile.area) } else { region };
    // Where the region reaches the image's edge, the gutter already keeps other texels out.
    let (size, exact) = (image.size().as_vec2(), BVec2::splat(exact));
    let min =
        Vec2::select(exact | region.min.cmpgt(Vec2::ZERO), region.min + tile.shift, Vec2::ZERO);
    let max = Vec2::select(exact | region.max.cmplt(size), region.max + tile.shift, Vec2::MAX);
    // `pack_rect` rounds down, so almost a texel is added to make the far edges round up.
    pack_rect(Rect { min, max: (max + 0.999).min(Vec2::splat(LAYER_SIZE as f32)) }, 1.0)
}

/// Left, top, right and bottom, in `steps` to a texel and rounded down.
#[inline]
pub(super) fn pack_rect(rect: Rect, steps: f32) -> [u16; 4] {
    [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|texels| (texels * steps) as u16)
}

impl LocalQuad {
    /// The vertices in `space`, and their bounds. `None` if they do not fit an `f32`.
    #[inline]
    pub(super) fn bake(
        &self,
        space: &Space,
        additive: bool,
        inherited: Inherited,
    ) -> Option<(GpuQuad, LocalBox)> {
        let (linear, translation) = (space.transform.matrix2, space.transform.translation);
        let is_triangle = self.sampling & sampling::TRIANGLE != 0;
        let cell = if is_triangle {
            [0; 2]
        } else {
            (translation / CELL_SIZE).to_array().map(|cells| cells as i16)
        };
        let origin = Vec2::from_array(cell.map(f32::from)) * CELL_SIZE;
        let corners = self.corners.map(|corner| translation - origin + linear * corner);
        let [a, b, c, d] = corners;
        let bounds =
            Rect { min: origin + a.min(b).min(c.min(d)), max: origin + a.max(b).max(c.max(d)) };

        let tinted = |color: Vec4| {
            let [red, green, blue, alpha] = pack_color(color * space.tint);
            [red, green, blue, if additive { 0 } else { alpha }]
        };
        let mut quad = GpuQuad {
            corners,
            uv: self.uv,
            frame: self.frame,
            cell: cell.map(|cells| cells.cast_unsigned() ^ 0x8000),
            color: tinted(self.color),
            matrix: space.matrix,
            sampling: self.sampling | inherited.0,
        };
        if is_triangle {
            let [second, third] =
                self.triangle.1.map(|color| tinted(Vec4::from(color.map(f32::from)) / 255.0));
            quad.corners[3] = bytemuck::cast([bytemuck::cast(self.triangle.0), second]);
            quad.cell = bytemuck::cast(third);
        }
        (a + b + c + d).is_finite().then(|| (quad, LocalBox::new(space.matrix, bounds)))
    }
}
