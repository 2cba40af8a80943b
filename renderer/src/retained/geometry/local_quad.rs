//! A quad in its node's space, and how it becomes a row of the GPU's quad table.

use glam::{Vec2, Vec4};
use hitofude_scene::{Filter, Rect};

use crate::layout::{CELL_SIZE, GpuQuad, Inherited, pack_color, sampling};
use crate::retained::transforms::{LocalBox, Space};

/// One quad or triangle of a drawable. Its fields are those of a [`GpuQuad`], before the node's
/// space is applied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalQuad {
    /// A triangle repeats its third corner.
    pub corners: [Vec2; 4],
    pub uv: [u16; 4],
    pub frame: u32,
    /// Whether its frame is a region's, which must be held.
    pub is_region: bool,
    /// One over the texels that its two edges span. It is `None` if it never needs mip levels.
    pub texel_share: Option<Vec2>,
    pub sampling: u32,
    pub color: Vec4,
    /// Only for a triangle: its third uv, and its second and third colours.
    pub triangle: ([u16; 2], [[u8; 4]; 2]),
}

#[inline]
pub(super) fn filter_bits(filter: Filter) -> u32 {
    if filter == Filter::Nearest { sampling::NEAREST } else { 0 }
}

/// Makes a quad that was baked into `space` play a track.
#[inline]
pub(super) fn play_track(quad: &mut GpuQuad, space: &Space, track: u32, words: [u32; 2]) {
    let (linear, translation) = (space.transform.matrix2, space.transform.translation);
    let origin = (Vec2::from_array(quad.cell.map(f32::from)) - 32768.0) * CELL_SIZE;
    quad.corners = [translation - origin, linear.x_axis, linear.y_axis, Vec2::ZERO];
    (quad.track, quad.uv) = (track, bytemuck::cast(words));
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
            track: 0,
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
