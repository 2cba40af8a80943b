//! Generates the sandbox's hills and caves.

use hitofude::{Error, IVec2, Tile, TileGrid, TileLayer, Tileset, Vec2};

use crate::art::{SIDE, WALL, noise};

pub const SIZE: IVec2 = IVec2::new(1024, 256);

pub struct World {
    pub ground: TileLayer,
    /// What shows behind the ground where it is dug away.
    pub walls: TileLayer,
    pub torches: Vec<IVec2>,
}

/// Noise that changes gradually over `scale` cells.
fn smooth(cell: IVec2, scale: f32) -> f32 {
    let at = cell.as_vec2() / scale;
    let (IVec2 { x, y }, Vec2 { x: across, y: down }) = (at.floor().as_ivec2(), at.fract_gl());
    let row = |y| noise(x, y) * (1.0 - across) + noise(x + 1, y) * across;
    row(y) * (1.0 - down) + row(y + 1) * down
}

/// The first row of ground in a column.
pub fn surface(x: i32) -> i32 {
    (14.0 * smooth(IVec2::new(x, -99), 24.0) + 3.0 * smooth(IVec2::new(x, -9), 5.0)) as i32
}

fn is_cave(cell: IVec2) -> bool {
    cell.y > surface(cell.x) + 3
        && smooth(cell * IVec2::new(1, 2), 12.0) + 0.2 * smooth(cell, 3.0) > 0.7
}

pub fn generate(tileset: &Tileset) -> Result<World, Error> {
    let empty = TileLayer::new(tileset, TileGrid::orthogonal([SIDE; 2]));
    let mut world = World { ground: empty.clone(), walls: empty, torches: Vec::new() };
    for x in 0..SIZE.x {
        let top = surface(x);
        world.walls.fill(x..=x, top + 1..SIZE.y, Tile::new(WALL))?;
        for cell in (top..SIZE.y).map(|y| IVec2::new(x, y)) {
            if !is_cave(cell) {
                let is_deep = (cell.y - top) as f32 > 8.0 + 16.0 * smooth(cell, 9.0);
                world.ground.paint(cell, if is_deep { "stone" } else { "earth" })?;
            } else if !is_cave(cell + 2 * IVec2::Y) && noise(cell.y, x) < 0.04 {
                world.torches.push(cell);
            }
        }
    }
    Ok(world)
}
