//! Where an image keeps its texels.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, Vec2};

use super::canvas::Canvas;
use crate::Rect;
use crate::color::Texel;

static DROPPED: AtomicU64 = AtomicU64::new(0);

/// How many images this process has dropped. While it stays the same, a renderer has none to free.
pub fn dropped_images() -> u64 {
    DROPPED.load(Ordering::Acquire)
}

/// Premultiplied texels, in rows from the top. They are kept to rebuild the GPU's side after a lost
/// device.
pub(super) enum Texels {
    Fixed(Vec<u8>),
    Editable(Box<Canvas>),
    /// A renderer draws or copies them, so there are none here.
    OnGpu,
}

impl Drop for Texels {
    fn drop(&mut self) {
        DROPPED.fetch_add(1, Ordering::Release);
    }
}

/// The texels that an image has in main memory. The rest of it is clear.
#[derive(Clone, Copy, Debug)]
pub struct TexelRows<'a> {
    /// Where they start in the image.
    pub corner: UVec2,
    /// Their width and height.
    pub size: UVec2,
    /// In rows from the top.
    pub texels: &'a [Texel],
}

impl TexelRows<'_> {
    #[inline]
    pub(crate) fn get(self, at: UVec2) -> Texel {
        match at.wrapping_sub(self.corner) {
            at if at.cmplt(self.size).all() => self.texels[(at.y * self.size.x + at.x) as usize],
            _ => [0; 4],
        }
    }

    /// The box around the texels that are not clear, with a margin of one for filtering, within an
    /// image of `size`. It is empty if all are clear.
    pub(super) fn visible_area(self, size: UVec2) -> Rect {
        let (mut min, mut max) = (size, UVec2::ZERO);
        for (y, row) in (0..).zip(self.texels.chunks_exact(self.size.x.max(1) as usize)) {
            let shows = |texel: &Texel| *texel != [0; 4];
            if let Some((left, right)) = row.iter().position(shows).zip(row.iter().rposition(shows))
            {
                min = min.min(self.corner + UVec2::new(left as u32, y));
                max = max.max(self.corner + UVec2::new(right as u32, y) + 1);
            }
        }
        if max == UVec2::ZERO {
            return Rect { min: Vec2::ZERO, max: Vec2::ZERO };
        }
        Rect { min: min.saturating_sub(UVec2::ONE).as_vec2(), max: (max + 1).min(size).as_vec2() }
    }
}
