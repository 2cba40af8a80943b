//! The part of a picture that is stored.

use glam::{IVec2, Vec2};
use hitofude_scene::Rect;

use crate::atlas::{Area, texels_in};
use crate::layout::GpuPatch;

/// A rectangle of the camera's target, in texels that may be larger than its pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Patch {
    /// In pixels.
    pub corner: IVec2,
    /// In texels.
    pub size: IVec2,
    /// The side of a texel in pixels, which is a power of two.
    pub texel: i32,
}

impl Patch {
    /// The smallest that holds `area`, with a pixel for each texel.
    pub fn around(area: Rect) -> Self {
        Self::on_grid(area, 1, Vec2::ZERO)
    }

    /// The same with larger texels, on a grid through `anchor`. It has a texel even if `area` is empty.
    pub fn on_grid(area: Rect, texel: i32, anchor: Vec2) -> Self {
        let side = texel as f32;
        let phase = anchor.round().rem_euclid(Vec2::splat(side));
        let texels =
            Area::around(Rect { min: (area.min - phase) / side, max: (area.max - phase) / side });
        Self {
            corner: texels.min * texel + phase.as_ivec2(),
            size: texels.size().max(IVec2::ONE),
            texel,
        }
    }

    /// In pixels.
    pub fn area(self) -> Rect {
        Area { min: self.corner, max: self.corner + self.size * self.texel }.to_rect()
    }

    pub fn texels(self) -> u64 {
        texels_in(self.size)
    }

    /// How to read it where it is stored `at`, and shown `shift` pixels further on.
    pub fn stored(self, at: IVec2, shift: Vec2, is_clear_beyond: bool) -> GpuPatch {
        let scale = (self.texel as f32).recip();
        GpuPatch {
            bounds: [at.as_vec2() + 0.5, (at + self.size).as_vec2() - 0.5],
            shift: at.as_vec2() - (self.corner.as_vec2() + shift) * scale,
            scale,
            is_clear_beyond: is_clear_beyond.into(),
        }
    }
}
