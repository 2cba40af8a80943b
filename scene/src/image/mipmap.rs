//! Mip levels, and how far they spread an image's colour.

use glam::{UVec2, Vec2};

use crate::Rect;

/// Full size, a half and a quarter.
pub const MIP_LEVELS: u32 = 3;

/// The side of the square of texels that becomes one texel of the smallest level.
pub(super) const BLOCK: u32 = 1 << (MIP_LEVELS - 1);

pub(crate) type Texel = [u8; 4];

/// The part of an image outside which filtering gives 0 at every level.
///
/// That is the blocks which hold any alpha, and half a block more, so a quad trimmed to it
/// draws the same pixels as the whole image.
pub(super) fn reach(texels: &[Texel], (corner, stored): (UVec2, UVec2), size: UVec2) -> Rect {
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
    let min = (min / BLOCK * BLOCK).saturating_sub(UVec2::splat(BLOCK / 2));
    let max = (round_up(max) + BLOCK / 2).min(size);
    Rect { min: min.as_vec2(), max: max.as_vec2() }
}

/// Rounds up to whole blocks.
pub(super) fn round_up(texels: UVec2) -> UVec2 {
    (texels + (BLOCK - 1)) / BLOCK * BLOCK
}

/// The next level: the mean of each 2×2 square. The width and height are even.
pub(super) fn halve(texels: &[Texel], width: usize) -> Vec<Texel> {
    let mut half = Vec::with_capacity(texels.len() / 4);
    for rows in texels.chunks_exact(width * 2) {
        let (upper, lower) = rows.split_at(width);
        half.extend(upper.chunks_exact(2).zip(lower.chunks_exact(2)).map(|(a, b)| {
            std::array::from_fn(|channel| {
                let sum: u16 = [a[0], a[1], b[0], b[1]].iter().map(|t| u16::from(t[channel])).sum();
                ((sum + 2) / 4) as u8
            })
        }));
    }
    half
}
