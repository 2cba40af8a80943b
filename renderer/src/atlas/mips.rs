//! The texels that a tile stores, with its gutter, at each mip level.

use glam::{IVec2, UVec2};
use hitofude_scene::Image;
use hitofude_scene::sync::{ImageData, MIP_LEVELS, Texel};

use super::packer::Tile;

/// Calls `write(level, corner, size, texels)` with what to store at each mip level.
pub(super) fn for_each_level(
    tile: &Tile,
    image: &Image,
    mut write: impl FnMut(u32, UVec2, UVec2, &[u8]),
) {
    let ((corner, origin, stored), last) = (tile.stored(), image.size().as_ivec2() - 1);
    let mut texels: Vec<Texel> = Vec::with_capacity(stored.element_product() as usize);
    for y in 0..stored.y as i32 {
        let source = |x: i32| (corner + IVec2::new(x, y)).clamp(IVec2::ZERO, last).as_uvec2();
        texels.extend((0..stored.x as i32).map(|x| ImageData(image).texel(source(x))));
    }
    for level in 0..MIP_LEVELS {
        if level > 0 {
            texels = halve(&texels, (stored.x >> (level - 1)) as usize);
        }
        write(level, origin >> level, stored >> level, texels.as_flattened());
    }
}

/// The next level: the mean of each 2×2 square. The width and height are even.
fn halve(texels: &[Texel], width: usize) -> Vec<Texel> {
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
