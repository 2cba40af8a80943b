//! The mip levels of a frame: which texels each one stores, and how they share one rectangle.

use glam::IVec2;

use super::area::{Area, texels_in};
use crate::layout::LEVELS;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Level {
    /// The size of the whole frame: half of the level before, rounded down.
    pub size: IVec2,
    /// The part that is stored. Where the image was trimmed, its outermost texels are clear.
    pub stored: Area,
    /// Where that part lies in the rectangle that the levels share.
    pub offset: IVec2,
}

/// Level 1 and all that follow it, down to a single texel or as far as the frame table has room.
#[derive(Debug, Default)]
pub(super) struct MipChain {
    levels: [Level; LEVELS - 1],
    count: usize,
    /// The size of the rectangle that they share.
    pub size: IVec2,
}

impl MipChain {
    /// The levels of a frame of `size`, of which `stored` is known at full size.
    pub fn new(mut size: IVec2, stored: Area) -> Self {
        let (mut chain, mut known) = (Self::default(), stored);
        while size != IVec2::ONE && !known.is_empty() && chain.count < chain.levels.len() {
            let half = (size / 2).max(IVec2::ONE);
            known =
                Area { min: known.min * half / size, max: (known.max * half + size - 1) / size };
            size = half;
            let stored =
                Area { min: (known.min - 1).max(IVec2::ZERO), max: size.min(known.max + 1) };
            chain.levels[chain.count] = Level { size, stored, offset: IVec2::ZERO };
            chain.count += 1;
        }
        let [beside, below] = [IVec2::X, IVec2::Y].map(|side| texels_in(chain.lay_out(side)));
        chain.size = chain.lay_out(if beside < below { IVec2::X } else { IVec2::Y });
        chain
    }

    pub fn levels(&self) -> &[Level] {
        &self.levels[..self.count]
    }

    /// For each level, the stored texels that depend on `changed`, which is an area at the full `size`.
    pub fn affected_by(&self, mut size: IVec2, mut changed: Area) -> [Area; LEVELS - 1] {
        let mut areas = [Area::default(); LEVELS - 1];
        for (area, level) in areas.iter_mut().zip(self.levels()) {
            let (min, max) =
                (changed.min * level.size / size, (changed.max * level.size + size - 1) / size);
            (size, changed) = (
                level.size,
                Area { min: (min - 1).max(IVec2::ZERO), max: level.size.min(max + 1) },
            );
            *area = Some(changed.intersection(level.stored))
                .filter(|it| !it.is_empty())
                .unwrap_or_default();
        }
        areas
    }

    /// Puts the smaller levels in a line along one `side` of the largest, and returns the size of it all.
    fn lay_out(&mut self, side: IVec2) -> IVec2 {
        let (mut next, mut end) = (IVec2::ZERO, IVec2::ZERO);
        for (index, level) in self.levels[..self.count].iter_mut().enumerate() {
            level.offset = next;
            end = end.max(next + level.stored.size());
            next += level.stored.size() * if index == 0 { side } else { IVec2::ONE - side };
        }
        end
    }
}
