//! The top four bits of a cell's word, which flip or turn its tile. They are those of Tiled's global ids.

/// Mirrors left and right.
pub const HORIZONTAL: u32 = 1 << 31;
/// Mirrors top and bottom.
pub const VERTICAL: u32 = 1 << 30;
/// Swaps the tile's axes, before the two above apply. On a hexagonal grid it turns the tile by 60° instead.
pub const DIAGONAL: u32 = 1 << 29;
/// Turns the tile by 120° on a hexagonal grid. Other grids ignore it.
pub const ROTATE_120: u32 = 1 << 28;
/// All four.
pub const ALL: u32 = HORIZONTAL | VERTICAL | DIAGONAL | ROTATE_120;
