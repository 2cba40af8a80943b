//! A quad in its node's space, and how it becomes a row of the GPU's quad table.

use glam::{Mat2, Vec2, Vec4};
use hitofude_scene::{Filter, Rect};

use crate::layout::{CELL_SIZE, FrameId, GpuQuad, UvPacking, pack_color, sampling};
use crate::retained::transforms::{LocalBox, Space};

/// In texels. A signed uv cannot reach much further.
const MOST_PADDING: f32 = 16_384.0;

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
    /// Only for a shape or a pattern: where its record starts among those of its drawable.
    pub record: u32,
    /// Only for a triangle: its third uv, and its second and third colours.
    pub triangle: ([u16; 2], [[u8; 4]; 2]),
}

#[inline]
pub(super) fn filter_bits(filter: Filter) -> u32 {
    match filter {
        Filter::Nearest => sampling::NEAREST,
        Filter::Sharp => sampling::SHARP,
        _ => 0,
    }
}

#[inline]
pub(super) fn corners_of_box(from: Vec2, to: Vec2) -> [Vec2; 4] {
    [from, Vec2::new(to.x, from.y), Vec2::new(from.x, to.y), to]
}

/// Whether a premultiplied colour is white, whatever its alpha.
#[inline]
pub(super) fn is_white(color: Vec4) -> bool {
    color == Vec4::splat(color.w)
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
    /// A quad with no image.
    #[inline]
    pub(super) fn white(corners: [Vec2; 4]) -> Self {
        Self {
            corners,
            uv: bytemuck::cast([Vec2::ZERO, Vec2::ONE].map(|it| UvPacking::FINEST.pack(it))),
            frame: FrameId::WHITE.0,
            is_region: false,
            texel_share: None,
            sampling: 0,
            color: Vec4::ONE,
            record: 0,
            triangle: Default::default(),
        }
    }

    /// Grows an upright quad by at least `padding`, on the sides that lie at an edge of its frame of `size` texels.
    pub(super) fn pad(&mut self, padding: f32, size: Vec2) {
        let step = UvPacking::in_word(self.frame).step();
        let [start, end] = bytemuck::cast::<_, [[u16; 2]; 2]>(self.uv)
            .map(|it| Vec2::from(it.map(f32::from)) * step);
        let (origin, texel) =
            (self.corners[0], (self.corners[3] - self.corners[0]) / (end - start));
        let margin = (padding / texel.abs()).min(Vec2::splat(MOST_PADDING));
        let grown = [
            Vec2::select(start.cmple(Vec2::ZERO), start - margin, start),
            Vec2::select(end.cmpge(size - step), end + margin, end),
        ];
        // The corners follow from the rounded uvs, so the image stays exactly where it was.
        let packing = UvPacking::reaching(2 * (grown[1].max(margin).as_uvec2() + 1));
        let steps = [(grown[0] / packing.step()).floor(), (grown[1] / packing.step()).ceil()];
        let [from, to] = steps.map(|it| origin + (it * packing.step() - start) * texel);
        self.corners = corners_of_box(from, to);
        self.uv = bytemuck::cast(steps.map(|it| it.to_array().map(|steps| steps as i16)));
        self.frame = FrameId::in_word(self.frame).0 | packing.bits;
        self.texel_share = self
            .texel_share
            .map(|it| it * (end - start) / ((steps[1] - steps[0]) * packing.step()));
        self.sampling |= sampling::PADDED;
    }

    /// The two edges of one of its texels once it has been `baked`, if it can need mip levels.
    #[inline]
    pub(super) fn texel_in(&self, baked: &GpuQuad) -> Option<Mat2> {
        let [start, right, down, _] = baked.corners;
        self.texel_share.map(|it| Mat2::from_cols((right - start) * it.x, (down - start) * it.y))
    }

    /// The vertices in `space` with the bits of [`sampling`] that its node adds, and their bounds. `None` if they do not fit an `f32`.
    #[inline]
    pub(super) fn bake(&self, space: &Space, node_bits: u32) -> Option<(GpuQuad, LocalBox)> {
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

        let (tint, tint_bit, track) = match is_white(space.tint) {
            true => (space.tint, 0, 0),
            false if is_white(self.color) && !is_triangle => (space.tint, sampling::TINT_ONLY, 0),
            false => (Vec4::ONE, sampling::TINT_APART, bytemuck::cast(pack_color(space.tint))),
        };
        let tinted = |color: Vec4| pack_color(color * tint);
        let mut quad = GpuQuad {
            corners,
            uv: self.uv,
            frame: self.frame,
            track,
            cell: cell.map(|cells| cells.cast_unsigned() ^ 0x8000),
            color: tinted(self.color),
            matrix: space.matrix,
            sampling: self.sampling | node_bits | tint_bit,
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
