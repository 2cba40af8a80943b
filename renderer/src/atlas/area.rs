//! Rectangles of whole texels.

use glam::IVec2;
use hitofude_scene::Rect;

/// The texels from `min` up to `max`, which is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    /// All the texels that `rect` touches.
    #[inline]
    pub fn around(rect: Rect) -> Self {
        Self { min: rect.min.floor().as_ivec2(), max: rect.max.ceil().as_ivec2() }
    }

    pub fn to_rect(self) -> Rect {
        Rect { min: self.min.as_vec2(), max: self.max.as_vec2() }
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn shifted(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }
}

/// The number of texels in a rectangle of `size`.
pub(crate) fn texels_in(size: IVec2) -> u64 {
    size.x as u64 * size.y as u64
}
