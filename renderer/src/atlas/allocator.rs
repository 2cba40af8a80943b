//! Handing out rectangles of a texture array, by cutting free ones in two.
//!
//! The crates for this fall short at this scale. Shelf allocators round heights up, which wastes up to a
//! third of the space, and `guillotiere` searches every free rectangle, which takes half a second for
//! 40,000 small ones. Here the free rectangles are kept sorted by size.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use crate::layout::pack_texel;

/// A texel of the array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub corner: IVec2,
    pub layer: u32,
}

impl Place {
    pub fn shifted(self, by: IVec2) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    pub fn packed(self) -> u32 {
        pack_texel(self.corner.as_uvec2(), self.layer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RectId(u32);

/// A layer, or one of the two parts that a larger rectangle was cut into.
#[derive(Clone, Copy, Debug, Default)]
struct Rectangle {
    place: Place,
    size: IVec2,
    /// The rectangle that it was cut from, and the other part of that.
    cut_from: Option<(RectId, RectId)>,
    /// It is false once it has been handed out or cut.
    is_free: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Allocator {
    rectangles: Vec<Rectangle>,
    spare_ids: Vec<RectId>,
    /// The free rectangles by height, each after its width. No set is empty.
    free: BTreeMap<i32, BTreeSet<(i32, RectId)>>,
}

impl Allocator {
    pub fn new(size: IVec2, layers: u32) -> Self {
        let mut allocator = Self::default();
        for layer in 0..layers {
            let id = allocator.add(Place { corner: IVec2::ZERO, layer }, size);
            allocator.set_free(id, true);
        }
        allocator
    }

    /// Takes the corner of the lowest free rectangle that is large enough, and of those the narrowest.
    pub fn allocate(&mut self, size: IVec2) -> Option<(Place, RectId)> {
        let mut tall_enough = self.free.range(size.y..).map(|(_, widths)| widths);
        let widths = tall_enough.find(|it| it.last().is_some_and(|(width, _)| *width >= size.x))?;
        let &(_, id) = widths.range((size.x, RectId(0))..).next()?;
        self.set_free(id, false);
        // The first cut runs right across, so it is the one that leaves the larger rest.
        let Rectangle { place, size: whole, .. } = self.rectangles[id.0 as usize];
        let rest = whole - size;
        let axes = if rest.x * size.y > rest.y * size.x { [0, 1] } else { [1, 0] };
        Some((place, axes.into_iter().fold(id, |id, axis| self.cut(id, axis, size[axis]))))
    }

    /// Frees a rectangle, and joins it with what it was cut from as far as that is free too.
    pub fn release(&mut self, mut id: RectId) {
        while let Some((whole, other)) = self.rectangles[id.0 as usize].cut_from
            && self.rectangles[other.0 as usize].is_free
        {
            self.set_free(other, false);
            self.spare_ids.extend([id, other]);
            id = whole;
        }
        self.set_free(id, true);
    }

    /// Returns the first `length` of a rectangle along `axis`, and frees the rest.
    fn cut(&mut self, id: RectId, axis: usize, length: i32) -> RectId {
        let Rectangle { place, size, .. } = self.rectangles[id.0 as usize];
        if size[axis] == length {
            return id;
        }
        let along = IVec2::AXES[axis];
        let kept = self.add(place, size - along * (size[axis] - length));
        let rest = self.add(place.shifted(along * length), size - along * length);
        self.rectangles[kept.0 as usize].cut_from = Some((id, rest));
        self.rectangles[rest.0 as usize].cut_from = Some((id, kept));
        self.set_free(rest, true);
        kept
    }

    fn add(&mut self, place: Place, size: IVec2) -> RectId {
        let id = self.spare_ids.pop().unwrap_or_else(|| {
            self.rectangles.push(Rectangle::default());
            RectId(self.rectangles.len() as u32 - 1)
        });
        self.rectangles[id.0 as usize] = Rectangle { place, size, cut_from: None, is_free: false };
        id
    }

    fn set_free(&mut self, id: RectId, is_free: bool) {
        let rectangle = &mut self.rectangles[id.0 as usize];
        rectangle.is_free = is_free;
        let (size, widths) = (rectangle.size, self.free.entry(rectangle.size.y).or_default());
        if is_free {
            widths.insert((size.x, id));
        } else if widths.remove(&(size.x, id)) && widths.is_empty() {
            self.free.remove(&size.y);
        }
    }
}
