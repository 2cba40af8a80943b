//! How far filtering and mip levels spread an image's colour.

use glam::{UVec2, Vec2};

use crate::Rect;

/// The levels that a renderer stores: full size, a half and a quarter.
pub const MIP_LEVELS: u32 = 3;

/// The side of the square of texels that becomes one texel of the smallest level.
pub const MIP_BLOCK: u32 = 1 << (MIP_LEVELS - 1);

/// Red, green, blue and alpha, premultiplied.
pub type Texel = [u8; 4];

/// The part of an image outside which filtering gives 0 at every level.
///
/// That is the blocks which hold any alpha, and half a block more, so a quad trimmed to it
/// draws the same pixels as the whole image.
pub(super) fn visible_area(
    texels: &[Texel],
    (corner, stored): (UVec2, UVec2),
    size: UVec2,
) -> Rect {
    let (mut min, mut max) = (size, UVec2::ZERO);
    for (y, row) in (0..).zip(texels.chunks_exact(stored.x.max(1) as usize)) {
        let solid = |texel: &Texel| texel[3] != 0;
        if let (Some(left), Some(right)) = (row.iter().position(solid), row.iter().rposition(solid))
        {
            min = min.min(corner + UVec2::new(left as u32, y));
            max = max.max(corner + UVec2::new(right as u32, y) + 1);
        }
    }
    if max == UVec2::ZERO {
        return Rect { min: Vec2::ZERO, max: Vec2::ZERO };
    }
    let min = (min / MIP_BLOCK * MIP_BLOCK).saturating_sub(UVec2::splat(MIP_BLOCK / 2));
    let max = (round_up(max) + MIP_BLOCK / 2).min(size);
    Rect { min: min.as_vec2(), max: max.as_vec2() }
}

/// Rounds up to whole blocks.
fn round_up(texels: UVec2) -> UVec2 {
    (texels + (MIP_BLOCK - 1)) / MIP_BLOCK * MIP_BLOCK
}
