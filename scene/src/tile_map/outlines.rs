//! The outlines of a layer's solid cells, for physics and for shadows.

use std::ops::RangeBounds;

use glam::{IVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunks::{CHUNK_CELLS, CellRange, Chunk, index_of};
use super::layer::TileLayer;
use crate::Occluder;

/// # Outlines
impl TileLayer {
    /// The closed outlines of the [solid](Self::is_solid) cells in a range of columns and rows, in the node's space. Cells outside the range
    /// count as empty, and `outlines(.., ..)` takes all.
    ///
    /// Neighbouring cells are merged, and a straight edge has only its two ends. An outline runs clockwise around solid cells, and
    /// anticlockwise around a hole in them.
    ///
    /// ```
    /// # use hitofude_scene as hitofude;
    /// # use glam::Vec2;
    /// # use hitofude::{Image, Tile, TileGrid, TileLayer, Tileset};
    /// # let tileset = Tileset::from_images([&Image::from_rgba("tile", [8, 8], vec![255; 256])?]);
    /// let mut layer = TileLayer::new(&tileset, TileGrid::orthogonal([8, 8]));
    /// layer.fill(0..10, 0..2, Tile::new(0))?;
    /// let corners = [[0.0, 0.0], [80.0, 0.0], [80.0, 16.0], [0.0, 16.0]].map(Vec2::from);
    /// assert_eq!(layer.outlines(.., ..), [corners]);
    /// # Ok::<(), hitofude::Error>(())
    /// ```
    pub fn outlines(
        &self,
        columns: impl RangeBounds<i32>,
        rows: impl RangeBounds<i32>,
    ) -> Vec<Vec<Vec2>> {
        self.trace(CellRange::new(columns, rows))
    }

    /// Occluders that cover the solid part of `cells`, but stay `rim` away from any cell that is not solid.
    pub(crate) fn occluders(&self, cells: CellRange, rim: f32) -> impl Iterator<Item = Occluder> {
        // Each range takes a line of its neighbours' cells too, so that their occluders still meet once they have been shrunk.
        let rim = rim.min(0.99 * self.inradius());
        let outlines =
            self.trace(if rim > 0.0 { cells.grown(self.grid().slack().max(1)) } else { cells });
        let bridges = (rim > 0.0).then(|| self.bridges(cells)).into_iter().flatten();
        outlines
            .into_iter()
            .map(move |it| shrunk(&it, rim))
            .chain(bridges)
            .map(Occluder::of_outline)
    }

    /// Slivers between solid cells that touch only at a corner. Light would pass there once their outlines have been shrunk.
    fn bridges(&self, cells: CellRange) -> Vec<Vec<Vec2>> {
        let (grid, steps) = (self.grid(), Steps::of(self));
        if steps.sides() != 4 {
            return Vec::new();
        }
        let solid = self.state.chunks.tops(cells).map(|it| it.0).filter(|&it| self.is_solid(it));
        let bridge = |cell: IVec2, side: usize| {
            let beside = [side, side + 1].map(|it| steps.across(cell, it));
            let other = steps.across(beside[0], side + 1);
            (!beside.iter().any(|&it| self.is_solid(it)) && self.is_solid(other)).then(|| {
                let [from, to] = [cell, other].map(|it| grid.center(it));
                let (corner, aside) = (from.midpoint(to), (to - from).perp() / 64.0);
                vec![from, corner - aside, to, corner + aside]
            })
        };
        solid.flat_map(|cell| [bridge(cell, 0), bridge(cell, 1)]).flatten().collect()
    }

    /// The parts of `cells` that have tiles, without those that lie deep among solid ones.
    fn parts_with_edges(&self, cells: CellRange) -> impl Iterator<Item = CellRange> {
        let (chunks, mut known) = (&self.state.chunks, FxHashMap::default());
        let is_full = |part: CellRange, chunk: &Chunk| {
            let mut latest = None;
            let is_new = |&cell: &IVec2| {
                let word = Some(chunk.words[index_of(cell)]);
                std::mem::replace(&mut latest, word) != word || !chunk.is_plain()
            };
            part.iter().filter(is_new).all(|cell| self.is_solid(cell))
        };
        chunks.touching(cells).map(|it| it.0).filter(move |part| {
            let around = part.grown(part.max.x - part.min.x + 1);
            let is_deep = part.count() == CHUNK_CELLS as u64
                && cells.holds(around)
                && chunks.missing(around, 0) == 0
                && chunks.touching(around).all(|(part, chunk)| {
                    *known.entry(part.min).or_insert_with(|| is_full(part, chunk))
                });
            !is_deep
        })
    }

    /// The least distance from the middle of a cell to its border, or half its shortest side if that is less.
    fn inradius(&self) -> f32 {
        let (grid, corners) = (self.grid(), Vec::from_iter(self.grid().corners([0, 0])));
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let room = |(&from, &to): (&Vec2, &Vec2)| {
            (to - from)
                .normalize_or_zero()
                .perp_dot(grid.center([0, 0]) - from)
                .min(from.distance(to) / 2.0)
        };
        sides.map(room).fold(f32::MAX, f32::min).max(0.0)
    }

    fn trace(&self, cells: CellRange) -> Vec<Vec<Vec2>> {
        let (grid, steps) = (self.grid(), Steps::of(self));
        let across = |cell: IVec2, side: usize| steps.across(cell, side);
        let is_solid = |cell: IVec2| cells.contains(cell) && self.is_solid(cell);
        let (sides, mut seen, mut outlines) = (steps.sides(), FxHashSet::default(), Vec::new());
        for start in
            self.parts_with_edges(cells).flat_map(CellRange::iter).filter(|&it| is_solid(it))
        {
            for first in (0..sides).filter(|&side| !is_solid(across(start, side))) {
                let (mut cell, mut side, mut turns) = (start, first, Vec::new());
                while seen.insert((cell, side as u8)) {
                    if turns.last().is_none_or(|&(_, earlier)| earlier != side) {
                        turns.push((cell, side));
                    }
                    // The next side starts at this one's end. It belongs to this cell, or to a solid one around that corner.
                    side = (side + 1) % sides;
                    for _ in 0..sides {
                        if is_solid(across(cell, side)) {
                            (cell, side) = (across(cell, side), (side + sides / 2 + 1) % sides);
                        }
                    }
                }
                let starts_midway = turns.len() > 1 && turns[0].1 == turns[turns.len() - 1].1;
                let corners = turns
                    .iter()
                    .skip(starts_midway.into())
                    .filter_map(|&(cell, side)| grid.corners(cell).nth(side));
                outlines.extend(Some(Vec::from_iter(corners)).filter(|it| it.len() >= 3));
            }
        }
        outlines
    }
}

/// The steps to a cell's neighbours, which depend only on whether its column and its row are odd.
struct Steps([Vec<IVec2>; 4]);

impl Steps {
    fn of(layer: &TileLayer) -> Self {
        let kinds = [[0, 0], [1, 0], [0, 1], [1, 1]].map(IVec2::from);
        Self(kinds.map(|it| layer.grid().neighbors(it).map(|next| next - it).collect()))
    }

    fn sides(&self) -> usize {
        self.0[0].len()
    }

    fn across(&self, cell: IVec2, side: usize) -> IVec2 {
        cell + self.0[((cell.x & 1) | (cell.y & 1) << 1) as usize][side]
    }
}

/// Moves each edge of an outline `by` into the solid.
fn shrunk(points: &[Vec2], by: f32) -> Vec<Vec2> {
    let point = |at: usize| points[at % points.len()];
    let inwards = |at: usize| (point(at + 1) - point(at)).normalize_or_zero().perp();
    let moved = |at: usize| {
        let (before, after) = (inwards(at + points.len() - 1), inwards(at));
        point(at) + (before + after) * (by / (1.0 + before.dot(after)).max(0.05))
    };
    (0..points.len()).map(moved).collect()
}
