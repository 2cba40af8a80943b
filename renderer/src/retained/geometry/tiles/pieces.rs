//! The painted pieces of one layer's overviews.

use glam::IVec2;
use hitofude_scene::Image;
use hitofude_scene::sync::{CellRange, OverviewPainter, TileData};
use rustc_hash::FxHashMap;

use super::windows::{Window, any_has};

/// A piece is kept for this many updates after its last use, for the sake of a minimap that is not drawn in every frame.
const KEPT_UPDATES: u32 = 120;

/// At most this many unused pieces are kept.
const MOST_UNUSED: usize = 32;

/// Painting an edit again costs about as much as this many more cells. All that lies between edits is painted in one go if that is less.
const EDIT_CELLS: u64 = 64;

#[derive(Debug)]
struct Piece {
    image: Image,
    /// The updates since it was last in a window.
    age: u32,
}

#[derive(Debug, Default)]
pub(super) struct Pieces {
    painter: OverviewPainter,
    /// By level and place.
    painted: FxHashMap<(u8, IVec2), Piece>,
}

impl Pieces {
    /// The picture of a piece, unless no tile is near it.
    pub fn image(&mut self, data: TileData<'_>, level: u8, piece: IVec2) -> Option<&Image> {
        Some(match self.painted.entry((level, piece)) {
            std::collections::hash_map::Entry::Occupied(known) => &known.into_mut().image,
            vacant => {
                &vacant
                    .or_insert(Piece { image: self.painter.paint(data.0, level, piece)?, age: 0 })
                    .image
            }
        })
    }

    /// Drops pieces that have been outside `windows` for long, and paints `edits` into the rest.
    #[inline]
    pub fn update(&mut self, data: TileData<'_>, windows: &[Window], edits: &[CellRange]) {
        if self.painted.is_empty() {
            return;
        }
        let mut unused = 0;
        self.painted.retain(|&(level, at), piece| {
            piece.age = if any_has(windows, level, at) { 0 } else { piece.age + 1 };
            unused += usize::from(piece.age > 0);
            piece.age == 0 || piece.age < KEPT_UPDATES && unused <= MOST_UNUSED
        });
        let apart = edits.iter().map(|it| it.count() + EDIT_CELLS).fold(0, u64::saturating_add);
        let merged = edits.iter().copied().reduce(CellRange::union).filter(|it| it.count() < apart);
        for &cells in if merged.is_some() { merged.as_slice() } else { edits } {
            let area = data.around(cells);
            for (&(level, at), piece) in &self.painted {
                self.painter.repaint(data.0, level, (at, &piece.image), area);
            }
        }
    }
}
