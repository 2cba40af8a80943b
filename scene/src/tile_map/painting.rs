//! Painting a layer with terrains, which choose the tiles at their edges.

use glam::{IVec2, Vec2};
use hitofude_formats::map::Orientation;

use super::layer::TileLayer;
use super::terrain::{Border, TerrainRules};
use super::tile::Tile;
use crate::Error;

/// The steps to the neighbours at each place of a [`Border`].
const STEPS: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

/// # Terrains
impl TileLayer {
    /// Gives a cell one of its tileset's [terrains](crate::Tileset::terrains), and chooses the tiles of the cell and of its neighbours so that they join up.
    ///
    /// A set with one terrain that has sides fills exactly this cell. With any other set, the terrain takes the cell's corners and
    /// sides, and so reaches into its neighbours, as in Tiled. Where a set lacks the right tile, the closest is taken. Tints are kept.
    ///
    /// # Errors
    /// If the tileset has no such terrain, or as [`set`](Self::set).
    pub fn paint(&mut self, cell: impl Into<IVec2>, terrain: &str) -> Result<(), Error> {
        let (cell, tileset) = (cell.into(), self.tileset().clone());
        let (rules, number) = tileset.find_terrain(terrain)?;
        self.check_room(super::chunks::CellRange::of(cell))?;
        if rules.fills_cells {
            self.join_up(cell, rules)?;
        } else {
            self.take_border(cell, rules, rules.trimmed([number; 8]), [true; 8])?;
            self.spread(cell, rules, number)?;
        }
        self.join_up_neighbors(cell)
    }

    /// Empties a cell. If it had a terrain, its neighbours get the tiles for their new edges.
    ///
    /// # Errors
    /// As [`set`](Self::set).
    pub fn erase(&mut self, cell: impl Into<IVec2>) -> Result<(), Error> {
        let (cell, tileset) = (cell.into(), self.tileset().clone());
        let rules = self.get(cell).and_then(|tile| tileset.rules_of(tile));
        self.set(cell, None)?;
        match rules {
            Some(rules) if rules.fills_cells => self.join_up_neighbors(cell),
            Some(rules) => self.spread(cell, rules, 0),
            None => Ok(()),
        }
    }

    /// The terrain that most of a cell's tile has.
    pub fn terrain(&self, cell: impl Into<IVec2>) -> Option<&str> {
        let tile = self.get(cell)?;
        let rules = self.tileset().rules_of(tile)?;
        let border = rules.border_of(tile)?;
        let share = |number: &u8| border.iter().filter(|&it| it == number).count();
        let number = border.into_iter().filter(|&it| it != 0).max_by_key(share).unwrap_or(1);
        rules.set.terrains.get(usize::from(number) - 1).map(String::as_str)
    }

    /// The cells at each place of the border of `cell`.
    fn ring(&self, cell: IVec2) -> [IVec2; 8] {
        let grid = self.grid();
        if matches!(grid.0.orientation, Orientation::Orthogonal | Orientation::Isometric) {
            return STEPS.map(|step| cell + IVec2::from(step));
        }
        // A staggered tile is a square that has been turned an eighth clockwise.
        let (like, half) = (cell & 1, glam::DVec2::from(grid.0.period()).as_vec2() / 2.0);
        let turned = |[x, y]: [i32; 2]| Vec2::new((x - y) as f32, (x + y) as f32) * half;
        STEPS.map(|step| cell + grid.cell_at(grid.center(like) + turned(step)) - like)
    }

    /// For a terrain that fills cells: gives `cell` the tile that joins its neighbours of the same set.
    fn join_up(&mut self, cell: IVec2, rules: &TerrainRules) -> Result<(), Error> {
        let joins =
            self.ring(cell).map(|it| self.get(it).and_then(|tile| rules.border_of(tile)).is_some());
        let is_inside =
            |at: usize| joins[at] && (at.is_multiple_of(2) || joins[at - 1] && joins[(at + 1) % 8]);
        let border = rules.trimmed(std::array::from_fn(|at| is_inside(at).into()));
        self.choose(cell, rules, border, std::array::from_fn(|at| at.is_multiple_of(2)))
    }

    fn join_up_neighbors(&mut self, cell: IVec2) -> Result<(), Error> {
        let tileset = self.tileset().clone();
        self.ring(cell).into_iter().try_for_each(|neighbor| {
            let rules = self.get(neighbor).and_then(|tile| tileset.rules_of(tile));
            rules.filter(|it| it.fills_cells).map_or(Ok(()), |rules| self.join_up(neighbor, rules))
        })
    }

    /// Gives the terrain `number` to the places of its neighbours that touch `cell`.
    fn spread(&mut self, cell: IVec2, rules: &TerrainRules, number: u8) -> Result<(), Error> {
        for (place, neighbor) in self.ring(cell).into_iter().enumerate() {
            let tile = self.get(neighbor);
            let Some(before) = tile.map_or(Some([0; 8]), |tile| rules.border_of(tile)) else {
                continue;
            };
            let reach = usize::from(place.is_multiple_of(2));
            let touches: [bool; 8] =
                std::array::from_fn(|at| ((at + 8 - place) % 8).abs_diff(4) <= reach);
            let border = rules
                .trimmed(std::array::from_fn(|at| if touches[at] { number } else { before[at] }));
            if tile.is_some() || rules.has(border) {
                self.take_border(neighbor, rules, border, touches)?;
            }
        }
        Ok(())
    }

    /// For terrains that meet within tiles, where a cell with none of them is empty.
    fn take_border(
        &mut self,
        cell: IVec2,
        rules: &TerrainRules,
        border: Border,
        fixed: [bool; 8],
    ) -> Result<(), Error> {
        if border == [0; 8] {
            self.set(cell, None)
        } else {
            self.choose(cell, rules, border, fixed)
        }
    }

    /// A tile that has `border` already stays.
    fn choose(
        &mut self,
        cell: IVec2,
        rules: &TerrainRules,
        border: Border,
        fixed: [bool; 8],
    ) -> Result<(), Error> {
        let before = self.get(cell);
        if before.and_then(|tile| rules.border_of(tile)) == Some(border) {
            return Ok(());
        }
        let tile = rules.choose(border, fixed, cell).map(Tile::new);
        self.set(cell, tile.map(|tile| before.map_or(tile, |it| tile.with_tint(it.tint()))))
    }
}
