//! Global tile ids (gids). The top four bits flip or rotate a tile, and the rest select it.

use crate::Error;
use crate::map::flips;

/// Identifies a tile across all the tilesets of a map and its templates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileKey {
    /// The index of its tileset in the tile table.
    pub slot: usize,
    /// Its id within that tileset.
    pub id: u32,
}

/// The first gid and the slot of each tileset that one map or template lists, in ascending order.
pub struct GidRanges(pub Vec<(u32, usize)>);

impl GidRanges {
    pub fn new(mut firsts: Vec<(u32, usize)>) -> Self {
        firsts.sort_by_key(|&(first, _)| first);
        Self(firsts)
    }

    pub fn find(&self, gid: u32) -> Result<TileKey, Error> {
        let gid = gid & !flips::ALL;
        match self.0[..self.0.partition_point(|&(first, _)| first <= gid)].last() {
            Some(&(first, slot)) => Ok(TileKey { slot, id: gid - first }),
            None => Err(Error::Damaged(format!("no tileset holds the tile id {gid}"))),
        }
    }
}
