//! Cutting an image into pieces that pack well.

use glam::IVec2;
use hitofude_scene::Image;
use hitofude_scene::sync::ImageData;

use super::area::Area;

/// The most texels on a side of a piece. Every device has textures of this size.
pub(super) const PIECE_SIDE: i32 = 2048;

/// A piece also stores this many texels of each neighbour, so that filtering shows no seam.
const OVERLAP: i32 = 8;

/// Both areas are in texels of the image.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// What is drawn from this piece. The pieces of an image tile all of it, clear margins included.
    pub drawn: Area,
    /// What it holds. Beyond this, a clear margin is drawn by repeating the last texel.
    pub stored: Area,
}

/// The pieces of `image`, in rows. A clear image has one piece of one texel.
pub(super) fn cut(image: &Image) -> impl Iterator<Item = Piece> + use<> {
    let (trimmed, size) = (Area::around(ImageData(image).trimmed()), image.size().as_ivec2());
    let along = move |axis: usize| {
        let (start, end) = (trimmed.min[axis], trimmed.max[axis].max(1));
        let pitch = PIECE_SIDE - 2 * OVERLAP;
        let count = (end - start - 2 * OVERLAP + pitch - 1).max(pitch) / pitch;
        let seam = move |index: i32| match index {
            0 => 0,
            _ if index == count => size[axis],
            _ => start + OVERLAP + index * pitch,
        };
        (0..count).map(move |index| {
            let first = start + index * pitch;
            [seam(index), seam(index + 1), first, end.min(first + PIECE_SIDE)]
        })
    };
    along(1).flat_map(move |y| {
        along(0).map(move |x| {
            let point = |at: usize| IVec2::new(x[at], y[at]);
            Piece {
                drawn: Area { min: point(0), max: point(1) },
                stored: Area { min: point(2), max: point(3) },
            }
        })
    })
}
