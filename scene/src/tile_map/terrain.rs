//! The rules by which a terrain chooses its tiles.

use std::hash::BuildHasher;

use glam::IVec2;
use hitofude_formats::map::{TerrainSet, TerrainTile};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tile::Tile;

/// The terrain at each side and corner of a tile, clockwise from its top side. 0 is none.
pub(super) type Border = [u8; 8];

#[derive(Clone, Debug)]
pub(super) struct TerrainRules {
    pub set: TerrainSet,
    by_id: FxHashMap<u32, Border>,
    /// Each border that some tile has, with those tiles.
    by_border: FxHashMap<Border, Vec<TerrainTile>>,
    /// Whether any tile has a terrain at each side and corner.
    used: [bool; 8],
    /// Whether its one terrain fills whole cells and joins up across their sides. Otherwise terrains meet within tiles.
    pub fills_cells: bool,
}

impl TerrainRules {
    pub fn new(set: TerrainSet) -> Self {
        let mut by_border = FxHashMap::<_, Vec<_>>::default();
        set.tiles.iter().for_each(|&tile| by_border.entry(tile.terrains).or_default().push(tile));
        let used: [bool; 8] =
            std::array::from_fn(|at| by_border.keys().any(|border| border[at] != 0));
        let has_only_corners =
            used.contains(&true) && used.iter().step_by(2).all(|&is_used| !is_used);
        let by_id = set.tiles.iter().map(|tile| (tile.id, tile.terrains)).collect();
        Self {
            fills_cells: set.terrains.len() == 1 && !has_only_corners,
            set,
            by_id,
            by_border,
            used,
        }
    }

    /// The border of `tile` as it is shown, if it is one of these.
    pub fn border_of(&self, tile: Tile) -> Option<Border> {
        let mut border = *self.by_id.get(&tile.id())?;
        // Each flip mirrors the ring about one of its places.
        for (is_flipped, axis) in
            [(tile.diagonal_flip(), 14), (tile.flip()[0], 8), (tile.flip()[1], 12)]
        {
            border =
                std::array::from_fn(|at| border[if is_flipped { (axis - at) % 8 } else { at }]);
        }
        Some(border)
    }

    /// `border` without the places that this set does not use.
    pub fn trimmed(&self, border: Border) -> Border {
        std::array::from_fn(|at| if self.used[at] { border[at] } else { 0 })
    }

    pub fn has(&self, border: Border) -> bool {
        self.by_border.contains_key(&border)
    }

    /// The id of a tile whose border is `wanted`, or else comes closest. A place that is `fixed` counts for more than all the others.
    /// A terrain that is not wanted anywhere counts for a little more. Among equals, the cell decides.
    pub fn choose(&self, wanted: Border, fixed: [bool; 8], cell: IVec2) -> Option<u32> {
        let cost = |border: &Border| -> u32 {
            (0..8)
                .filter(|&at| border[at] != wanted[at])
                .map(|at| if fixed[at] { 16 } else { 2 } + u32::from(!wanted.contains(&border[at])))
                .sum()
        };
        let closest = || {
            self.by_border.iter().min_by_key(|(border, _)| (cost(border), **border)).map(|it| it.1)
        };
        let tiles = self.by_border.get(&wanted).or_else(closest)?;
        let hash = FxBuildHasher.hash_one(cell);
        let share = ((hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32
            / (1 << 24) as f32;
        let mut left = share * tiles.iter().map(|tile| tile.weight).sum::<f32>();
        let chosen = tiles.iter().find(|tile| {
            left -= tile.weight;
            left < 0.0
        });
        chosen.or(tiles.first()).map(|tile| tile.id)
    }
}
